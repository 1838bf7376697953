"""Whether a physical register's value may still be needed, for rewrites that must be safe.

Every answer errs towards "it may". Sets are of registers' parts, so overlapping registers count. A read
that can be seen always wins over a `killed` or `dead` flag and over a `liveins:` list that denies it.
"""

from functools import lru_cache, reduce
from operator import or_

from mirls_backend.analyses.dataflow import solve_backward
from mirls_backend.analyses.special_registers import (
    callee_saved_registers,
    pristine_registers,
    reserved_registers,
)
from mirls_backend.facets.frames import is_outlined
from mirls_backend.facets.hidden_writes import HiddenWrites
from mirls_backend.facets.register_ranges import RegisterRanges
from mirls_backend.model import (
    Block,
    Function,
    Instruction,
    Operation,
    RegisterMaskOperand,
    Template,
    analysis,
)
from mirls_backend.model.terminators import named_blocks, terminators
from mirls_backend.tables import Register, Subtarget
from mirls_backend.tables.model import set_bits
from mirls_grammar.named_tuple import NamedTuple

EVERYTHING = -1


@lru_cache(maxsize=4096)
def parts_of(register: Register) -> int:
    """A bit for each piece that can be written apart, which is that of the smallest register to hold it.

    Units would not do: a register with only one half named, such as SystemZ's `$f0d`, has just that half's.
    """
    inner = register.subregisters.values()
    has_own_piece = not inner or any(part.units == register.units for part in inner)
    return reduce(or_, map(parts_of, inner), register.bit if has_own_piece else 0)


def reads(function: Function, instruction: Instruction, register: Register) -> bool:
    """Whether it may read any part of the register."""
    effect = _effect(function, instruction)
    return (effect.reads | effect.may_read) & parts_of(register) != 0


def writes(function: Function, instruction: Instruction, register: Register) -> bool:
    """Whether it may change any part of the register."""
    return _effect(function, instruction).may_write & parts_of(register) != 0


def may_be_live_after(
    function: Function, instruction: Instruction, register: Register, *, but: int = 0
) -> bool:
    """`but` holds parts of the register that do not count."""
    if (
        instruction in function.broken.instructions
        or instruction.is_bundled
        or _is_always_live(function, register)
    ):
        return True
    return _liveness(function).around(instruction)[1] & parts_of(register) & ~but != 0


def may_be_live_before(function: Function, instruction: Instruction, register: Register) -> bool:
    if _is_always_live(function, register):
        return True
    return _liveness(function).around(instruction)[0] & parts_of(register) != 0


def masks_of(operation: Operation) -> list[int]:
    """What each of its register masks preserves."""
    if not operation.template.has_masks:
        return []
    return [operand.preserved for operand in operation.operands if type(operand) is RegisterMaskOperand]


@lru_cache(maxsize=256)
def units_of(tables: Subtarget, registers: int) -> int:
    units = 0
    for number in set_bits(registers & ((2 << len(tables.register_names)) - 2)):
        units |= tables.register_at(number).units
    return units


def is_conditional(instruction: Instruction) -> bool:
    """Whether its definitions and masks may not take effect."""
    opcode = instruction.opcode
    if opcode.is_return and not opcode.is_barrier:
        return True
    return opcode.is_predicable and any(
        index < len(opcode.operands) and opcode.operands[index].is_predicate
        for index, _ in instruction.operation.physicals
    )


def _is_always_live(function: Function, register: Register) -> bool:
    return (reserved_registers(function).maybe | pristine_registers(function)) & _nameable(register) != 0


@lru_cache(maxsize=4096)
def _nameable(register: Register) -> int:
    """It and its subregisters, less the reserved fillers, such as `$w0_hi` in AArch64's `$x0`."""
    parts = (
        part for part in register.subregisters.values() if part.is_allocatable or not register.is_allocatable
    )
    return reduce(or_, (part.bit for part in parts), register.bit)


class _Effect(NamedTuple):
    reads: int = 0
    may_read: int = 0
    """Besides, without naming it."""
    overwrites: int = 0
    may_write: int = 0
    flagged: int = 0
    """What its `killed` and `dead` flags say is not needed afterwards."""


def _effect(function: Function, instruction: Instruction) -> _Effect:
    if instruction in function.broken.instructions or instruction.is_bundled:
        return _Effect(reads=EVERYTHING, may_write=EVERYTHING)
    known, template = _known_effects(function), instruction.operation.template
    if template not in known:
        known[template] = _sound_effect(function, instruction)
    return known[template]


@analysis
def _known_effects(function: Function) -> dict[Template, _Effect]:
    return {}


