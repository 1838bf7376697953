"""Unwind directives that do not describe what the code has done."""

from collections.abc import Iterator
from itertools import takewhile

from mirls_backend.analyses.frame.callee_pops import may_remove_own_arguments
from mirls_backend.analyses.frame.flow import FrameFlow
from mirls_backend.analyses.frame.state import State
from mirls_backend.analyses.frame.unwinding import Row, Said, UnwindTable, frame_address_in, unwind_table
from mirls_backend.analyses.frame.values import UNKNOWN, Known, Origin
from mirls_backend.analyses.paths import along, path_between
from mirls_backend.checks.frame._faults.wording import (
    apart,
    in_words,
    moves_on,
    path_to,
    since,
)
from mirls_backend.checks.frame.rules import WRONG_CFA, WRONG_UNWIND_PLACE
from mirls_backend.model import Instruction
from mirls_backend.model.findings import Finding, Related
from mirls_backend.model.place import at_opcode, line_of
from mirls_backend.tables import Register


def wrong_frame_addresses(flow: FrameFlow) -> Iterator[Finding]:
    """An error lasts until another directive mends it, so each is reported where it starts."""
    table = unwind_table(flow.function)
    if table is None:
        return
    seen: set[object] = set()
    has_other_exits = may_remove_own_arguments(flow.function)
    for instruction, state, said in _points(table):
        if has_other_exits and (
            instruction.opcode.is_return or "frame-destroy" in instruction.operation.flags
        ):
            continue
        address = _wrong_frame_address(flow, state, said)
        if (
            address
            and seen.isdisjoint((address, said.source))
            and not _is_early_or_late(table, instruction, said)
        ):
            seen.update((address, said.source))
            yield _wrong_cfa(table, instruction, state, said, address)


def _points(table: UnwindTable) -> Iterator[tuple[Instruction, State, Said]]:
    """Where the CFA must be right."""
    for instruction, state, row in table.rows_at_stops():
        is_due = table.flow.code.is_ordinary_call(instruction) or (
            table.sets_frame_address(instruction) and not _is_replaced(table, instruction)
        )
        if is_due and row.frame_address:
            yield instruction, state, row.frame_address
    for instruction, *_ in table.flow.exits() if table.describes_epilogues() else ():
        before, found = table.before(instruction), table.flow.before(instruction)
        previous = instruction.block.instructions[instruction.index - 1]
        if (
            before
            and before.frame_address
            and found
            and previous.opcode.name not in table.flow.code.joins_return
        ):
            yield instruction, found, before.frame_address


def _is_replaced(table: UnwindTable, directive: Instruction) -> bool:
    """Whether another says more of the CFA before any instruction runs."""
    for each in directive.block.instructions[directive.index + 1 :]:
        if table.sets_frame_address(each):
            return True
        if not (each.opcode.is_meta or each.is_debug):
            break
    return False


def _wrong_frame_address(flow: FrameFlow, state: State, said: Said) -> Known | None:
    """What the directives make of the CFA, if that is certainly wrong."""
    address = frame_address_in(state, said)
    if type(address) is not Known or address == flow.frame_address or address.origin is Origin.LOST:
        return None
    # Where the vector length is known, the code has plain numbers for what the directives count in vectors.
    base = state.value_of(said.register) if said.register else None
    return None if said.distance.scaled and type(base) is Known and not base.scaled else address


def _is_early_or_late(table: UnwindTable, directive: Instruction, said: Said) -> bool:
    """Whether it has been right since the directive before it, or comes right with no other to follow."""
    if directive not in table.directives:
        return False
    flow, instructions = table.flow, directive.block.instructions

    def is_between(each: Instruction) -> bool:
        return not (table.sets_frame_address(each) or each.opcode.is_call)

    nearby = [*takewhile(is_between, reversed(instructions[: directive.index]))]
    later = [*takewhile(is_between, instructions[directive.index + 1 :])]
    stop = instructions[directive.index + 1 + len(later) :][:1]
    if not any(map(table.sets_frame_address, stop)):
        nearby += (*later, *stop)
    states = flow.states_in(directive.block)
    held = (*(states[each.index] for each in nearby), *states[-1:] * (not stop))
    return any(frame_address_in(state, said) == flow.frame_address for state in held)


def _wrong_cfa(
    table: UnwindTable, instruction: Instruction, state: State, said: Said, address: Known
) -> Finding:
    flow = table.flow
    assert said.register is not None
    base, name = state.value_of(said.register), f"${said.register.name}"
    assert type(base) is Known
    if right := flow.frame_address.distance_from(base):
        error = address.distance_from(flow.frame_address)
        assert error is not None
        truth, help = (
            f"it is `{name}{right.terms}`",
            f"an unwinder would look {apart(error)} the caller's frame",
        )
    elif base.is_on_stack:
        truth, help = (
            f"`{name}` has moved by a variable amount {since(base)}",
            "base the CFA on the frame pointer",
        )
    else:
        truth, help = f"`{name}` does not point into the stack", ""
    stated, path = f"`{name}{said.distance.terms}`", path_to(flow, instruction)
    related = moves_on(flow, path, instruction)
    if instruction in table.directives:
        message = f"this says that the CFA is {stated}, but {truth}{along(path)}"
        return Finding(WRONG_CFA, (instruction, 0), message, help, tuple(related))
    kind = "return" if instruction.opcode.is_return else "call"
    message = f"at this {kind}, the unwind directives say that the CFA is {stated}, but {truth}{along(path)}"
    if said.source:
        related.insert(0, Related(said.source, "the last directive for the CFA is here"))
        if table.is_in_text_order and not path_between(flow.function, said.source, instruction, bool):
            help = "directives hold from the top down, whichever way control goes"
    return Finding(WRONG_CFA, at_opcode(instruction), message, help, tuple(related))


