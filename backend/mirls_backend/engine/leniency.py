"""Turns the errors that may only come from a newer LLVM or a fork into hints."""

from collections.abc import Iterator
from functools import cache

from mirls_backend.diagnostics import Diagnostic, Misspelling, Rule, with_suggestions
from mirls_backend.discovery import members
from mirls_backend.engine.llvm_choice import Latitude
from mirls_backend.engine.new_keywords import known_keywords, new_keywords
from mirls_backend.engine.rules import IMPORT_ADVICE, NEWER_NAME, NEWER_OPERANDS
from mirls_backend.header.rules import NEWER_KEY, UNKNOWN_KEY
from mirls_backend.model import Function, Instruction
from mirls_backend.resolve.forms import UNKNOWN_NAMES
from mirls_backend.resolve.rules import NEWER_SYNTAX, SYNTAX
from mirls_grammar.text import Span, line_around

_RULES_OF_OPCODES = frozenset((
    "invalid-immediate", "memory-direction", "missing-implicit-operand", "operand-count", "operand-direction",
    "operand-kind", "operand-tie", "register-class", "renamable-reserved-register", "subregister-index",
    "subregister-part", "unspillable-terminator",
))  # fmt: skip
"""They hold an instruction against what the tables say of its opcode and classes."""

_UNCHANGING_OPCODES = ("COPY", "PHI", "IMPLICIT_DEF", "REG_SEQUENCE")


def softened(diagnostics: list[Diagnostic], function: Function, latitude: Latitude) -> list[Diagnostic]:
    """Each hint has its `novelty`, by which the file keeps only the first for a name."""
    softener = _Softener(function, latitude)
    found = [soft for diagnostic in diagnostics for soft in softener.soften(diagnostic)]
    # A warning about an instruction whose form has changed rests on the old form.
    opaque = {softener.line(each.span) for each in found if each.rule is NEWER_OPERANDS}
    return with_suggestions(
        each for each in found if each.rule.severity != "warning" or softener.line(each.span) not in opaque
    )


@cache
def _own_rules(target_package: str) -> frozenset[Rule]:
    own = members(f"{target_package}.rules", Rule)
    return frozenset(own).difference(members("mirls_backend.rules", Rule))


class _Softener:
    def __init__(self, function: Function, latitude: Latitude) -> None:
        self._function = function
        self._latitude = latitude
        self._version = function.target.tables.llvm_version
        self._by_line: dict[int, Instruction] = {}

    def line(self, span: Span) -> int:
        return line_around(self._function.text, span.start).start

    def soften(self, diagnostic: Diagnostic) -> Iterator[Diagnostic]:
        latitude, rule = self._latitude, diagnostic.rule
        if rule.severity != "error":
            yield diagnostic
        elif latitude.has_new_syntax and rule is NEWER_SYNTAX:
            return
        elif latitude.has_new_syntax and rule is SYNTAX and (keywords := self._keywords(diagnostic)):
            yield from keywords
        elif latitude.has_new_names and (opcode := self._changed_opcode(diagnostic)):
            yield self._hint(diagnostic, NEWER_OPERANDS, opcode)
        elif self._may_be_new(diagnostic):
            name = diagnostic.novelty or diagnostic.span.of(self._function.text)
            yield self._hint(diagnostic, NEWER_KEY if rule is UNKNOWN_KEY else NEWER_NAME, name)
        else:
            yield diagnostic

    def _may_be_new(self, diagnostic: Diagnostic) -> bool:
        latitude = self._latitude
        return bool(
            (latitude.has_new_syntax and diagnostic.novelty)
            or (latitude.has_new_names and (diagnostic.rule in UNKNOWN_NAMES or diagnostic.right_in))
            or latitude.previous_version in diagnostic.right_in
        )

    def _changed_opcode(self, diagnostic: Diagnostic) -> str | None:
        """A register of the wrong class may be reported at its definition, with the user beside it."""
        rule = diagnostic.rule
        if rule.name not in _RULES_OF_OPCODES and rule not in _own_rules(self._function.target.package):
            return None
        if not self._by_line:
            for instruction in self._function.instructions():
                self._by_line[self.line(Span(instruction.line_start, instruction.line_start))] = instruction
        spans = diagnostic.span, *(related.span for related in diagnostic.related)
        names = [self._by_line[line].opcode.name for line in map(self.line, spans) if line in self._by_line]
        changing = next((name for name in names if name not in _UNCHANGING_OPCODES), None)
        is_of_form = rule.name.startswith("operand-")
        return changing or (None if is_of_form else rule.name)

    def _keywords(self, diagnostic: Diagnostic) -> list[Diagnostic]:
        text = self._function.text
        whole = line_around(text, diagnostic.span.start)
        line = whole.of(text).lstrip()
        hints = []
        for span in new_keywords(line.rstrip(), self._function.target.tables):
            word = span.of(line)
            unknown = Diagnostic(
                SYNTAX,
                span.shifted(whole.end - len(line)),
                f"LLVM {self._version} has no keyword `{word}`",
                misspelling=Misspelling(word, known_keywords()),
            )
            hints.append(self._hint(unknown, NEWER_NAME, word))
        return hints

    def _hint(self, diagnostic: Diagnostic, rule: Rule, name: str) -> Diagnostic:
        is_in_tables = diagnostic.rule not in (SYNTAX, UNKNOWN_KEY)
        verdict = "the opcode may have changed" if rule is NEWER_OPERANDS else "this may be right there"
        advice = IMPORT_ADVICE if is_in_tables else f"{IMPORT_ADVICE}, though not keys or keywords"
        return diagnostic._replace(
            rule=rule,
            help=f"{self._latitude.cause}, so {verdict}; {advice}",
            fixes=tuple(fix._replace(is_safe=False) for fix in diagnostic.fixes),
            right_in=(),
            novelty=name,
        )
