"""What tables cannot tell about XCore."""
