"""X86's code actions."""
