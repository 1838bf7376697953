"""The programs that SystemZ's actions are tried on."""
