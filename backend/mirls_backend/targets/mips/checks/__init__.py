"""The checks that only Mips has."""
