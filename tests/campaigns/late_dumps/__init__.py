"""Holds every rule against what llc prints after frame layout and each later pass."""
