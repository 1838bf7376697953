"""The `liveins:` lists that a function's instructions call for."""

from collections.abc import Iterable
from operator import or_

from mirls_backend.analyses.dataflow import solve_backward
from mirls_backend.analyses.register_effects import Step, steps
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.model import Block, Function, Target, analysis
from mirls_backend.tables import Register
from mirls_backend.tables.model import set_bits


@analysis
def computed_live_ins(function: Function) -> dict[Block, list[Register]] | None:
    """For each block, the registers that are read before they are written, in it or after it.

    None if a broken instruction or list leaves that in doubt.
    """
    if function.broken.blocks or function.broken.successors:
        return None
    needed: dict[Block, int] = {}

    def transfer(block: Block, live: int) -> int:
        needed[block] = _needed_before(function.target, steps(function)[block], live)
        return needed[block]

    solve_backward(function, dict.fromkeys(function.blocks, 0), transfer, or_)
    register_at, reserved = function.target.tables.register_at, reserved_registers(function).surely
    return {
        block: outermost(map(register_at, set_bits(needed[block] & ~reserved))) for block in function.blocks
    }


def _needed_before(target: Target, block_steps: list[Step], live: int) -> int:
    """Unlike other sets, this one holds only the registers as they are named, without their subregisters."""
    for _, effect in reversed(block_steps):
        if effect.written or effect.preserved != -1:
            register_at = target.tables.register_at
            lost = effect.written | ~effect.preserved
            for register in map(register_at, set_bits(live)):
                if register.with_subregisters & lost:
                    live = live & ~register.bit | _untouched_parts(register, lost)
        for _, register in effect.reads:
            live |= register.bit
    return live


def _untouched_parts(register: Register, lost: int) -> int:
    parts = 0
    for part in register.subregisters.values():
        if part.is_allocatable and not part.with_subregisters & lost:
            parts |= part.bit
    return parts


def outermost(registers: Iterable[Register]) -> list[Register]:
    """Without repeats, and without those that are part of another."""
    distinct = dict.fromkeys(registers)
    parts = 0
    for register in distinct:
        parts |= register.with_subregisters & ~register.bit
    return [register for register in distinct if not register.bit & parts]
