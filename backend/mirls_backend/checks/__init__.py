"""The checks that hold for every target, one family to a module."""
