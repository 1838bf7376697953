"""Physical registers that a rewrite may give a value of its own."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from mirls_backend.analyses.live_registers import may_be_live_after, may_be_live_before, writes
from mirls_backend.analyses.special_registers import callee_saved_registers, saved_registers
from mirls_backend.facets.hidden_writes import HiddenWrites
from mirls_backend.facets.renaming import Renaming
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.tables import Register, RegisterClass, Subtarget, set_bits


def free_registers(
    function: Function, stretch: Sequence[Instruction], register_class: RegisterClass
) -> Iterator[Register]:
    """Those of the class that may be overwritten just before the stretch, and keep that value until just
    after it. The stretch is consecutive instructions of one block.
    """
    renaming = Renaming.of(function.target)
    for register in register_class.registers:
        if (
            register.is_allocatable
            and not register.units & unsaved_units(function)
            and renaming.is_spare(function, register)
            and not any(_is_taken(function, instruction, register) for instruction in stretch)
        ):
            yield register


def free_register(
    function: Function, stretch: Sequence[Instruction], register_class: RegisterClass
) -> Register | None:
    return next(free_registers(function, stretch, register_class), None)


@analysis
def unsaved_units(function: Function) -> int:
    """Of the callee-saved registers that no prologue saves; all, if the convention is not known."""
    callee_saved = callee_saved_registers(function)
    if callee_saved is None:
        return -1
    units = 0
    for register in callee_saved:
        if not register.bit & saved_registers(function):
            units |= register.units
    return units


@lru_cache(maxsize=4096)
def widest(tables: Subtarget, register: Register) -> Register:
    """The one that a write may change as a whole, as one to `$eax` clears the rest of `$rax`."""
    wider = map(tables.register_at, set_bits(register.with_superregisters))
    alike = (each for each in wider if each.units == register.units)
    return max(alike, key=lambda each: each.with_subregisters.bit_count())


def changes(function: Function, instruction: Instruction, register: Register) -> bool:
    """Like `writes`, but also where neither an operand nor a mask says so."""
    hidden = HiddenWrites.of(function.target)
    return writes(function, instruction, register) or (
        hidden.may_hide(instruction.opcode)
        and any(write.register.units & register.units for write in hidden.of_instruction(instruction))
    )


def _is_taken(function: Function, instruction: Instruction, register: Register) -> bool:
    whole = widest(function.target.tables, register)
    return (
        may_be_live_before(function, instruction, whole)
        or may_be_live_after(function, instruction, whole)
        or changes(function, instruction, whole)
    )
