"""The syntax tree of a body line: nodes named after the rules of body.lark, with every token kept."""

from collections.abc import Sequence

from mirls_grammar.body.token import Token
from mirls_grammar.text import Span


class TreeLayout:
    """A tree with each token replaced by its index, which serves every text with tokens of those types."""

    __slots__ = ("children", "extent", "kind", "nodes", "tokens")

    def __init__(self, kind: str, children: Sequence["TreeLayout | int"], extent: slice) -> None:
        self.kind = kind
        self.children = children
        self.extent = extent
        self.nodes = [child for child in children if isinstance(child, TreeLayout)]
        self.tokens = [child for child in children if isinstance(child, int)]


class Node:
    __slots__ = ("_line", "_shape", "kind", "nodes", "tokens")

    def __init__(self, shape: TreeLayout, line: list[Token]) -> None:
        self.kind = shape.kind
        self._shape = shape
        self._line = line
        self.nodes: list[Node] = []
        """The children that are nodes."""
        for child in shape.nodes:
            self.nodes.append(Node(child, line))
        self.tokens = [*map(line.__getitem__, shape.tokens)] if shape.nodes else line[shape.extent]
        """The children that are tokens."""

    @property
    def children(self) -> Sequence["Node | Token"]:
        if not self.nodes:
            return self.tokens
        nodes, line = iter(self.nodes), self._line
        return [line[child] if isinstance(child, int) else next(nodes) for child in self._shape.children]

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
        return self._line[self._shape.extent]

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
