"""Holds the assembly that hovers show against what llc prints."""
