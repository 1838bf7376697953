"""Turns the errors that may only come from a newer LLVM or a fork into hints."""

from collections.abc import Iterator

from mirls_backend.checks.liveness.rules import UNDEFINED_REGISTER, UNDEFINED_VALUE
from mirls_backend.engine.llvm_choice import Latitude
from mirls_backend.engine.new_keywords import known_keywords, new_keywords
from mirls_backend.engine.plugins import folder_plugin
from mirls_backend.engine.rules import IMPORT_ADVICE, NEWER_NAME, NEWER_OPERANDS
from mirls_backend.model import Instruction
from mirls_backend.model.rule import Rule
from mirls_backend.model.spelling import Misspelling
from mirls_backend.readers.body.ir import IR_SYNTAX
from mirls_backend.readers.body.operations import UNKNOWN_NAMES
from mirls_backend.readers.body.rules import NEWER_SYNTAX, SYNTAX
from mirls_backend.readers.header.rules import NEWER_KEY, UNKNOWN_KEY
from mirls_backend.source.diagnostics import Diagnostic, with_suggestions
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span, line_around

_RULES_OF_CLASSES = ("register-class", "subregister-index", "subregister-part")
_RULES_OF_OPCODES = frozenset((
    *_RULES_OF_CLASSES, "invalid-immediate", "memory-direction", "missing-implicit-operand", "operand-count",
    "operand-direction", "operand-kind", "operand-tie", "renamable-reserved-register",
))  # fmt: skip
"""They hold an instruction against what the tables say of its opcode and classes."""

_UNCHANGING_OPCODES = ("COPY", "PHI", "IMPLICIT_DEF", "REG_SEQUENCE")
"""Like the generic opcodes, these have the same operands in every LLVM."""


def softened(diagnostics: list[Diagnostic], source: SourceMap, latitude: Latitude) -> list[Diagnostic]:
    """Each hint has its `novelty`, by which the file keeps only the first for a name."""
    softener = _Softener(source, latitude)
    found = [soft for diagnostic in diagnostics for soft in softener.soften(diagnostic)]
    # A warning about an instruction whose form has changed rests on the old form.
    opaque = {softener.line(each.span) for each in found if each.rule is NEWER_OPERANDS}
    return with_suggestions(
        each for each in found if each.rule.severity != "warning" or softener.line(each.span) not in opaque
    )


def softened_ir(diagnostics: list[Diagnostic], latitude: Latitude) -> list[Diagnostic]:
    def softened(each: Diagnostic) -> Diagnostic:
        if latitude.previous_version in each.right_in or (latitude.has_new_names and each.right_in):
            return _hint(each, NEWER_NAME, each.message, latitude)
        is_new = each.novelty and latitude.has_new_syntax
        return _hint(each, NEWER_NAME, each.novelty, latitude) if is_new else each

    return [*map(softened, diagnostics)]


class _Softener:
    def __init__(self, source: SourceMap, latitude: Latitude) -> None:
        self._source = source
        self._function = function = source.function
        self._latitude = latitude
        self._version = function.target.tables.llvm_version

    def line(self, span: Span) -> int:
        return line_around(self._source.text, span.start).start

    def soften(self, diagnostic: Diagnostic) -> Iterator[Diagnostic]:
        latitude, rule = self._latitude, diagnostic.rule
        if rule.severity != "error" and rule is not UNDEFINED_VALUE:
            yield diagnostic
        elif latitude.has_new_syntax and rule is NEWER_SYNTAX:
            return
        elif latitude.has_new_syntax and rule is SYNTAX and (keywords := self._keywords(diagnostic)):
            yield from keywords
        elif latitude.has_new_names and (opcode := self._changed_opcode(diagnostic)):
            yield _hint(diagnostic, NEWER_OPERANDS, opcode, latitude)
        elif self._may_be_new(diagnostic):
            name = diagnostic.novelty or diagnostic.span.of(self._source.text)
            yield _hint(diagnostic, NEWER_KEY if rule is UNKNOWN_KEY else NEWER_NAME, name, latitude)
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
        """The name of the opcode whose change would put the finding right."""
        rule, target = diagnostic.rule, self._function.target
        if rule in (UNDEFINED_REGISTER, UNDEFINED_VALUE):
            return self._reader_of_a_new_register(diagnostic.span)
        # A target's own rules hold from release to release, unless an unknown CPU or feature lifts them.
        if rule.name not in _RULES_OF_OPCODES and (
            target.is_cpu_known or rule not in folder_plugin(target.tables.name).own_members("checks", Rule)
        ):
            return None
        # A register of the wrong class may be reported at its definition, with the user beside it.
        spans = diagnostic.span, *(related.span for related in diagnostic.related)
        opcodes = [instruction.opcode for span in spans if (instruction := self._instruction(span))]
        for opcode in opcodes:
            if not (opcode.is_generic or opcode.name in _UNCHANGING_OPCODES):
                return opcode.name
        return rule.name if rule.name in _RULES_OF_CLASSES else None

    def _reader_of_a_new_register(self, span: Span) -> str | None:
        """When opcodes come to read a control register, that register is reserved along with it."""
        instruction = self._instruction(span)
        index = self._source.operand_at(instruction, span.start) if instruction else None
        operand = instruction.register(index) if instruction and index is not None else None
        if instruction and operand and operand.is_implicit and (register := operand.physical):
            is_new = not register.is_allocatable and register not in instruction.opcode.implicit_uses
            return instruction.opcode.name if is_new else None
        return None

    def _instruction(self, span: Span) -> Instruction | None:
        found = self._source.instructions_on_line(span.start)
        return found[-1] if found else None

    def _keywords(self, diagnostic: Diagnostic) -> list[Diagnostic]:
        text = self._source.text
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
            hints.append(_hint(unknown, NEWER_NAME, word, self._latitude))
        return hints


def _hint(diagnostic: Diagnostic, rule: Rule, name: str, latitude: Latitude) -> Diagnostic:
    is_in_tables = diagnostic.rule not in (SYNTAX, IR_SYNTAX, UNKNOWN_KEY)
    verdict = "the opcode may have changed" if rule is NEWER_OPERANDS else "this may be right there"
    advice = IMPORT_ADVICE if is_in_tables else f"{IMPORT_ADVICE}, though not keys or keywords"
    return diagnostic._replace(
        rule=rule,
        help=f"{latitude.cause}, so {verdict}; {advice}",
        fixes=tuple(fix._replace(is_safe=False) for fix in diagnostic.fixes),
        right_in=(),
        novelty=name,
    )
