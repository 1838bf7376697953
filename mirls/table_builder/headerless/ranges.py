"""Holds the carried ranges of immediates against the real verifier, and asks it about kinds of operand."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import product
from math import gcd

from mirls.table_builder.toolchain import Facts

from .isolation import survivors
from .library import allocate, call_method, word, write
from .machine import Machine
from .opcodes import FIRST_TARGET_TYPE, Description, read_descriptions
from .registers import Registers

_GUESSES = (0, 1, 2, 3, 4, 8, 16, 32)
_SIZES = {*range(67), *((1 << bit) - less for bit in range(7, 34) for less in (16, 8, 4, 2, 1, 0, -1))}
_TRIALS = sorted(_SIZES | {-size for size in _SIZES})
_OPERAND_BYTES = 32
_IMMEDIATE, _DEFINITION = 1, 1 << 24
_OPCODES_FOR_A_CHILD = 4000


class Verifier:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._descriptions = read_descriptions(machine)
        self._registers = Registers(machine)
        self._scratch = allocate(_OPERAND_BYTES)
        self._by_kind: dict[tuple[int, int], list[int] | None] = {}

    def ranges(self, carried: Facts) -> Facts:
        """By opcode and position, as `carried` is. Its rows stand where the verifier gives no answer."""
        opcodes = [
            opcode
            for opcode, each in enumerate(self._descriptions)
            if opcode in carried or any(operand.type >= FIRST_TARGET_TYPE for operand in each.operands)
        ]
        rows = survivors(lambda n: self._row(n, carried.get(n) or {}), opcodes, _OPCODES_FOR_A_CHILD)
        return carried | {opcodes[place]: row or None for place, row in rows}

    def _row(self, opcode: int, carried: Facts) -> Facts:
        description = self._descriptions[opcode]
        instruction, immediates = self._sample(description)
        verifies = partial(self._verifies, instruction)
        guesses = (dict(zip(immediates, each, strict=False)) for each in product(_GUESSES, repeat=3))
        valid = next(filter(verifies, (dict.fromkeys(immediates, 0) | each for each in guesses)), None)
        if valid is None:
            return carried
        row = dict(carried)
        for position in immediates:

            def accepts(value: int, position: int = position) -> bool:
                return verifies(valid | {position: value})

            old, kind = row.get(str(position)), (description.operands[position].type, description.ts_flags)
            if old and old[3]:
                if not (accepts(old[0] - old[2]) or accepts(old[1] + old[2])):
                    continue
                del row[str(position)]
            if kind[0] >= FIRST_TARGET_TYPE:
                if kind not in self._by_kind:
                    self._by_kind[kind] = _range_of(accepts)
                if found := self._by_kind[kind]:
                    row[str(position)] = [*found, True]
        return row

    def _sample(self, description: Description) -> tuple[int, list[int]]:
        """An instruction, and the positions of those of its immediates that are no predicates."""
        machine, layout, operand = self._machine, self._machine.layout, self._scratch
        location = 0 if layout.passes_locations_by_value else allocate(8)
        create = "MachineFunction::CreateMachineInstr("
        instruction = machine.library.call(create, machine.function, description.address, location, 0)
        immediates = []
        for position, described in enumerate(description.operands):
            found = call_method(
                machine.instructions, layout.operand_class_slot, description.address, position
            )
            members = self._registers.classes[self._registers.class_numbers[found]].members if found else ()
            # Where a target takes either, such as RISC-V's vector length, a physical register may crash it.
            if members and (described.type < FIRST_TARGET_TYPE or described.is_predicate):
                member = members[(1 + position) % len(members)]
                write("II24x", operand, _DEFINITION * (position < description.num_defs), member)
            else:
                write("I28x", operand, _IMMEDIATE)
                immediates += [] if members or described.is_predicate else [position]
            machine.library.call(
                "MachineInstr::addOperand(MachineFunction&", instruction, machine.function, operand
            )
        write("Q", instruction + layout.instruction_block, word(machine.function + layout.blocks))
        return instruction, immediates

    def _verifies(self, instruction: int, values: dict[int, int]) -> bool:
        machine = self._machine
        operands = word(instruction + machine.layout.instruction_operands)
        for position, value in values.items():
            write("q", operands + _OPERAND_BYTES * position + machine.layout.operand_value, value)
        return (
            call_method(machine.instructions, machine.layout.verify_slot, instruction, self._scratch) & 1 == 1
        )


def _range_of(accepts: Callable[[int], bool]) -> list[int] | None:
    """Least, most and step. None if the accepted values are unbounded or scattered."""
    if accepts(_TRIALS[0]) or accepts(_TRIALS[-1]):
        return None
    accepted = list(filter(accepts, _TRIALS))
    if len(accepted) < 2:
        return None
    least, most, step = accepted[0], accepted[-1], reduce(gcd, accepted)
    holes = sum(least < value < most and value % step == 0 for value in set(_TRIALS) - set(accepted))
    is_whole = holes <= 1 and step.bit_count() == 1 and not (accepts(least - step) or accepts(most + step))
    return [least, most, step] if is_whole else None
