"""A stack pointer that is wrong where paths join, at a return, or at a call."""

from collections.abc import Iterator

from mirls_backend.analyses.frame.callee_pops import may_remove_own_arguments
from mirls_backend.analyses.frame.flow import FrameFlow
from mirls_backend.analyses.frame.values import Known, Origin
from mirls_backend.analyses.paths import along
from mirls_backend.checks.frame._faults.wording import amount, apart, moves_on, path_to, since
from mirls_backend.checks.frame.rules import STACK_DIFFERS, STACK_MISALIGNED, STACK_NOT_RESTORED
from mirls_backend.facets.frames import overriding_alignment
from mirls_backend.model import Block, Instruction
from mirls_backend.model.findings import Finding, Related
from mirls_backend.model.place import at_opcode

_CAUSES = {
    Origin.REALIGNED: "is still as it was realigned",
    Origin.DYNAMIC: "is still where an allocation of variable size left it",
    Origin.STRAY: "is not its entry value, but what it was given",
}


def at_joins(flow: FrameFlow) -> Iterator[Finding]:
    seen = set()
    for source in flow.starts:
        for block in flow.successors[source]:
            arriving, usual = flow.on_edge(source, block), flow.starts[block].stack_pointer
            distance = arriving and arriving.stack_pointer.distance_from(usual)
            is_settled = usual.anchor and usual.anchor.source is block
            if distance and any(distance) and not is_settled and (size := amount(distance)) not in seen:
                seen.add(size)
                yield _differing(flow, source, block, distance)


def _differing(flow: FrameFlow, source: Block, block: Block, distance: Known) -> Finding:
    usual = flow.starts[block].stack_pointer
    entering = (each for each in flow.function.predecessors[block] if each in flow.starts)
    other = next(
        (b for b in entering if (end := flow.on_edge(b, block)) and end.stack_pointer == usual), None
    )
    own, others = (_path_through(flow, each) for each in (source, other))
    message = (
        f"from `{source}`, `{block}` is entered with `${flow.code.stack_pointer.name}` {apart(distance)} "
        f"where it is {f'from `{other}`' if other else 'on entry'}{along([*own, block])}"
    )
    differing = [*(each for each in own if each not in others), *(each for each in others if each not in own)]
    return Finding(STACK_DIFFERS, block, message, related=tuple(moves_on(flow, differing or [source])))


def _path_through(flow: FrameFlow, block: Block | None) -> list[Block]:
    if block is None:
        return []
    return path_to(flow, block.instructions[-1]) if block.instructions else [block]


def at_exits(flow: FrameFlow) -> Iterator[Finding]:
    wrong: dict[Known, list[Instruction]] = {}
    for instruction, state, _ in flow.exits():
        if state.stack_pointer != flow.entry_stack_pointer and state.stack_pointer.origin is not Origin.LOST:
            wrong.setdefault(state.stack_pointer, []).append(instruction)
    for pointer, (first, *others) in wrong.items():
        distance = pointer.distance_from(flow.entry_stack_pointer)
        if distance and may_remove_own_arguments(flow.function):
            continue
        assert pointer.origin is not None
        problem = (
            f"is {apart(distance)} its entry value"
            if distance
            else f"{_CAUSES[pointer.origin]} {since(pointer)}"
        )
        path, kind = path_to(flow, first), "tail call" if first.opcode.is_call else "return"
        message = f"at this {kind}, `${flow.code.stack_pointer.name}` {problem}{along(path)}"
        related = [
            *moves_on(flow, path, first),
            *(Related(each, "it is as wrong here") for each in others[:4]),
        ]
        yield Finding(STACK_NOT_RESTORED, at_opcode(first), message, related=tuple(related))


def at_calls(flow: FrameFlow) -> Iterator[Finding]:
    function, code = flow.function, flow.code
    alignment = overriding_alignment(function) or function.target.tables.stack_alignment
    if function.is_header_partial and not code.is_alignment_fixed:
        alignment = code.word
    seen = {0}
    for trace in flow.traces.values():
        for call, state in trace.stops:
            pointer = state.stack_pointer
            excess = (pointer.offset - code.frame_address * (pointer.origin is Origin.ENTRY)) % alignment
            if excess not in seen and pointer.origin is not Origin.LOST and code.is_ordinary_call(call):
                seen.add(excess)
                path = path_to(flow, call)
                message = (
                    f"at this call, `${code.stack_pointer.name}` is {amount(Known(None, excess))} above "
                    f"a multiple of {alignment}{along(path)}"
                )
                yield Finding(
                    STACK_MISALIGNED, at_opcode(call), message, related=tuple(moves_on(flow, path, call))
                )
