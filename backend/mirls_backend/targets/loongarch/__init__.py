"""What tables cannot tell about LoongArch."""
