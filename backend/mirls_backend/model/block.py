"""Basic blocks."""

from typing import TYPE_CHECKING, NamedTuple

from mirls_backend.model.instruction import Instruction
from mirls_backend.readers.body.text import statement_at
from mirls_backend.tables import Register
from mirls_grammar.body import span_of
from mirls_grammar.text import Span

if TYPE_CHECKING:
    from mirls_backend.model.function import Function


class LiveIn(NamedTuple):
    register: Register
    lane_mask: int | None = None


class Block:
    __slots__ = (
        "attributes",
        "function",
        "has_broken_instruction",
        "has_broken_label",
        "has_broken_live_ins",
        "has_broken_successors",
        "index",
        "instructions",
        "line_start",
        "live_in_lines",
        "live_ins",
        "name",
        "number",
        "predecessors",
        "successor_lines",
        "successors",
        "weights",
    )

    def __init__(self, function: "Function", number: int, name: str = "", line_start: int = -1) -> None:
        self.function = function
        self.number = number
        """As written in `bb.3`."""
        self.index = len(function.blocks)
        """Its place in `function.blocks`."""
        self.name = name
        """Of its IR block, if it names one."""
        self.attributes: dict[str, str] = {}
        """What the label has in brackets: `{"align": "16", "landing-pad": "", "ir-block": "%ir-block.2"}`."""
        self.instructions: list[Instruction] = []
        """Those inside bundles too."""
        self.live_ins: list[LiveIn] = []
        self.successors: list[Block] = []
        """As listed, repeats included, or as llc infers them when there is no list."""
        self.weights: list[int | None] = []
        """As written, one for each listed successor."""
        self.predecessors: list[Block] = []
        self.line_start = line_start
        self.successor_lines: list[int] = []
        """Where each `successors:` line's first word is. Empty when the successors are inferred."""
        self.live_in_lines: list[int] = []
        # Each of these says that an error has been reported, and that the part cannot be trusted.
        self.has_broken_instruction = False
        self.has_broken_label = False
        self.has_broken_live_ins = False
        self.has_broken_successors = False

    def __repr__(self) -> str:
        return f"%bb.{self.number}"

    @property
    def next(self) -> "Block | None":
        """The block that it would fall through to."""
        blocks = self.function.blocks
        return blocks[self.index + 1] if self.index + 1 < len(blocks) else None

    @property
    def is_landing_pad(self) -> bool:
        return "landing-pad" in self.attributes

    @property
    def span(self) -> Span:
        """Of `bb.3.name` in its label."""
        label = statement_at(self.function.text, self.line_start, "label")
        if label is None:
            return self.function.line_span(self.line_start)
        return span_of(label.children[0]).shifted(self.line_start)

    def successor_spans(self) -> list[tuple[str, Span]]:
        """Each listed block as it is spelt, and the span of its item."""
        return self._items(self.successor_lines, "successors")

    def live_in_spans(self) -> list[tuple[str, Span]]:
        return self._items(self.live_in_lines, "liveins")

    def _items(self, lines: list[int], kind: str) -> list[tuple[str, Span]]:
        lists = [(start, statement_at(self.function.text, start, kind)) for start in lines]
        return [
            (str(item.children[0]), item.span.shifted(start))
            for start, node in lists
            if node
            for item in node.nodes
        ]
