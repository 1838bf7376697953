"""What ties a value to its physical register, beyond the classes of the operands that name it."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

from mirls_backend.facets import Facet
from mirls_backend.model import Function, Instruction
from mirls_backend.tables import Opcode, Register


class Renaming(Facet):
    module = "renaming"

    saves_with_frame = True
    """Whether it is frame layout that finds the callee-saved registers to save, and no earlier pass."""
    may_reuse_inputs = True
    """Whether a single result may go where an input was, unless `early-clobber` or `Overlaps` forbids it."""

    def is_spare(self, function: Function, register: Register) -> bool:
        """Whether it may be given a value wherever it is neither live nor reserved."""
        return True

    def alternatives(self, register: Register) -> Sequence[Register]:
        """Those that could hold its value, the most usual first."""
        from mirls_backend.facets.register_words import RegisterWords

        own = RegisterWords.of(self.target).ordinary_class(register)
        return [each for each in own.registers if self.is_like(register, each)] if own else ()

    def is_like(self, register: Register, other: Register) -> bool:
        """For two of one class. A class may span register files, between which not every CPU can copy."""
        return True

    def is_particular(self, opcode: Opcode, *, about_results: bool) -> bool:
        """Whether it asks more of its registers than their classes say."""
        has_flag = (
            opcode.has_extra_def_alloc_requirement
            if about_results
            else opcode.has_extra_src_alloc_requirement
        )
        return has_flag and self._flags_tell

    def obstacle_to_moving(
        self, function: Function, register: Register, stretch: Sequence[Instruction]
    ) -> str | None:
        """Why a value must stay in this register while these instructions run."""
        return None

    def can_encode(self, instruction: Instruction, renamed: Mapping[int, Register]) -> bool:
        """With these registers at these positions, each of which is in its operand's class."""
        return True

    @cached_property
    def _flags_tell(self) -> bool:
        """A target that keeps LLVM's late passes from renaming has them on every opcode."""
        copy = self.tables.opcode("COPY")
        return copy is not None and not copy.has_extra_src_alloc_requirement


@lru_cache(maxsize=8192)
def letters_of(register: Register) -> str:
    """Its name without the numbers."""
    return "".join(letter for letter in register.name if not letter.isdecimal())
