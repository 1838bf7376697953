"""What tables cannot tell about WebAssembly."""
