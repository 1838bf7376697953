"""Registers that the caller does not get back."""

from collections import deque
from collections.abc import Iterator
from itertools import chain

from mirls_backend.analyses.frame.callee_pops import may_remove_own_arguments
from mirls_backend.analyses.frame.flow import FrameFlow
from mirls_backend.analyses.frame.machine import Exit, Touch
from mirls_backend.analyses.frame.state import State
from mirls_backend.analyses.frame.values import UNKNOWN, Known, Value
from mirls_backend.analyses.paths import along, path_between, stops_on
from mirls_backend.analyses.special_registers import callee_saved_registers, has_prologue, reserved_registers
from mirls_backend.checks.frame._faults.wording import in_words, named, path_to
from mirls_backend.checks.frame.rules import NOT_PRESERVED
from mirls_backend.facets.frame_steps import Assign
from mirls_backend.facets.reserved import Reserved
from mirls_backend.model import Instruction
from mirls_backend.model.compilation import is_switched_on
from mirls_backend.model.findings import Finding, Related
from mirls_backend.model.place import at_opcode, at_register, line_of
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


class _Loss(NamedTuple):
    owner: Register
    """Whose entry value it is."""
    holder: Register
    """Where that should be. It differs only for the return address."""
    exit: Exit


def not_preserved(flow: FrameFlow) -> Iterator[Finding]:
    """One for each return. A register is reported at the first that loses it."""
    seen: set[Register] = set()
    for exit in flow.exits():
        holders = {each: each for each in flow.followed.callee_saved} | {flow.followed.link: exit.link}
        losses = [
            _Loss(owner, holder, exit)
            for owner, holder in holders.items()
            if _is_wrong(flow, owner, exit.state.value_of(holder))
            and owner not in seen
            and _is_owed(flow, owner, exit)
        ]
        if losses:
            seen.update(each.owner for each in losses)
            finding = _explained(flow, losses[0])
            others = (
                f"{named(each.owner for each in losses[1:])} {'is' if len(losses) == 2 else 'are'} lost too"
                if losses[1:]
                else ""
            )
            yield finding._replace(help="; ".join(filter(None, (finding.help, others))))


def _is_wrong(flow: FrameFlow, owner: Register, value: Value) -> bool:
    return value is not UNKNOWN and value != flow.followed.entry_values[owner]


def _is_owed(flow: FrameFlow, register: Register, exit: Exit) -> bool:
    function, is_saved = flow.function, bool(flow.saves_of(register))
    if flow.is_in_funclet(exit.instruction.block) or not flow.is_followed(register):
        return False
    if register is flow.followed.link:
        if flow.code.is_link_pushed:
            return not may_remove_own_arguments(function)
        return is_saved or has_prologue(function)
    # It carries a result or an argument.
    if any(
        each.reads and each.physical and each.physical.units & register.units
        for _, each in exit.instruction.operation.physicals
    ):
        return False
    if function.is_header_partial:
        return is_saved and _is_ever_restored(flow, register)
    is_listed = callee_saved_registers(function) is not None and has_prologue(function)
    is_exempt = (
        is_switched_on(function.llc_arguments, "enable-ipra")
        or Reserved.of(function.target).was_reserved(function, register)
        or register.bit & reserved_registers(function).surely & ~Reserved.of(function.target).frame_pointer
    )
    return is_saved if is_exempt or not is_listed else True


def _is_ever_restored(flow: FrameFlow, register: Register) -> bool:
    """A listing may not tell the convention, so a store of the register need not be a save."""
    saves = flow.saves_of(register)
    return any(
        "frame-setup" in each.instruction.operation.flags or not each.instruction.memory_operands
        for each in saves
    ) or any(slot.callee_saved is register for slot in flow.function.frame.objects.values())


def _explained(flow: FrameFlow, loss: _Loss) -> Finding:
    owner, end = loss.owner, loss.exit.instruction
    name = "the return address" if owner is flow.followed.link else f"`${owner.name}`"
    saves = flow.saves_of(owner)
    saved_here = [Related(each.instruction, f"{name} is saved here") for each in saves[:2]]
    writer = _last_writer(flow, owner, loss.holder, end)
    load = _load_behind(flow, loss, writer)
    if load and load.address and flow.is_save(load):
        return _badly_restored(flow, owner, name, load, saved_here)
    if not saves:
        writer = _first_writer(flow, owner, writer)
    path = (
        path_between(flow.function, writer, end, lambda block: block in flow.starts)
        if writer is not end
        else []
    )
    if saves:
        message = f"{name} is not restored after {line_of(writer)} overwrites it{along(path)}"
        related = (*saved_here, Related(writer, "it is overwritten here"), *stops_on(path))
        return Finding(NOT_PRESERVED, at_opcode(end), message, related=related)
    defined = (
        n
        for n, each in writer.operation.physicals
        if each.is_def and each.physical and each.physical.units & owner.units
    )
    place = next((at_register((writer, index)) for index in defined), at_opcode(writer))
    role = (
        f"`${owner.name}` holds the return address"
        if owner is flow.followed.link
        else f"{name} is callee-saved"
    )
    message = f"{role}, but is overwritten here without having been saved{along(path)}"
    return Finding(
        NOT_PRESERVED, place, message, related=(Related(end, "the function leaves here"), *stops_on(path))
    )


