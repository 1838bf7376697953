"""What tables cannot tell about SPIR-V."""
