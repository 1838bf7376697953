"""The checks that only Hexagon has."""
