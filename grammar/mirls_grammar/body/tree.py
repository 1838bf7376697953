"""The syntax tree of a body line: nodes named after the rules of body.lark, with every token kept."""

from collections.abc import Iterator

from lark import Token

from mirls_grammar.text import Span


class Node:
    __slots__ = ("children", "kind")

    def __init__(self, kind: str, children: list["Node | Token"]) -> None:
        self.kind = kind
        self.children = children

    def __repr__(self) -> str:
        return f"{self.kind}({' '.join(str(child) for child in self.children)})"

    @property
    def span(self) -> Span:
        """Relative to the text that was parsed."""
        if not self.children:
            return Span(0, 0)
        return Span(span_of(self.children[0]).start, span_of(self.children[-1]).end)

    @property
    def nodes(self) -> list["Node"]:
        """The children that are nodes."""
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def tokens(self) -> list[Token]:
        """The children that are tokens."""
        return [child for child in self.children if not isinstance(child, Node)]

    def child(self, kind: str) -> "Node | None":
        return next((node for node in self.nodes if node.kind == kind), None)

    def leaves(self) -> Iterator[Token]:
        """Every token below this node, in order."""
        for child in self.children:
            if isinstance(child, Node):
                yield from child.leaves()
            else:
                yield child

    def path_to(self, offset: int) -> list["Node | Token"]:
        """This node and all below it that touch `offset`, outermost first. Words win over punctuation."""
        touching = [child for child in self.children if span_of(child).touches(offset)]
        if not touching:
            return [self]
        inner = max(touching, key=lambda child: isinstance(child, Node) or child.strip(",:=(){}<>.") != "")
        return [self, *inner.path_to(offset)] if isinstance(inner, Node) else [self, inner]


def span_of(element: Node | Token) -> Span:
    if isinstance(element, Node):
        return element.span
    start = element.start_pos or 0
    return Span(start, start + len(element))
