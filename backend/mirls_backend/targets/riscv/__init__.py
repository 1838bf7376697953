"""What tables cannot tell about RISC-V."""
