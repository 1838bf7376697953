"""Statepoints: calls that also tell a garbage collector where its pointers are."""

from mirls_backend.checks.kinds import named, operation_check
from mirls_backend.model import Instruction, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule

STATEPOINT = Rule(
    "statepoint",
    "error",
    "The operands of a `STATEPOINT` are not laid out as its counts say.",
    """
    After the results come an id, a patch size, the number of call arguments, the callee and those
    arguments. Then follow six constants, each written `2, N`: the calling convention, flags, and the
    lengths of the lists of deoptimisation values, GC pointers, allocas and GC map entries, each list
    after its length. Every result is tied to a GC pointer.
    """,
    "STATEPOINT 0, 0, 0, &g, 2, 0, 2, 0",
    "-mtriple=x86_64",
)

_CONSTANT_MARK = 2
_VALUE_LENGTHS = {0: 3, 1: 4, _CONSTANT_MARK: 2}
"""A value in a list is a register or slot, or an immediate that says how many operands describe it."""
_LISTS = ("deoptimisation values", "GC pointers", "allocas")


class _LayoutError(Exception):
    pass


def _constant(instruction: Instruction, index: int, what: str) -> int:
    value = instruction.immediate(index + 1)
    if instruction.immediate(index) != _CONSTANT_MARK or value is None:
        raise _LayoutError(index, f"expected `2, N` as operand {index}, for {what}")
    return value


def _gc_pointers(instruction: Instruction, results: int) -> range:
    for index, what in enumerate(("id", "patch size", "number of call arguments"), start=results):
        if instruction.immediate(index) is None:
            raise _LayoutError(index, f"the {what} of a `STATEPOINT` must be an immediate")
    position = results + 4 + max(instruction.immediate(results + 2) or 0, 0)
    _constant(instruction, position, "the calling convention")
    _constant(instruction, position + 2, "the flags")
    position += 4
    extents = []
    for name in _LISTS:
        count = _constant(instruction, position, f"the number of {name}")
        start = position = position + 2
        for _ in range(min(count, len(instruction.operands))):
            mark = instruction.immediate(position)
            position += 1 if mark is None else _VALUE_LENGTHS.get(mark, 1)
        extents.append(range(start, position))
    _constant(instruction, position, "the number of GC map entries")
    return extents[1]


@operation_check(named("STATEPOINT"))
def check_statepoint(target: Target, instruction: Instruction, report: Report) -> None:
    results = 0
    while (operand := instruction.register(results)) and operand.is_def and not operand.is_implicit:
        results += 1
    try:
        pointers = _gc_pointers(instruction, results)
    except _LayoutError as error:
        report.add(STATEPOINT, (instruction, error.args[0]), error.args[1])
        return
    uses = {definition: use for use, definition in instruction.operation.ties.items()}
    for result in range(results):
        if uses.get(result, -1) not in pointers:
            message = f"this result must be tied to one of the GC pointers, with `(tied-def {result})`"
            report.add(STATEPOINT, (instruction, result), message)
