"""What tables cannot tell about NVPTX."""
