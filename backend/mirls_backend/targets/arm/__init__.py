"""What tables cannot tell about ARM."""
