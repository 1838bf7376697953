"""What tables cannot tell about AArch64."""
