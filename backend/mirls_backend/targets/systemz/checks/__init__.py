"""The checks that only SystemZ has."""
