"""Where each part of a function is in its text."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from mirls_backend.model import Block, Function, Instruction
from mirls_backend.model.memo import Memo
from mirls_backend.model.place import LINE_MARK, Detail, Place
from mirls_backend.readers.body.text import line_span, rest_of_line, statement_at
from mirls_backend.readers.places import Places
from mirls_grammar.body import Node, span_of, tokens_of
from mirls_grammar.text import Span, line_around

_NOT_OPERANDS = frozenset({"head", "trailer", "count_trailer", "memory_operand"})
_MARKED_PLACE = f"(?<={LINE_MARK})(?:([0-9]+):([0-9]*)|=([^{LINE_MARK}]*))(?={LINE_MARK})"


class SourceMap:
    """Spans are relative to the function's YAML document, so they outlast edits elsewhere in the file.

    A reader notes only where each line starts. The few lines that a finding or a hover needs are parsed here.
    """

    def __init__(self, function: Function, text: str, places: Places, memo: Memo | None = None) -> None:
        self.function = function
        self.text = text
        self.places = places
        self.header = places.header
        self.name_span = places.name
        self.body_span = places.body
        self.declarations = places.declarations
        self.memo: Memo = {} if memo is None else memo

    def span(self, place: Place) -> Span:
        if isinstance(place, Span):
            return place
        if isinstance(place, Detail):
            return self._detail_span(place)
        if isinstance(place, Block):
            start = self.line_start(place)
            label = statement_at(self.text, start, "label")
            return span_of(label.children[0]).shifted(start) if label else self.line_span(start)
        if isinstance(place, Instruction):
            start, syntax = self.line_start(place), self.syntax(place)
            return syntax.span.shifted(start) if syntax else self.line_span(start)
        instruction, index = place
        # The opcode stands in for an operand that is not there.
        node = self.operand_syntax(instruction, index)
        return node.span.shifted(self.line_start(instruction)) if node else self._opcode_span(instruction)

    def _detail_span(self, detail: Detail) -> Span:
        kind, owner, position, width, name = detail
        if isinstance(owner, Block):
            return self._span_in_lists(detail, owner)
        if owner is None:
            return self.declarations.get(name) or self.name_span
        start = self.line_start(owner)
        if kind == "characters":
            return Span(start + position, start + position + width)
        if kind == "opcode":
            return self._opcode_span(owner)
        if kind == "operands":
            return Span(self.span((owner, position)).start, self.span((owner, position + width - 1)).end)
        if kind == "missing operand":
            follows_input = position > owner.opcode.num_defs
            return self.span((owner, position - 1)) if follows_input else self._opcode_span(owner)
        if kind == "register":
            whole, name = self.span((owner, position)), owner.operands[position].text
            start = self.text.find(name, *whole)
            return Span(start, start + len(name)) if start >= 0 else whole
        if kind == "word":
            return self._first_tokens(start).get(name) or self.span(owner)
        syntax = self.syntax(owner)
        nodes = [node for node in syntax.nodes if node.kind == "memory_operand"] if syntax else []
        return nodes[position].span.shifted(start) if nodes else self.span(owner)

    def _span_in_lists(self, detail: Detail, block: Block) -> Span:
        if detail.kind == "reference":
            starts = self.line_start(block), *self.successor_lines(block)
            spans = (self._first_tokens(start).get(detail.name) for start in starts)
            return next(filter(None, spans), self.span(block))
        if detail.kind == "live-in" and detail.name:
            return next((s for name, s in self.live_in_spans(block) if name == detail.name), self.span(block))
        if detail.kind == "successor" and 0 <= detail.position < len(items := self.successor_spans(block)):
            return items[detail.position][1]
        lines = self.successor_lines(block) if detail.kind == "successor" else self.live_in_lines(block)
        return self.line_span(lines[0]) if lines else self.span(block)

    def _opcode_span(self, instruction: Instruction) -> Span:
        syntax = self.syntax(instruction)
        head = syntax and syntax.child("head")
        start = self.line_start(instruction)
        return span_of(head.children[-1]).shifted(start) if head else self.span(instruction)

    def _first_tokens(self, line_start: int) -> dict[str, Span]:
        """Kept, since a long list may have a finding on each item."""
        key = SourceMap._first_tokens, line_start
        if key not in self.memo:
            tokens = reversed(tokens_of(rest_of_line(self.text, line_start)))
            self.memo[key] = {str(token): span_of(token).shifted(line_start) for token in tokens}
        spans: dict[str, Span] = self.memo[key]
        return spans

    def with_offsets(self, words: str) -> str:
        """Puts an offset in each mark that `line_of` left for a part of the model."""
        return re.sub(_MARKED_PLACE, self._marked_offset, words) if LINE_MARK in words else words

    def _marked_offset(self, mark: re.Match[str]) -> str:
        if mark[1] is None:
            return str(self.declarations.get(mark[3], self.name_span).start)
        block = self._blocks_by_id[int(mark[1])]
        return str(self.line_start(block.instructions[int(mark[2])] if mark[2] else block))

    @cached_property
    def _blocks_by_id(self) -> dict[int, Block]:
        return {id(block): block for block in self.function.blocks}

    # Lines, each by the offset of its first word.

    def line_start(self, part: Instruction | Block) -> int:
        if isinstance(part, Block):
            return self.places.starts[self.function.positions[part]]
        position = self.function.positions[part.block]
        return self.places.starts[position] + self.places.blocks[position].instructions[part.index]

    def successor_lines(self, block: Block) -> list[int]:
        lines = self.places.blocks[self.function.positions[block]].successors
        return [self.line_start(block) + line for line in lines]

    def live_in_lines(self, block: Block) -> list[int]:
        lines = self.places.blocks[self.function.positions[block]].live_ins
        return [self.line_start(block) + line for line in lines]

    def line_span(self, line_start: int) -> Span:
        return line_span(self.text, line_start)

    def place_in_line(self, instruction: Instruction) -> int:
        """How many instructions come before it on its line."""
        lines = self.places.blocks[self.function.positions[instruction.block]].instructions
        return instruction.index - bisect_left(lines, lines[instruction.index])

    # Syntax, with spans relative to the line.

    def syntax(self, instruction: Instruction) -> Node | None:
        """None if its line does not parse."""
        start = self.line_start(instruction)
        return statement_at(self.text, start, "instruction", self.place_in_line(instruction))

    def operand_syntax(self, instruction: Instruction, index: int) -> Node | None:
        syntax, order = self.syntax(instruction), instruction.operation.template.written_order
        nodes = [node for node in syntax.nodes if node.kind not in _NOT_OPERANDS] if syntax else []
        return nodes[order[index] if order else index] if index < len(nodes) else None

    def successor_spans(self, block: Block) -> list[tuple[str, Span]]:
        """Each listed block as it is spelt, and the span of its item."""
        return self._items(self.successor_lines(block), "successors")

    def live_in_spans(self, block: Block) -> list[tuple[str, Span]]:
        return self._items(self.live_in_lines(block), "liveins")

    def _items(self, lines: list[int], kind: str) -> list[tuple[str, Span]]:
        lists = [(start, statement_at(self.text, start, kind)) for start in lines]
        return [
            (str(item.children[0]), item.span.shifted(start))
            for start, node in lists
            if node
            for item in node.nodes
        ]

    # From an offset back to the model.

    def block_at(self, offset: int) -> Block | None:
        if not self.body_span.touches(offset):
            return None
        position = bisect_right(self.places.starts, offset + len(rest_of_line(self.text, offset))) - 1
        return self.function.blocks[position] if position >= 0 else None

    def instructions_on_line(self, offset: int) -> list[Instruction]:
        start = line_around(self.text, offset).start
        block = self.block_at(max(start, self.body_span.start)) if self.body_span.touches(offset) else None
        if block is None:
            return []
        base, lines = self.line_start(block), self.places.blocks[self.function.positions[block]].instructions
        end = start + len(rest_of_line(self.text, start))
        return [*block.instructions[bisect_left(lines, start - base) : bisect_left(lines, end - base)]]

    def instruction_at(self, offset: int) -> Instruction | None:
        """The instruction on the line that holds `offset`."""
        found = self.instructions_on_line(offset)
        return next((each for each in found if self.span(each).touches(offset)), found[0] if found else None)

    def operand_at(self, instruction: Instruction, offset: int) -> int | None:
        indices = range(len(instruction.operands)) if self.syntax(instruction) else ()
        return next((index for index in indices if self.span((instruction, index)).touches(offset)), None)
