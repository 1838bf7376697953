"""What tables cannot tell about X86."""
