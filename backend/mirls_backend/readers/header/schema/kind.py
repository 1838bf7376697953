"""What every kind of value has in common."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from mirls_backend.model import Surroundings
from mirls_backend.model.findings import Report
from mirls_backend.readers.body.references import References, Scope
from mirls_backend.readers.header.draft import HeaderDraft
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_grammar.text import Span, line_around
from mirls_grammar.yaml import Mapping, Node, Null, Sequence

if TYPE_CHECKING:
    from mirls_grammar.ir.module import IrModule


class Reading:
    """The reading of one function's header."""

    def __init__(self, text: str, surroundings: Surroundings, *, may_have_new_keys: bool = False) -> None:
        self.text = text
        self.surroundings = surroundings
        self.target = surroundings.target
        self.tables = self.target.tables
        self.version = self.tables.llvm_version
        self.has_used_ir = False
        """Until then, the outcome depends only on the text and the target."""
        self.may_have_new_keys = may_have_new_keys
        """Its LLVM is one whose keys are not all known."""
        self.draft = HeaderDraft()
        self.report = Report()

    def module(self) -> "IrModule | None":
        self.has_used_ir = True
        return self.surroundings.module

    def references(self) -> References:
        """For the names that are declared so far."""
        self.has_used_ir = True
        return References(Scope(self.surroundings, self.draft.header(), {}, self.draft.damage()), self.report)

    def first_line(self, node: Node) -> Span:
        """Enough of a node to point at. A value that is left out is shown by its key's colon."""
        if node.start == node.end:
            return Span(max(node.start - 1, 0), node.end)
        line = Span(node.start, min(node.end, line_around(self.text, node.start).end))
        return Span(node.start, node.start + len(line.of(self.text).rstrip()))


class Kind(ABC):
    noun = "a value"

    @abstractmethod
    def read(self, node: Node, reading: Reading) -> Any:
        """The node's value, or None once it has been reported."""

    def refuse(self, node: Node, reading: Reading) -> None:
        """Reports a node that has the wrong shape."""
        span = reading.first_line(node)
        written = span.of(reading.text)
        help = ""
        if isinstance(node, Null):
            found = "nothing"
            if written.startswith(("!", "&")):
                help = f"YAML skips a word that starts with `{written[0]}`; put the value in single quotes"
        elif isinstance(node, (Mapping, Sequence)):
            found = "a list" if isinstance(node, Sequence) else "keys"
        else:
            found = f"`{written}`"
        reading.report.add(INVALID_VALUE, span, f"expected {self.noun}, found {found}", help=help)


class Unread(Kind):
    """A value that is read later, once more is known."""

    def read(self, node: Node, reading: Reading) -> Node:
        return node
