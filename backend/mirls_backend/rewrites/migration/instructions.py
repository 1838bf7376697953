"""Opcodes that kept their name, but whose operands have changed."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache

from mirls_backend.facets.history import History
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.model.changes import InsertOperands, Replace
from mirls_backend.model.findings import Fix, upgrade
from mirls_backend.readers.body.rules import MISSING_IMPLICIT_OPERAND
from mirls_backend.rewrites.migration.releases import other_releases
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.source.map import SourceMap
from mirls_backend.source.placing import quick_fix
from mirls_backend.tables import Opcode, Subtarget
from mirls_grammar.text import Span, line_around

Recheck = Callable[[int], Sequence[Diagnostic]]
"""What a shipped version of LLVM makes of the same function."""

_RULES = (MISSING_IMPLICIT_OPERAND.name, "operand-count", "operand-kind", "register-class")


class ChangedInstructions:
    def __init__(self, source: SourceMap, recheck: Recheck) -> None:
        self._source = source
        self._faulty_lines = cache(
            lambda version: {self._line(d.span) for d in recheck(version) if d.rule.severity == "error"}
        )

    def explain(self, diagnostic: Diagnostic, source: SourceMap) -> Diagnostic | None:
        if diagnostic.rule.name not in _RULES:
            return None
        lines = [self._line(span) for span in (diagnostic.span, *(span for span, _ in diagnostic.related))]
        involved = [each for line in lines for each in source.instructions_on_line(line)[-1:]]
        function = source.function
        own = function.target.tables
        accepting = [
            other
            for other in other_releases(own)
            if any(_differs(instruction.opcode, other) for instruction in involved)
            and lines[0] not in self._faulty_lines(other.llvm_version)
        ]
        changed = diagnostic._replace(right_in=tuple(other.llvm_version for other in accepting))
        is_older = accepting and accepting[0].llvm_version < own.llvm_version
        if diagnostic.rule is MISSING_IMPLICIT_OPERAND and is_older:
            # The line was right as it is, so its further implicit operands are no slips.
            return changed._replace(fixes=tuple(fix._replace(is_safe=True) for fix in diagnostic.fixes))
        if diagnostic.rule.name == "operand-count" and involved:
            fix = _with_tied_input(function, involved[0], accepting[0]) if is_older else None
            fix = fix or _without_known_bits(self._source, involved[0])
            fix = fix or History.of(function.target).with_new_operands(involved[0])
            if placed := fix and quick_fix(source, fix):
                return changed._replace(fixes=(placed,))
        return changed

    def _line(self, span: Span) -> int:
        return line_around(self._source.text, span.start).start


def _classes(opcode: Opcode) -> list[str]:
    return [operand.register_class.name if operand.register_class else "" for operand in opcode.operands]


def _shape(opcode: Opcode) -> Hashable:
    implicit = tuple(register.name for register in (*opcode.implicit_defs, *opcode.implicit_uses))
    return tuple(_classes(opcode)), tuple(operand.kind for operand in opcode.operands), implicit


def _differs(opcode: Opcode, release: Subtarget) -> bool:
    other = release.opcode(opcode.name)
    return other is not None and _shape(other) != _shape(opcode)


def _without_known_bits(source: SourceMap, instruction: Instruction) -> Fix | None:
    """`SUBREG_TO_REG` once began with the value of the bits outside the subregister."""
    opcode = instruction.opcode
    has_one_more = instruction.operation.explicit_count == len(opcode.operands) + 1 == 4
    if opcode.name != "SUBREG_TO_REG" or not has_one_more or instruction.immediate(1) is None:
        return None
    first = Span(source.span((instruction, 1)).start, source.span((instruction, 2)).start)
    return upgrade("Remove the first immediate", Replace(first, ""))


def new_tied_input(opcode: Opcode, old: Opcode) -> tuple[int, int] | None:
    """Its index and that of its result, if it is all that the opcode has gained."""
    tied = [(index, o.tied_to) for index, o in enumerate(opcode.operands) if o.tied_to is not None]
    if len(tied) != 1 or any(operand.tied_to is not None for operand in old.operands):
        return None
    index, classes = tied[0][0], _classes(opcode)
    return tied[0] if classes[:index] + classes[index + 1 :] == _classes(old) else None


def _with_tied_input(function: Function, instruction: Instruction, older: Subtarget) -> Fix | None:
    """An opcode that now also reads its result's register gets `undef` there: the old code cannot mind."""
    opcode, old = instruction.opcode, older.opcode(instruction.opcode.name)
    tie = old and new_tied_input(opcode, old)
    result = instruction.register(tie[1]) if tie else None
    if not tie or result is None or result.subregister:
        return None
    operand = f"undef {result.text}"
    # Where the function has the new form too, this is no old code, and a real input was forgotten.
    is_certain = opcode not in _opcodes_written_whole(function)
    edit = InsertOperands(instruction, tie[0], [operand])
    return upgrade(f"Add `{operand}`", edit, is_certain=is_certain)


@analysis
def _opcodes_written_whole(function: Function) -> set[Opcode]:
    return {
        each.opcode
        for each in function.instructions()
        if each.operation.explicit_count == len(each.opcode.operands)
    }
