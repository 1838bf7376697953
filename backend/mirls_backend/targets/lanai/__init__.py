"""What tables cannot tell about Lanai."""
