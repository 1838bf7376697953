"""What tables cannot tell about M68k."""
