"""The syntax tree of a body line: nodes named after the rules of body.lark, with every token kept."""

from typing import NamedTuple

from mirls_grammar.text import Span


class Token(str):
    __slots__ = ("start_pos", "type")
    start_pos: int
    type: str
    """The terminal's name in tokens.lark. Quoted tokens are best told by their spelling."""


class Shape(NamedTuple):
    """A tree with each token replaced by its index, which serves every text with tokens of those types."""

    kind: str
    children: tuple["Shape | int", ...]
    extent: slice
    is_flat: bool = True
    """Whether all its children are tokens."""


class Node:
    __slots__ = ("_extent", "_line", "children", "kind", "nodes", "tokens")

    def __init__(self, shape: Shape, line: list[Token]) -> None:
        self.kind, children, self._extent, is_flat = shape
        self._line = line
        self.children: list[Node | Token] = []
        self.nodes: list[Node] = []
        """The children that are nodes."""
        self.tokens: list[Token] = []
        """The children that are tokens."""
        if is_flat:
            self.tokens = line[self._extent]
            self.children += self.tokens
            return
        for child in children:
            if isinstance(child, int):
                self.tokens.append(line[child])
                self.children.append(line[child])
            else:
                self.nodes.append(node := Node(child, line))
                self.children.append(node)

    def __repr__(self) -> str:
        return f"{self.kind}({' '.join(str(child) for child in self.children)})"

    @property
    def span(self) -> Span:
        """Relative to the text that was parsed."""
        leaves = self.leaves()
        return Span(leaves[0].start_pos, span_of(leaves[-1]).end) if leaves else Span(0, 0)

    def child(self, kind: str) -> "Node | None":
        for node in self.nodes:
            if node.kind == kind:
                return node
        return None

    def leaves(self) -> list[Token]:
        """Every token below this node, in order."""
        return self._line[self._extent]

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
    return Span(element.start_pos, element.start_pos + len(element))
