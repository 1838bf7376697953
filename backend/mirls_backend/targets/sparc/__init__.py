"""What tables cannot tell about Sparc."""
