"""What tables cannot tell about PowerPC."""
