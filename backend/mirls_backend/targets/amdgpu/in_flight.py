"""The loads and exports that may be unfinished at each instruction, once waits have been inserted."""

from collections.abc import Callable

from mirls_backend.analyses.dataflow import solve
from mirls_backend.analyses.dominators import reverse_post_order
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.compilation import convention_of
from mirls_backend.targets.amdgpu.queues import Queue, Step, Transfer, gpu_of, steps_of
from mirls_grammar.named_tuple import NamedTuple

InFlight = dict[Transfer, int]
"""Each with the fewest that have joined its queue since. A wait for no more than that sees it finish."""

_LONGEST_QUEUE = 64
"""No counter goes so high: the wave stalls first."""
_CALLED = ("ccc", "fastcc", "coldcc", "amdgpu_gfx")


class Clash(NamedTuple):
    """An instruction that comes too early."""

    step: Step
    operand: int | None
    """None for a return, which is too early for any load."""
    transfers: InFlight
    """Those that it should have waited for."""


class Flights(NamedTuple):
    at_start: dict[Block, InFlight]
    clashes: list[Clash]


@analysis
def flights(function: Function) -> Flights:
    order = reverse_post_order(function)
    clashes: dict[Block, list[Clash]] = {}

    def transfer(block: Block, flying: InFlight) -> InFlight:
        clashes[block] = []
        return follow(steps_of(function, block), flying, clashes[block])

    initial: dict[Block, InFlight] = {block: {} for block in order}
    initial[order[0]] = _left_by_caller(function)
    at_start = solve(order, function.successors, initial, transfer, _join)
    return Flights(at_start, [clash for block in order for clash in clashes[block]])


def follow(
    steps: list[Step],
    flying: InFlight,
    clashes: list[Clash],
    observe: Callable[[Step, InFlight], None] | None = None,
) -> InFlight:
    """After a clash it goes on as if the missing wait were there, so that one mistake shows once."""
    flying, busy = dict(flying), -1
    for step in steps:
        if step.waits:
            waits = step.waits
            flying = {t: age for t, age in flying.items() if age < waits.get(t.queue.counter, _LONGEST_QUEUE)}
            busy = 0
            for each in flying:
                busy |= each.units
        may_clash = flying and (step.units & busy or step.instruction.opcode.is_return)
        if may_clash and (clash := _clash(step, flying)):
            clashes.append(clash)
            flying = {}
        if step.ends_all:
            flying = {}
        for started in step.starts:
            _start(started, flying)
            busy |= started.units
        if observe:
            observe(step, flying)
    return flying


def _start(started: Transfer, flying: InFlight) -> None:
    if started.queue.kind:
        for earlier in [each for each in flying if each.queue == started.queue]:
            flying[earlier] += 1
            if flying[earlier] == _LONGEST_QUEUE:
                del flying[earlier]
    if started.units:
        flying[started] = 0


def _join(known: InFlight, other: InFlight) -> InFlight:
    return known | {each: age for each, age in other.items() if age < known.get(each, _LONGEST_QUEUE)}


def _clash(step: Step, flying: InFlight) -> Clash | None:
    first, transfers = None, {}
    lanes = {started.lane for started in step.starts if started.lane}
    for index, operand in sorted(step.touched, key=lambda each: each[1].is_def):
        units = operand.physical.units if operand.physical else 0
        for each, age in flying.items():
            is_harmless = each.lane in lanes if operand.is_def else each.is_export
            if each.units & units and not is_harmless:
                first = index if first is None else first
                transfers[each] = age
    if _hands_over(step.instruction):
        own = {t: age for t, age in flying.items() if isinstance(t.start, Instruction) and not t.is_export}
        transfers |= own
    return Clash(step, first, transfers) if transfers else None


def _hands_over(instruction: Instruction) -> bool:
    """Whether code runs next that takes every load to have finished."""
    opcode = instruction.opcode
    return opcode.is_return and not opcode.is_call and not opcode.name.startswith("S_ENDPGM")


def _left_by_caller(function: Function) -> InFlight:
    """A caller does not wait for the arguments that it loads."""
    entry, gpu = function.blocks[0], gpu_of(function)
    if not function.ir or convention_of(function) not in _CALLED:
        return {}
    if any("S_ENDPGM" in block.opcode_names for block in function.blocks):
        return {}
    units = 0
    for register, _ in entry.live_ins:
        units |= register.units if register.name.startswith("vgpr") else 0
    counters = (gpu.counter("loadcnt", "vmcnt"), gpu.counter("dscnt", "lgkmcnt"))
    return {Transfer(entry, Queue(counter), units): 0 for counter in counters if units}
