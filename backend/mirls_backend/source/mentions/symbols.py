"""What can be looked up, and a place that names it."""

from typing import Literal, NamedTuple

from mirls_grammar.ir.words import unquote
from mirls_grammar.text import Span

Access = Literal["declaration", "write", "read"]

NUMBERED_KINDS = ("%bb", "%stack", "%fixed-stack", "%const", "%jump-table")


class Symbol(NamedTuple):
    kind: str
    """How it starts: one of `NUMBERED_KINDS`, `%` for a virtual register, `%ir`, `@` or `!`."""
    name: str
    """The rest, such as `3`. A name from the IR that is all digits is kept in quotes."""
    scope: str = ""
    """For `%ir`, the IR function that has it."""

    def __str__(self) -> str:
        return f"{self.kind}{'.' if len(self.kind) > 1 else ''}{self.name}"


class Mention(NamedTuple):
    symbol: Symbol
    span: Span
    """With the sigil, where one is written."""
    name_span: Span
    """The part that a rename replaces."""
    access: Access = "read"

    def shifted(self, distance: int) -> "Mention":
        return self._replace(span=self.span.shifted(distance), name_span=self.name_span.shifted(distance))


def ir_name(written: str) -> str:
    name = unquote(written)
    return written if name.isdecimal() else name
