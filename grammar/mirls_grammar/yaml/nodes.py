"""The YAML tree. Nodes are numerous, so they hold two offsets and make a span only when asked."""

from mirls_grammar.text import Span


class Node:
    __slots__ = ("end", "start")

    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Null(Node):
    """The place where a value was left out."""

    __slots__ = ()


class Scalar(Node):
    """A plain or quoted value. Its span includes the quotes; `value_start` is just inside them."""

    __slots__ = ("value", "value_start")

    def __init__(self, start: int, end: int, value: str, value_start: int) -> None:
        self.start = start
        self.end = end
        self.value = value
        self.value_start = value_start

    @property
    def value_span(self) -> Span:
        return Span(self.value_start, self.end - (self.value_start - self.start))


class BlockScalar(Node):
    """A `|` and the lines under it.

    `content` is whole lines, still indented. `stray_lines` are those among them that are indented too
    little: they have been reported, and are kept so that the lines after them can still be read.
    """

    __slots__ = ("content", "indent", "stray_lines")

    def __init__(self, start: int, content: Span, indent: int, stray_lines: tuple[Span, ...] = ()) -> None:
        self.start = start
        self.end = content.end
        self.content = content
        self.indent = indent
        self.stray_lines = stray_lines


class Mapping(Node):
    """`entries` are in the order written, repeated keys included."""

    __slots__ = ("entries",)

    def __init__(self, start: int, end: int, entries: list[tuple[Scalar, Node]]) -> None:
        self.start = start
        self.end = end
        self.entries = entries

    def get(self, key: str) -> Node | None:
        for name, value in self.entries:
            if name.value == key:
                return value
        return None


class Sequence(Node):
    __slots__ = ("_items",)

    def __init__(self, start: int, end: int, items: list[Node]) -> None:
        self.start = start
        self.end = end
        self._items = items

    @property
    def items(self) -> list[Node]:
        return self._items
