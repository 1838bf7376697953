"""Opcodes that kept their name, but whose operands have changed."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache

from mirls_backend.facets.history import History
from mirls_backend.following.spelt import spelt
from mirls_backend.model import Function, Instruction, RegisterOperand, analysis
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import UPGRADE, Fix, upgrade
from mirls_backend.model.operands import FrameIndex
from mirls_backend.model.place import at_opcode
from mirls_backend.readers.body.rules import MISSING_IMPLICIT_OPERAND
from mirls_backend.rewrites.migration.classes import with_new_class
from mirls_backend.rewrites.migration.forms import Form, FormChange, form_change, older_forms
from mirls_backend.rewrites.migration.releases import Lineage
from mirls_backend.rewrites.migration.reshaping import reshaping_edits
from mirls_backend.rewrites.migration.shuffles import without_scalar_shuffle
from mirls_backend.rewrites.migration.successors import register_sizes
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.source.map import SourceMap
from mirls_backend.source.placing import quick_fix
from mirls_backend.tables import Opcode, Subtarget, TableSet
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around

Recheck = Callable[[TableSet], Sequence[Diagnostic]]
"""What another LLVM makes of the same function."""

_COMMENT = lazy_pattern(r"[ \t]*/\*.*?\*/")
_OF_OPERANDS = ("operand-count", "operand-kind")
_RULES = (MISSING_IMPLICIT_OPERAND.name, *_OF_OPERANDS, "register-class")


class ChangedInstructions:
    def __init__(self, source: SourceMap, lineage: Lineage, recheck: Recheck) -> None:
        self._source = source
        self._lineage = lineage
        self._history = History.of(source.function.target)
        self._faulty_lines = cache(
            lambda release: {
                self._line(found.span)
                for found in recheck(lineage.table_sets[release])
                if found.rule.severity == "error"
            }
        )

    def explain(self, diagnostic: Diagnostic, source: SourceMap) -> Diagnostic | None:
        lines = [self._line(span) for span in (diagnostic.span, *(span for span, _ in diagnostic.related))]
        involved = [each for line in lines for each in source.instructions_on_line(line)[-1:]]

        def accepts(release: Subtarget) -> bool:
            is_changed = any(_differs(instruction.opcode, release) for instruction in involved)
            return is_changed and lines[0] not in self._faulty_lines(release)

        if diagnostic.rule.name in _RULES:
            right_in = tuple(each.llvm_version for each in self._lineage.others if accepts(each))
            diagnostic = diagnostic._replace(right_in=right_in)
        if diagnostic.rule is MISSING_IMPLICIT_OPERAND:
            if not any(map(accepts, self._lineage.older)):
                return diagnostic
            # The line was right as it is, so its further implicit operands are no slips.
            return diagnostic._replace(fixes=tuple(fix._replace(is_safe=True) for fix in diagnostic.fixes))
        is_explained = any(fix.name == UPGRADE for fix in diagnostic.fixes)
        fix = self._upgrade(diagnostic, involved[0]) if involved and not is_explained else None
        placed = fix and quick_fix(source, fix)
        if not placed:
            return diagnostic
        others = (each for each in diagnostic.fixes if not placed.is_safe and each.edits != placed.edits)
        return diagnostic._replace(fixes=(placed, *others))

    def _upgrade(self, diagnostic: Diagnostic, instruction: Instruction) -> Fix | None:
        source = self._source
        if fix := without_scalar_shuffle(source, instruction):
            return fix
        if instruction.operation.is_unread:
            return None
        if fix := self._history.upgrade_of(source.function, instruction):
            return fix
        if diagnostic.rule.name in _RULES and (fix := self._with_heir(instruction)):
            return fix
        if diagnostic.rule.name in _OF_OPERANDS:
            return self._with_new_operands(instruction)
        if diagnostic.rule.name == "register-class":
            return with_new_class(source, diagnostic, self._lineage) or self._with_new_operands(instruction)
        return None

    def _with_heir(self, instruction: Instruction) -> Fix | None:
        own, line = self._lineage.own, self._line(self._source.span(instruction))
        heir = own.opcode(self._history.heir_of(instruction) or "")
        forms = older_forms(self._lineage, instruction.opcode) if heir else ()
        old = next((each for each in forms if line not in self._faulty_lines(each.tables)), None)
        if not (heir and old) or register_sizes(heir) != register_sizes(old.opcode):
            return None
        renaming = upgrade(f"Change to `{heir.name}`", Replace(at_opcode(instruction), heir.name))
        if len(old.opcode.operands) == len(heir.operands):
            return renaming
        change = form_change(old, Form(own, heir), self._history)
        fix = self._reshaped(instruction, change, True) if change else None
        return fix and fix._replace(title=renaming.title, changes=renaming.changes + fix.changes)

    def _with_new_operands(self, instruction: Instruction) -> Fix | None:
        opcode, count = instruction.opcode, instruction.operation.explicit_count
        own = Form(self._lineage.own, opcode)
        for old in older_forms(self._lineage, opcode):
            change = len(old.opcode.operands) == count and form_change(old, own, self._history)
            if change and _has_kinds_of(old.opcode, instruction) and change.sources != tuple(range(count)):
                return self._reshaped(instruction, change, self._is_old_code(instruction, old.tables))
        return None

    def _is_old_code(self, instruction: Instruction, release: Subtarget) -> bool:
        """Where the function has the new form too, an operand was more likely forgotten."""
        if instruction.operation.explicit_count == len(instruction.opcode.operands):
            return self._line(self._source.span(instruction)) not in self._faulty_lines(release)
        is_mixed = instruction.opcode in _opcodes_written_whole(self._source.function)
        return not is_mixed or instruction.opcode.is_target_independent

    def _reshaped(self, instruction: Instruction, change: FormChange, is_certain: bool) -> Fix | None:
        source = self._source
        start, end = source.span(instruction)
        # The last operand's comment stays with it.
        comment = _COMMENT.match(source.text, end)
        written = spelt(source.text[start : comment.end() if comment else end], start)
        edits = written and reshaping_edits(written, change, instruction.opcode.num_defs, source.text)
        if not (written and edits):
            return None
        gone = [instruction.operands[index].text for index in change.dropped]
        is_neutral = all(
            value in (None, text) for value, text in zip(change.dropped.values(), gone, strict=True)
        )
        title = "Upgrade the operands"
        if len(edits) == 1 and not edits[0].span.of(source.text):
            title = f"Add `{edits[0].text.strip(', ')}`"
        elif len(edits) == 1 and not edits[0].text:
            title = f"Remove `{', '.join(gone)}`"
        return upgrade(title, *(Replace(*edit) for edit in edits), is_certain=is_certain and is_neutral)

    def _line(self, span: Span) -> int:
        return line_around(self._source.text, span.start).start


def _has_kinds_of(opcode: Opcode, instruction: Instruction) -> bool:
    return all(
        described.kind not in ("immediate", "pcrel")
        if isinstance(operand, RegisterOperand)
        else described.kind != "register" or isinstance(operand, FrameIndex)
        for described, operand in zip(opcode.operands, instruction.operands, strict=False)
    )


def _shape(opcode: Opcode) -> Hashable:
    implicit = tuple(register.name for register in (*opcode.implicit_defs, *opcode.implicit_uses))
    operands = tuple(
        (each.kind, each.register_class and each.register_class.name) for each in opcode.operands
    )
    return operands, implicit


def _differs(opcode: Opcode, release: Subtarget) -> bool:
    other = release.opcode(opcode.name)
    return other is not None and _shape(other) != _shape(opcode)


@analysis
def _opcodes_written_whole(function: Function) -> set[Opcode]:
    return {
        each.opcode
        for each in function.instructions()
        if each.operation.explicit_count == len(each.opcode.operands)
    }
