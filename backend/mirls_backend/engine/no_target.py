"""Stands in for a target that is not known. It has only the opcodes that all targets share."""

from functools import lru_cache

from mirls_backend.engine.plugins import target_for
from mirls_backend.model import Function, Instruction, Target
from mirls_backend.readers.body.operations import UNKNOWN_NAMES
from mirls_backend.readers.body.rules import INVALID_OPERAND
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.source.map import SourceMap
from mirls_backend.tables import TableSet

_RULES_OF_SIZES = ("constant-width", "copy-size", "generic-memory", "generic-type", "memory-operand-mismatch")


@lru_cache(maxsize=16)
def no_target(tables: TableSet) -> Target:
    from mirls_backend.described.empty import empty_subtarget

    return target_for(empty_subtarget(tables), is_cpu_known=False)


def needing_no_tables(diagnostics: list[Diagnostic], source: SourceMap) -> list[Diagnostic]:
    return [diagnostic for diagnostic in diagnostics if not _needs_tables(diagnostic, source)]


def _needs_tables(diagnostic: Diagnostic, source: SourceMap) -> bool:
    function = source.function
    rule = diagnostic.rule
    if rule.name in _RULES_OF_SIZES:
        instruction = source.instruction_at(diagnostic.span.start)
        return instruction is None or _may_depend_on_pointer_size(function, instruction)
    is_a_spelling = rule is INVALID_OPERAND and bool(diagnostic.novelty)
    return rule in UNKNOWN_NAMES or is_a_spelling or rule.name == "subregister-part"


def _may_depend_on_pointer_size(function: Function, instruction: Instruction) -> bool:
    """The index of a vector's lane is as wide as a pointer, on most targets."""
    types = (function.type_of(operand) for _, operand in instruction.operation.virtuals)
    return (
        bool(instruction.memory_operands)
        or instruction.opcode.name.endswith("_VECTOR_ELT")
        or any(each and each.address_space is not None for each in types)
    )
