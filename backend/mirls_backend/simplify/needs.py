"""What a test's FileCheck lines need of the parts that decide no code."""

from enum import Flag, auto


class Needs(Flag):
    REGISTERS = auto()
    """The numbers that llc gives them, to which the unused ones count."""
    BLOCKS = auto()
    """The names of the IR's blocks."""
    OUTLINE = auto()
    """The IR's triple and its order of functions, even if it says nothing else."""
    IR = auto()
    """All of it, and the debug information."""


NOTHING = Needs(0)
