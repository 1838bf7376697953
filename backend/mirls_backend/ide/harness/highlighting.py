"""What each word of a test's `RUN:` and FileCheck lines is, for colouring."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.highlighting import Highlight
from mirls_backend.tables import Subtarget
from mirls_grammar.harness.file_check.directives import Directive, Head
from mirls_grammar.harness.file_check.patterns import Piece
from mirls_grammar.harness.lit import SCRIPT_KEYWORDS, Script
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.shell import tokens_of
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around

# A group's name is the kind of what it matches.
_IN_SHELL_WORD = lazy_pattern(
    r"(?P<flag>^--?[A-Za-z][\w-]*+)|(?P<substitution>%(?:\{[^}\s]*+\}|[/:]?\w++|[{}%]))|(?P<string>[^%=]++)"
)
_IN_PATTERN = lazy_pattern(
    r"(?P<block>(?<![\w.$-])%?bb\.\d[\w.$-]*+)|(?P<slot>%(?:stack|fixed-stack|const|jump-table)\.[\w.$-]*+)"
    r"|%(?:ir|ir-block|subreg)\.[\w.$-]*+|@[\w.$-]++|(?P<virtual_register>%[\w$-]++)"
    r"|(?P<physical_register>\$[A-Za-z_]\w*+)|(?P<opcode>[\w.-]++)"
)
# What the editors' own grammars take for a directive.
_LOOKS_LIVE = lazy_pattern(
    r"""^[^"'#;\n]*+[#;]++[ \t]*+(?!(?:COM|NOTE|TODO|FIXME|XXX):)"""
    r"([A-Z][A-Z0-9_-]*+(?:\{LITERAL\})?:[^\r\n]*+)",
    re.MULTILINE,
)


class Passage(NamedTuple):
    """Some whole lines, with what the rest of the file says of them. Equal passages have equal colours."""

    text: str
    commands: tuple[Highlight, ...]
    directives: tuple[tuple[int, Head], ...]
    """Those that FileCheck reads, each with the start of its line."""
    target: Subtarget | None


class Passages:
    def __init__(self, analysis: CheckedFile) -> None:
        self._analysis = analysis
        self._commands = sorted(_lit_highlights(analysis.harness))
        self._command_starts = [each.span.start for each in self._commands]
        self._directives = analysis.harness.directives
        self._directive_starts = [each.line_start for each in self._directives]

    def at(self, lines: Span) -> Passage:
        text, back = lines.of(self._analysis.text), -lines.start
        commands = self._commands[_within(self._command_starts, lines)]
        directives = self._directives[_within(self._directive_starts, lines)]
        if not commands and not directives:
            return Passage(text, (), (), None)
        return Passage(
            text,
            tuple(each._replace(span=each.span.shifted(back)) for each in commands),
            tuple([(each.line_start + back, each.head) for each in directives]),
            self._analysis.part_at(lines.start).choice.subtarget,
        )


def _within(starts: Sequence[int], span: Span) -> slice:
    return slice(bisect_left(starts, span.start), bisect_left(starts, span.end))


def harness_highlights(passage: Passage) -> Iterator[Highlight]:
    """In no order, with spans in the passage. A line that only looks like a directive is one `comment`."""
    text, commands, directives, target = passage
    yield from commands
    for start, head in directives:
        line = line_around(text, start).of(text).rstrip("\r\n")
        yield from _directive_highlights(Directive(start, line, head), target)
    live = {line_around(text, each.span.start).start for each in commands} | dict(directives).keys()
    for alike in _LOOKS_LIVE.finditer(text) if "#" in text or ";" in text else ():
        if alike.start() not in live:
            yield Highlight(Span(*alike.span(1)), "comment")


def _lit_highlights(harness: Harness) -> Iterator[Highlight]:
    tools = {
        word.offsets[0]
        for command in harness.commands
        for word in (*command.wrappers, command.program)
        if word.text[:1] not in "-%" and "=" not in word.text
    }
    for keyword, span, value, _ in harness.lit_directives:
        for line in re.finditer(rf"(?m)^.*?({re.escape(keyword)})", span.of(harness.text)):
            yield Highlight(Span(*line.span(1)).shifted(span.start), "directive")
        for word, is_operator in tokens_of(Script(span, value)) if keyword in SCRIPT_KEYWORDS else ():
            if word.is_verbatim and (is_operator or word.offsets[0] in tools):
                yield Highlight(word.span, "operator" if is_operator else "tool")
                continue
            for match in _IN_SHELL_WORD.finditer(word.text):
                if (part := word.cut(*match.span())).is_verbatim:
                    yield Highlight(part.span, str(match.lastgroup))


def _directive_highlights(directive: Directive, target: Subtarget | None) -> Iterator[Highlight]:
    yield Highlight(directive.head_span, "directive")
    has_opcode = False
    for piece in directive.pieces:
        if piece.kind != "text":
            yield from _block_highlights(piece)
            continue
        for word in _IN_PATTERN.finditer(piece.text):
            if word.lastgroup == "opcode":
                # After the first, such a word is an operand, or a word of a message.
                if has_opcode or not (target and target.opcode(word[0])):
                    continue
                has_opcode = True
            if word.lastgroup:
                span = Span(*word.span()).shifted(piece.span.start)
                yield Highlight(span, word.lastgroup.replace("_", "-"), is_in_pattern=True)


def _block_highlights(piece: Piece) -> Iterator[Highlight]:
    for variable in piece.variables:
        yield Highlight(variable.span, "check-variable", variable.is_definition, is_in_pattern=True)
    if piece.regex:
        end = piece.span.end - len("]]")
        span = piece.span if piece.kind == "regex" else Span(end - len(piece.regex), end)
        yield Highlight(span, "regex", is_in_pattern=True)
