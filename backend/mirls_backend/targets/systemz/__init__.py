"""What tables cannot tell about SystemZ."""
