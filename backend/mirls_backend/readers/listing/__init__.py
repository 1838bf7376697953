"""Reads llc's listings by writing them as MIR, with a map between the two texts."""
