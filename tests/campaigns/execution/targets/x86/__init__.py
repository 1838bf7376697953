"""The programs that X86's actions are tried on."""
