"""Tells of each missing wait: what comes too early, on which path, and what to wait for."""

from collections.abc import Iterator

from mirls_backend.analyses.paths import MOST_PATHS, along, path_between, stops_on
from mirls_backend.model import Function, Instruction
from mirls_backend.model.changes import InsertLines
from mirls_backend.model.findings import Finding, Fix, Related
from mirls_backend.model.place import Place, at_opcode, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.targets.amdgpu.in_flight import Clash, flights
from mirls_backend.targets.amdgpu.queues import Transfer, gpu_of, steps_of
from mirls_backend.targets.amdgpu.waits import in_words, instructions_for


def missing_waits(function: Function, rule: Rule) -> Iterator[Finding]:
    """A load that is touched too early on several paths is blamed once."""
    blamed: set[Transfer] = set()
    for clash in flights(function).clashes[:MOST_PATHS]:
        if blamed.isdisjoint(clash.transfers):
            yield _finding(function, clash, rule)
        blamed.update(clash.transfers)


def _finding(function: Function, clash: Clash, rule: Rule) -> Finding:
    instruction, culprit = clash.step.instruction, next(iter(clash.transfers))
    counts: dict[str, int] = {}
    for each, age in clash.transfers.items():
        counts[each.queue.counter] = min(age, counts.get(each.queue.counter, age))
    at_start = flights(function).at_start
    path = path_between(function, culprit.start, instruction, lambda block: culprit in at_start[block])
    place, message = _complaint(clash, culprit)
    lines = instructions_for(gpu_of(function).isa.generation, counts)
    fix = Fix("insert-wait", f"Wait for `{in_words(counts)}` first", (InsertLines(instruction, lines),))
    is_own = isinstance(culprit.start, Instruction)
    cause = (
        f"this starts it, and `{culprit.queue.counter}` counts it" if is_own else "the caller does not wait"
    )
    weak = _weak_wait(function, instruction, culprit, is_in_block=len(path) < 2)
    return Finding(
        rule,
        place,
        message + along(path),
        f"wait for `{in_words(counts)}` first, with `{'` and `'.join(lines)}`",
        (Related(culprit.start, cause), *stops_on(path), *weak),
        () if instruction.is_inside_bundle or instruction.opcode.is_branch else (fix,),
    )


def _complaint(clash: Clash, culprit: Transfer) -> tuple[Place, str]:
    instruction, start = clash.step.instruction, culprit.start
    if not isinstance(start, Instruction):
        cause = "the caller's load of it may still be in flight"
    elif culprit.is_export:
        cause = f"the export on {line_of(start)} may not have read it"
    else:
        cause = f"the load on {line_of(start)} may still be in flight"
    if clash.operand is None or not (operand := instruction.register(clash.operand)):
        return at_opcode(instruction), f"the function returns while {cause}"
    verb = "overwritten" if operand.is_def else "read"
    return (instruction, clash.operand), f"`{operand.text}` is {verb} while {cause}"


def _weak_wait(
    function: Function, instruction: Instruction, culprit: Transfer, *, is_in_block: bool
) -> list[Related]:
    """The last wait before the instruction in its block, if that is for the right counter."""
    first = culprit.start.index if is_in_block and isinstance(culprit.start, Instruction) else -1
    counter = culprit.queue.counter
    reason = "leaves it in flight" if culprit.queue.kind else "does not cover what finishes out of order"
    return [
        Related(step.instruction, f"`{counter}({step.waits[counter]})` {reason}")
        for step in steps_of(function, instruction.block)
        if first < step.instruction.index < instruction.index and counter in step.waits
    ][-1:]