def _load_behind(flow: FrameFlow, loss: _Loss, writer: Instruction) -> Touch | None:
    """A special register is restored by way of a general one."""
    holder = loss.holder
    for step in flow.machine.plan_of(writer).steps:
        if type(step) is Assign and step.target is holder and step.value.base in flow.followed.places:
            assert step.value.base is not None
            holder = step.value.base
            writer = _last_writer(flow, loss.owner, holder, writer)
    return next(
        (each for each in flow.touches.get(writer, ()) if not each.is_store and each.register is holder), None
    )


def _badly_restored(
    flow: FrameFlow, owner: Register, name: str, load: Touch, related: list[Related]
) -> Finding:
    assert load.address is not None
    restore, source = load.instruction, in_words(flow, load.address)
    places = [each.address for each in flow.saves_of(owner) if each.address]
    if owner is flow.followed.link and flow.code.is_link_pushed:
        places = [flow.entry_stack_pointer]
    path = path_to(flow, restore)
    if load.address not in places:
        held = load.value.entry_value_of if type(load.value) is Known else None
        message = f"{name} is restored from {source}, {f'which holds `${held.name}`, ' if held else ''}but "
        message += f"was saved at {in_words(flow, places[0])}" if places else "was never saved"
    elif store := _overwriting(flow, load, flow.followed.entry_values[owner]):
        path = path_between(flow.function, store, restore, flow.starts.__contains__)
        message = f"this overwrites {name}, which is kept at {source}{along(path)}"
        return Finding(
            NOT_PRESERVED,
            at_opcode(store),
            message,
            related=(*related, Related(restore, "it is read back here")),
        )
    else:
        cell = load.address
        path = path_between(
            flow.function,
            flow.function.blocks[0],
            restore,
            lambda b: b in flow.starts and (b is restore.block or cell not in flow.traces[b].end.cells),
        )
        message = f"{name} is restored from {source}, but has not been saved there{along(path)}"
    return Finding(NOT_PRESERVED, at_opcode(restore), message, related=tuple(related))


def _overwriting(flow: FrameFlow, load: Touch, value: Known) -> Instruction | None:
    """A store of something else to the bytes that are loaded."""
    assert load.address is not None
    for touch in chain.from_iterable(flow.touches.values()):
        distance = touch.address.distance_from(load.address) if touch.address and touch.is_store else None
        if distance and touch.value != value and not flow.is_in_funclet(touch.instruction.block):
            # A vector is taken at its least length.
            start = distance.offset + distance.scaled
            is_plain = not distance.scaled or (touch.is_scalable and distance.scaled == -(touch.size or 0))
            is_hit = is_plain and -(touch.size or 1) < start < (load.size or 1)
            if is_hit and path_between(flow.function, touch.instruction, load.instruction, bool):
                return touch.instruction
    return None


def _last_writer(flow: FrameFlow, owner: Register, holder: Register, end: Instruction) -> Instruction:
    """On some path that loses the value."""
    pending, seen = deque([(end.block, end.index + 1)]), set()
    while pending:
        block, count = pending.popleft()
        for each in reversed(block.instructions[:count]):
            if (each is end or not each.opcode.is_return) and flow.machine.plan_of(each).may_write(holder):
                return each
        for source in flow.function.predecessors[block]:
            state = flow.on_edge(source, block) if source in flow.starts else None
            if state and source not in seen and _is_wrong(flow, owner, state.value_of(holder)):
                seen.add(source)
                pending.append((source, len(source.instructions)))
    return end


def _first_writer(flow: FrameFlow, register: Register, otherwise: Instruction) -> Instruction:
    def holds(state: State) -> bool:
        return not _is_wrong(flow, register, state.value_of(register))

    for block in path_to(flow, otherwise):
        states = flow.states_in(block)
        for each in block.instructions:
            if holds(states[each.index]) and not holds(states[each.index + 1]):
                return each
    return otherwise
