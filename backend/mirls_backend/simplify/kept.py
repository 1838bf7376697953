"""What a simplified function keeps besides its instructions."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from mirls_backend.model import Instruction


class Kept(NamedTuple):
    ir: bool = False
    """The IR's values and metadata, and all else that decides what later passes make of the function."""
    ir_blocks: bool = False
    """Which IR block each block comes from."""
    debug_information: bool = False
    ir_numbers: Mapping[int, int] = MappingProxyType({})
    """The new number of each IR value and block that has no name."""
    registers: bool = False
    """The unused entries of `registers:`, so that llc numbers every register as it did."""

    def drops(self, instruction: Instruction) -> bool:
        """A debug instruction stays if it heads a bundle."""
        if self.debug_information or not instruction.is_debug:
            return False
        return instruction.is_inside_bundle or not instruction.is_bundled
