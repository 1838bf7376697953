"""What tables cannot tell about VE."""
