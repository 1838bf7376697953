"""What tables cannot tell about Mips."""