def _sound_effect(function: Function, instruction: Instruction) -> _Effect:
    if instruction.is_debug:
        return _Effect()
    opcode, target = instruction.opcode, function.target
    in_range = reduce(or_, map(parts_of, RegisterRanges.of(target).members(instruction)), 0)
    read, written = (0, in_range) if opcode.num_defs else (in_range, 0)
    flagged = kept = 0
    for _, operand in instruction.operation.physicals:
        parts = parts_of(operand.physical) if operand.physical else 0
        if operand.reads:
            read |= parts
        if operand.is_def:
            written |= parts
        if operand.is_dead or operand.is_killed:
            flagged |= parts
        elif operand.is_def:
            kept |= parts
    masks = masks_of(instruction.operation)
    for preserved in masks:
        written |= ~preserved
    # Where liveness is not tracked, a call or a trap to the system need not name its arguments.
    hides_arguments = (opcode.is_call or opcode.has_side_effects) and not function.tracks_liveness
    return _Effect(
        read,
        _allocatable_parts(target.tables) if hides_arguments else 0,
        0 if is_conditional(instruction) or opcode.name in HiddenWrites.of(target).overstating else written,
        EVERYTHING if opcode.is_call and not masks else written,
        flagged & ~kept,
    )


class _Needs(NamedTuple):
    seen: int
    """What some later instruction reads, or a `liveins:` list names."""
    assumed: int
    """What the caller or a callee may want. Only here do flags have a say."""

    def joined(self, other: "_Needs") -> "_Needs":
        return self if self == other else _Needs(self.seen | other.seen, self.assumed | other.assumed)


class _Wanted(NamedTuple):
    """At the end of a block."""

    normally: _Needs = _Needs(0, 0)
    on_unwinding: _Needs = _Needs(0, 0)

    def joined(self, other: "_Wanted") -> "_Wanted":
        return _Wanted(self.normally.joined(other.normally), self.on_unwinding.joined(other.on_unwinding))


class _Liveness:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._effects = {
            block: [_effect(function, i) for i in block.instructions] for block in function.blocks
        }
        self._at_exit = _wanted_by_caller(function)
        self._around: dict[Block, list[tuple[int, int]]] = {}
        solve_backward(
            function, {block: self._at_end(block) for block in function.blocks}, self._walk, _Wanted.joined
        )

    def around(self, instruction: Instruction) -> tuple[int, int]:
        """The parts that may be live before it, and after it."""
        return self._around[instruction.block][~instruction.index]

    def _at_end(self, block: Block) -> _Wanted:
        function = self._function
        if block in function.broken.successors or may_hide_edge(function, block):
            return _Wanted(_Needs(EVERYTHING, EVERYTHING))
        return _Wanted() if function.successors[block] else _Wanted(_Needs(0, self._at_exit))

    def _walk(self, block: Block, wanted: _Wanted) -> _Wanted:
        at_end, at_throw = wanted
        seen, assumed = at_end
        around = self._around[block] = []
        for instruction, effect in zip(block.instructions[::-1], self._effects[block][::-1], strict=True):
            opcode = instruction.opcode
            if opcode.is_branch or opcode.name == "INLINEASM_BR":
                seen, assumed = seen | at_end.seen, assumed | at_end.assumed
            elif opcode.is_call:
                seen, assumed = seen | at_throw.seen, assumed | at_throw.assumed
            assumed &= ~effect.flagged
            after = seen | assumed
            seen = seen & ~effect.overwrites | effect.reads
            assumed = assumed & ~effect.overwrites | effect.may_read
            if opcode.is_return:
                assumed |= self._at_exit
            around.append((seen | assumed, after))
        for live_in in block.live_ins:
            seen |= parts_of(live_in.register)
        needs = _Needs(EVERYTHING if block in self._function.broken.live_ins else seen, assumed)
        return _Wanted(needs, needs) if block.is_landing_pad else _Wanted(needs)


_liveness = analysis(_Liveness)


def may_hide_edge(function: Function, block: Block) -> bool:
    """llc does not check the successors of a block whose branches it cannot analyse."""
    branches = [each for each in terminators(block) if each.opcode.is_branch]
    destinations = {to for branch in branches for _, to in named_blocks(function, branch)}
    if (
        branches
        and not block.instructions[-1].opcode.is_barrier
        and (following := function.block_after(block))
    ):
        destinations.add(following)
    is_unlisted = not block.lists_successors and any(branch.opcode.is_indirect_branch for branch in branches)
    return is_unlisted or not destinations.issubset(function.successors[block])


def _wanted_by_caller(function: Function) -> int:
    callee_saved = callee_saved_registers(function)
    # Outlined code shares all registers with its callers.
    if callee_saved is None or is_outlined(function):
        return EVERYTHING
    parts = reduce(or_, map(parts_of, callee_saved), 0)
    # Where liveness is not tracked, a return need not name the registers that hold its result.
    return parts if function.tracks_liveness else parts | _allocatable_parts(function.target.tables)


@lru_cache(maxsize=16)
def _allocatable_parts(tables: Subtarget) -> int:
    classes = filter(None, map(tables.register_class, tables.register_class_names))
    registers = {register for each in classes if each.is_allocatable for register in each.registers}
    return reduce(or_, map(parts_of, registers), 0)
