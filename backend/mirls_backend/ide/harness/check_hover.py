"""Hovers on FileCheck's lines."""

from mirls_backend.engine import CheckedFile
from mirls_backend.engine.plugins import target_for
from mirls_backend.ide.glossary.keywords import KEYWORDS
from mirls_backend.ide.harness import glossary
from mirls_backend.ide.harness.bindings import links
from mirls_backend.ide.harness.places import subtargets_of
from mirls_backend.ide.harness.run_hover import Said
from mirls_backend.ide.hover.opcodes import describe_opcode
from mirls_backend.ide.hover.registers import (
    describe_register,
    describe_register_word,
    describe_unknown_register,
)
from mirls_backend.ide.hover.values import describe_type
from mirls_backend.ide.markdown import code, code_block, facts, paragraphs
from mirls_backend.source.wording import listed
from mirls_backend.source.words import Word, words_of
from mirls_backend.tables import Subtarget
from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.harness.file_check.variables import Variable
from mirls_grammar.text import Span, line_around

_LONGEST_QUOTE = 400
_MOST_QUOTES = 4
_NO_NAME_BEFORE = ("{{^", "{{ ", "{{.*", "{{[[:space:]]", "{{[ ", "{{$", "{{,")
"""Any other piece that touches a word may hold the rest of it, as in `ADD{{W|X}}rr`."""


def describe_directive(analysis: CheckedFile, directive: Directive, offset: int) -> Said | None:
    if directive.head_span.start <= offset < directive.head_span.end:
        return directive.head_span, _describe_head(analysis, directive)
    pieces = directive.pieces
    for place, piece in enumerate(pieces):
        if not piece.span.start <= offset < piece.span.end + (piece is pieces[-1]):
            continue
        if piece.kind == "regex":
            return piece.span, glossary.REGEX
        if piece.kind != "text":
            named = piece.variables[-1:]
            return (
                piece.span,
                describe_variable(analysis, named[0]) if named else glossary.LINE * ("@LINE" in piece.text),
            )
        neighbours = [each for each in pieces[max(place - 1, 0) : place + 2] if each is not piece]
        joints = {
            edge for each in neighbours if not each.text.startswith(_NO_NAME_BEFORE) for edge in each.span
        }
        return _in_text(analysis, directive, piece.span, joints, offset)
    return None


def _describe_head(analysis: CheckedFile, directive: Directive) -> str:
    checks = analysis.harness.checks_reading(directive)
    lines = sorted({analysis.position(check.command.program.span.start)[0] + 1 for check in checks})
    enabled = f"The `RUN:` line{'s' * (len(lines) > 1)} that enable{'s' * (len(lines) == 1)}"
    return paragraphs(
        code(directive.head_span.of(analysis.text)),
        glossary.DIRECTIVES[directive.kind],
        glossary.LITERAL * directive.head.is_literal,
        f"{enabled} {code(directive.prefix)}: {listed(lines)}."
        if lines
        else f"No `RUN:` line enables {code(directive.prefix)}.",
    )


def describe_variable(analysis: CheckedFile, variable: Variable) -> str:
    def line_of(each: Variable | Excerpt) -> int:
        return analysis.position(each.span.start)[0] + 1

    found = links(analysis.harness, [variable.name])
    definitions = sorted({read for each, read, _ in found if each == variable and read}, key=line_of)
    uses = sorted(
        {line_of(each) for each, read, _ in found if read in definitions and not each.is_definition}
    )
    lacking = [line_of(check.command.program) for each, read, check in found if each == variable and not read]
    quoted = (
        line_around(analysis.text, each.span.start).of(analysis.text) for each in definitions[:_MOST_QUOTES]
    )
    rows = [
        ("Defined on line", listed(map(line_of, definitions))),
        ("Not defined for the `RUN:` on line", listed(lacking)),
        ("Used on line" + "s" * (len(uses) > 1), listed(uses)),
    ]
    return paragraphs(
        f"FileCheck's {'numeric' if variable.is_numeric else 'string'} variable {code(variable.name)}",
        code_block("\n".join(line.strip()[:_LONGEST_QUOTE] for line in quoted)) if definitions else "",
        facts(rows),
    )


def _in_text(
    analysis: CheckedFile, directive: Directive, piece: Span, joints: set[int], offset: int
) -> Said | None:
    words = words_of(piece.of(analysis.text), piece.start)
    touched = [each for each in words if each.kind != "punctuation" and each.span.touches(offset)]
    if not touched or not joints.isdisjoint(touched[-1].span) or directive.pattern.startswith("name:"):
        return None
    word = touched[-1]
    if word.kind == "keyword" and word.text in KEYWORDS:
        return word.span, paragraphs(code(word.text), KEYWORDS[word.text])
    described = (
        _describe_word(each, analysis.text, piece, word) for each in subtargets_of(analysis, directive)
    )
    return word.span, next(filter(None, described), "")


def _describe_word(tables: Subtarget, text: str, piece: Span, word: Word) -> str:
    target = target_for(tables, is_cpu_known=tables.cpu_is_known)
    if word.kind == "PHYSICAL":
        register = tables.register(word.text[1:])
        return describe_register(target, register) if register else describe_unknown_register(word)
    described = describe_type(target, text, piece, word) or describe_register_word(
        target, word, text[word.start - 1]
    )
    opcode = None if described else tables.opcode(word.text)
    return describe_opcode(target, opcode) if opcode else described
