"""The checks that only PowerPC has."""
