"""A function's control-flow graph, with the conditions and probabilities of its edges."""

from typing import NamedTuple

from mirls_backend.facets.branches import Branches
from mirls_backend.ide.outline import block_extent, block_title
from mirls_backend.model import Block, BlockOperand, Function, Instruction
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span


class Edge(NamedTuple):
    source: Block
    target: Block
    condition: str
    """Plain text; empty when it is always taken, or nothing is known."""
    probability: float | None
    """None unless the successors have weights."""

    @property
    def label(self) -> str:
        share = "" if self.probability is None or self.probability == 1 else f"{self.probability:.1%}"
        return ", ".join(filter(None, (self.condition, share)))


class Vertex(NamedTuple):
    block: Block
    title: str
    span: Span
    instructions: list[tuple[str, Span]]
    """As written."""


def vertices_of(source: SourceMap) -> list[Vertex]:
    """Spans are relative to the function."""
    vertices = []
    for block in source.function.blocks:
        spans = dict.fromkeys(source.line_span(source.line_start(i)) for i in block.instructions)
        lines = [(span.of(source.text), span) for span in spans]
        vertices.append(Vertex(block, block_title(block), block_extent(source, block), lines))
    return vertices


def edges_of(function: Function, block: Block) -> list[Edge]:
    """One for each distinct successor."""
    successors = function.successors[block]
    weights = [weight for weight in block.weights if weight is not None]
    total = sum(weights) if len(weights) == len(successors) else 0
    shares: dict[Block, float] = {}
    for successor, weight in zip(successors, weights if total else (), strict=False):
        shares[successor] = shares.get(successor, 0) + weight / total
    conditions = _conditions(function, block)
    return [
        Edge(
            block,
            later,
            "exception" if later.is_landing_pad else conditions.get(later, ""),
            shares.get(later),
        )
        for later in dict.fromkeys(successors)
    ]


def _conditions(function: Function, block: Block) -> dict[Block, str]:
    branches = Branches.of(function.target)
    conditions: dict[Block, list[str]] = {}
    last = following = function.block_after(block)
    for instruction in block.instructions:
        if instruction in function.broken.instructions or not instruction.opcode.is_branch:
            continue
        named = _named_blocks(function, instruction)
        if not (words := branches.condition_text(function, instruction).replace("`", "")):
            last = named[0] if named else None
            break
        for destination in named:
            conditions.setdefault(destination, []).append(words)
    if conditions and last:
        conditions.setdefault(last, []).append("otherwise")
    if following and _may_not_fall_through(function, block):
        conditions.setdefault(following, ["if it falls through"])
    return {destination: " or ".join(words) for destination, words in conditions.items()}


def _may_not_fall_through(function: Function, block: Block) -> bool:
    """With no `successors:`, the edge to the next block depends on whether the last opcode is a barrier."""
    if block.lists_successors or not block.instructions or block.instructions[-1].opcode.name:
        return False
    following = function.block_after(block)
    return all(following not in _named_blocks(function, each) for each in block.instructions)


def _named_blocks(function: Function, branch: Instruction) -> list[Block]:
    blocks = function.blocks_by_number
    return [blocks[o.number] for o in branch.operands if isinstance(o, BlockOperand) and o.number in blocks]
