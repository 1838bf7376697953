"""What tables cannot tell about Hexagon."""
