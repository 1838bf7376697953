"""The instructions that a text spells, in its bodies and in its FileCheck lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.following.spelt import Part, Spelt, spelt
from mirls_backend.source.file_check import Check
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.remarks import may_be_a_directive
from mirls_grammar.text import Span, line_around

_DIRECTIVE = re.compile(r"[;#][ \t;#]*(?P<head>[A-Za-z][\w-]*(?P<literal>\{LITERAL\})?:)[ \t]*")
_BEFORE_CODE = re.compile(r"\s*(bb\.\d[^:]*:\s*)?(\}\s*)?")
# As in `SU(1): `, columns of numbers, and `gpr32 = `, where the results are not whole.
_BEFORE_CHECKED = re.compile(r"""[^="]*?(SU\(\d+\):?|(?<!name)(?<!:):)\s+|(\d+B?\s+)+|\}\s*|[^="]*=\s*""")
_LINE_END = re.compile(r"\s*\{\{( ?\*)?\$\}\}$")
_COMMENT = re.compile(r"/\*.*?\*/")
_MOST_LEADS = 3


class Statement(NamedTuple):
    """The text of its parts has FileCheck's holes blanked out. Their spans are in the file."""

    results: tuple[Part, ...] | None
    """None where a FileCheck line leaves them out."""
    flags: tuple[Part, ...]
    opcode: Part
    operands: tuple[Part, ...]
    others: tuple[Part, ...]
    """The implicit operands, and what follows them, such as a `debug-location`."""
    check: Check | None
    is_open_ended: bool
    """It is a FileCheck line that may stop before its last explicit operand."""
    comma: int | None
    """Where it ends, if that is after a comma."""

    @property
    def span(self) -> Span:
        parts = (*(self.results or ()), *self.flags, self.opcode, *self.operands, *self.others)
        return Span(parts[0].span.start, parts[-1].span.end)


class Lines:
    """`has_bodies` is false for a test in IR, which spells MIR only in its checks."""

    def __init__(self, text: str, *, has_bodies: bool) -> None:
        self.text = text
        self._has_bodies = has_bodies
        self._harness = Harness(text)
        self._prefixes = tuple(prefix for each in self._harness.file_checks for prefix in each.prefixes)

    def having(self, regex: str) -> Iterator[Span]:
        """Each line once, without its line end."""
        find, done = re.compile(regex).search, 0
        while done < len(self.text) and (found := find(self.text, done)):
            line = line_around(self.text, found.start())
            yield Span(line.start, line.start + len(line.of(self.text).rstrip("\r\n")))
            done = line.end

    def check_on(self, line: Span) -> Check | None:
        """Also a directive that no command reads: its `RUN:` line may only be switched off."""
        if directive := self._harness.directive_at(line.start):
            start, is_literal = directive.pattern_span.start, directive.head.is_literal
            return Check(directive.kind, start, directive.pattern, directive.head_span, is_literal)
        found = _DIRECTIVE.search(self.text, *line)
        if not found or not may_be_a_directive(found["head"], self._prefixes):
            return None
        kind, pattern = found["head"][:-1].rpartition("-")[2], self.text[found.end() : line.end].rstrip()
        return Check(kind, found.end(), pattern, Span(*found.span("head")), bool(found["literal"]))

    def code_on(self, line: Span) -> Statement | None:
        lead = _BEFORE_CODE.match(self.text, *line)
        start = lead.end() if lead else line.start
        code = self.text[start : line.end].rstrip(" \t}")
        if not self._has_bodies or code.startswith(("#", ";")):
            return None
        # A comment after an operand goes with it, but one before the opcode is in the way.
        instruction = spelt(code, start) or spelt(
            _COMMENT.sub(lambda found: " " * len(found[0]), code), start
        )
        if instruction is None or not all(each.register for each in instruction.results):
            return None
        return self._statement(instruction, instruction.results, None, is_open_ended=False, comma=None)

    def checked_by(self, check: Check) -> Statement | None:
        ending = None if check.is_literal else _LINE_END.search(check.pattern)
        masked, start = check.masked[: ending.start() if ending else None], 0
        for _ in range(_MOST_LEADS):
            instruction = spelt(masked[start:], check.start + start)
            if instruction and _starts_rightly(instruction, check):
                break
            if not (lead := _BEFORE_CHECKED.match(masked, start)):
                return None
            start = lead.end()
        else:
            return None
        is_open = not (ending or instruction.is_whole) and len(instruction.explicit) == len(
            instruction.operands
        )
        comma = check.start + len(masked) if is_open and masked.endswith(",") else None
        return self._statement(instruction, instruction.results or None, check, is_open, comma)

    def _statement(
        self,
        instruction: Spelt,
        results: tuple[Part, ...] | None,
        check: Check | None,
        is_open_ended: bool,
        comma: int | None,
    ) -> Statement:
        opcode, operands = instruction.opcode, instruction.operands
        count = next((place for place, each in enumerate(operands) if not each.is_explicit), len(operands))
        start = line_around(self.text, opcode.span.start).start
        words = [*re.finditer(r"\S+", self.text[start : opcode.span.start].replace("=", "= "))]
        flags, end = [], opcode.span.start
        for word in reversed(words):
            if not re.fullmatch("[a-z][a-z-]*", word[0]):
                break
            end = self.text.rindex(word[0], start, end)
            flags.append(Part(Span(end, end + len(word[0])), word[0]))
        explicit, others = operands[:count], operands[count:]
        return Statement(results, tuple(flags[::-1]), opcode, explicit, others, check, is_open_ended, comma)


def _starts_rightly(instruction: Spelt, check: Check) -> bool:
    """A label may be a function's name, and a message may start with a capital."""
    if instruction.results:
        return not any(re.search(r":\s|^\d+B?\s|SU\(", each.text) for each in instruction.results)
    if not instruction.operands:
        return check.kind != "LABEL"
    return not re.match(r"[A-Za-z]+( [A-Za-z']+)+[.:]?$|SU\(", instruction.operands[0].text)