def wrong_places(flow: FrameFlow) -> Iterator[Finding]:
    """One wrong order of saves misplaces several registers, so the first stands for all."""
    table = unwind_table(flow.function)
    found = dict(_wrong_places(table)) if table else {}
    if found:
        (_, first), *others = found.items()
        related = (
            Related(each.place, f"{_name(flow, register)} is misplaced too") for register, each in others
        )
        yield first._replace(related=(*first.related, *related))


def _wrong_places(table: UnwindTable) -> Iterator[tuple[Register, Finding]]:
    flow, code = table.flow, table.flow.code
    owed = [*flow.followed.callee_saved, *[flow.followed.link] * (not code.is_link_pushed)]
    owed = [*filter(flow.is_followed, owed), *[code.stack_pointer] * bool(flow.saves_of(code.stack_pointer))]
    passed: tuple[Row, object] | None = None
    for instruction, state, row in table.rows_at_stops():
        found = {}
        if instruction in table.directives:
            stated = ((each, said) for each, said in row.saved.items() if said and said.source is instruction)
            found = {each: _misstated(flow, each, said) for each, said in stated if each in owed}
        elif code.is_ordinary_call(instruction) and passed != (row, state.cells):
            found = {each: _unrecoverable(flow, each, instruction, state, row) for each in owed}
            # While every save is described, only the directives and the stack matter.
            passed = (
                (row, state.cells) if all(each in row.saved for each in owed if flow.saves_of(each)) else None
            )
        for register, finding in found.items():
            if finding:
                owed.remove(register)
                yield register, finding


def _name(flow: FrameFlow, register: Register) -> str:
    return "the return address" if register is flow.followed.link else f"`${register.name}`"


def _misstated(flow: FrameFlow, register: Register, said: Said) -> Finding | None:
    """A directive may come before the store that it describes, or after it."""
    saves = flow.saves_of(register)
    address = flow.frame_address.plus(said.distance.offset, said.distance.scaled)
    if said.register or not all(_is_comparable(each.address, address) for each in saves):
        return None
    if any(each.address == address for each in saves):
        return None
    assert said.source is not None
    name = _name(flow, register)
    truth = (
        f"{line_of(saves[0].instruction)} saves it at {in_words(flow, saves[0].address)}"
        if saves and saves[0].address
        else "nothing saves it"
    )
    message = f"this says that {name} is at `CFA{said.distance.terms}`, but {truth}"
    related = tuple(Related(each.instruction, f"{name} is saved here") for each in saves[:2])
    return Finding(WRONG_UNWIND_PLACE, (said.source, 0), message, related=related)


def _is_comparable(saved: Known | None, said: Known) -> bool:
    return saved is not None and saved.anchor is said.anchor and bool(saved.scaled) == bool(said.scaled)


def _unrecoverable(
    flow: FrameFlow, register: Register, call: Instruction, state: State, row: Row
) -> Finding | None:
    saves, name, said = flow.saves_of(register), _name(flow, register), row.saved.get(register)
    right = flow.followed.entry_values[register], UNKNOWN
    related = [Related(each.instruction, f"{name} is saved here") for each in saves[:2]]
    if said and said.source:
        address = flow.frame_address.plus(said.distance.offset, said.distance.scaled)
        is_in_doubt = not said.register and not all(_is_comparable(each.address, address) for each in saves)
        if (
            is_in_doubt
            or (state.value_of(said.register) if said.register else state.stored_at(address)) in right
        ):
            return None
        where = f"in `${said.register.name}`" if said.register else f"at {in_words(flow, address)}"
        message = f"at this call, the unwind directives say that {name} is {where}, but it is not"
        related.insert(0, Related(said.source, "they say so here"))
    else:
        is_intact = register is not flow.followed.link and state.value_of(register) in right
        # A profiler's hook is called before the prologue.
        is_intact |= not row.saved and state.stack_pointer == flow.entry_stack_pointer
        if is_intact or register in row.saved or not saves or not _needs_directive(flow, register):
            return None
        message = f"at this call, no unwind directive says where {name} has been saved"
    return Finding(
        WRONG_UNWIND_PLACE, at_opcode(call), message + along(path_to(flow, call)), related=tuple(related)
    )


def _needs_directive(flow: FrameFlow, register: Register) -> bool:
    """An unwinder takes the stack pointer from the CFA, and restores only some of a scalable vector."""
    if register is flow.code.stack_pointer or register.name in flow.code.saved_together:
        return False
    if register is not flow.followed.link and register not in flow.code.tables.callee_saved:
        return False
    saves = flow.saves_of(register)
    return all(flow.is_save(each) and _is_comparable(each.address, flow.frame_address) for each in saves)
