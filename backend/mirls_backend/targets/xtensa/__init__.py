"""What tables cannot tell about Xtensa."""
