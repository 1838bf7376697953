"""Checks that only X86 has."""
