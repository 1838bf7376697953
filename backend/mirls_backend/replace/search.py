"""Finds or replaces throughout one text."""

from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.following.result import lines_named, note_of
from mirls_backend.replace.filling import Filling
from mirls_backend.replace.forms import PLACEHOLDER, Form
from mirls_backend.replace.matching import Differs, Match, Unsure
from mirls_backend.replace.statements import Lines, Statement
from mirls_backend.replace.variables import new_names, with_new_names
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import LineIndex, Span


class Replacement(NamedTuple):
    edits: list[TextEdit]
    """None of them adds or removes a line."""
    instructions: int
    checks: int
    """How many FileCheck lines spell a changed instruction."""
    note: str
    """Which FileCheck lines are left though they may spell one; empty if none are."""


class _Search:
    def __init__(self, text: str, pattern: Form, *, has_bodies: bool) -> None:
        self.lines = Lines(text, has_bodies=has_bodies)
        self.unsure: list[int] = []
        """The offsets of the FileCheck lines that may or may not be of the pattern's form."""
        self._pattern = pattern

    def matches(self) -> Iterator[Match]:
        statements = [*self._statements()]
        least: dict[str, int] = {}
        for each in (each for each in statements if not each.check):
            least[each.opcode.text] = min(len(each.operands), least.get(each.opcode.text, len(each.operands)))
        for statement in statements:
            try:
                yield Match(self.lines.text, self._pattern, statement, least.get(statement.opcode.text))
            except Unsure:
                self.unsure.append(statement.opcode.span.start)
            except Differs:
                continue

    def _statements(self) -> Iterator[Statement]:
        opcode = rf"(?<![\w%$@])(?=\w){self._pattern.opcode_regex}\b"
        for line in self.lines.having(opcode):
            check = self.lines.check_on(line)
            yield from filter(None, (self.lines.code_on(line), check and self.lines.checked_by(check)))
            holes = check.holes.values() if check and not PLACEHOLDER.search(self._pattern.opcode) else ()
            if any(self._pattern.opcode in hole.regex for hole in holes):
                self.unsure.append(line.start)


def found_in(text: str, pattern: Form, *, has_bodies: bool = True) -> list[Span]:
    """From each instruction's first result to its last operand."""
    matches = _Search(text, pattern, has_bodies=has_bodies).matches() if pattern.may_be_in(text) else ()
    return [match.statement.span for match in matches]


def replaced_in(text: str, pattern: Form, template: Form, *, has_bodies: bool = True) -> Replacement:
    if not pattern.may_be_in(text):
        return Replacement([], 0, 0, "")
    search, changed = _Search(text, pattern, has_bodies=has_bodies), list[tuple[Statement, Filling]]()
    for match in search.matches():
        # A template with results would take the place of those that the pattern says nothing of.
        if pattern.results is None and template.results and match.statement.results:
            continue
        try:
            filling = Filling(text, pattern, template, match)
        except Unsure:
            search.unsure.append(match.statement.opcode.span.start)
        else:
            changed += [(match.statement, filling)] if filling.edits else []
    edits = [edit for _, filling in changed for edit in filling.edits]
    checks = sum(statement.check is not None for statement, _ in changed)
    if names := new_names(text, ((statement, filling.opcode) for statement, filling in changed)):
        edits = with_new_names(text, edits, names)
    position = LineIndex(text if search.unsure else "").position
    left = lines_named(position(offset)[0] + 1 for offset in search.unsure)
    note = note_of(
        [f"{left} may spell the instruction, but too loosely to be changed"] if search.unsure else []
    )
    return Replacement(edits, len(changed) - checks, checks, note)
