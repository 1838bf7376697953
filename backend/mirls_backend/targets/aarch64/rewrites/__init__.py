"""AArch64's actions."""
