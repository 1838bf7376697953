"""The programs that AArch64's actions are tried on."""
