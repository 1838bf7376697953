"""What tables cannot tell about R600."""
