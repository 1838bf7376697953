"""Links a function's blocks into its control-flow graph."""

from collections.abc import Sequence

from mirls_backend.model import Block, BlockOperand, Damage, Graph, analysis
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import line_of
from mirls_backend.model.terminators import is_barrier
from mirls_backend.readers.body.rules import REDEFINITION


def link_blocks(blocks: Sequence[Block], report: Report) -> Graph:
    by_number: dict[int, Block] = {}
    positions: dict[Block, int] = {}
    predecessors: dict[Block, list[Block]] = {}
    for position, block in enumerate(blocks):
        positions[block], predecessors[block] = position, []
        if (first := by_number.setdefault(block.number, block)) is not block:
            message = f"`bb.{block.number}` is already defined on {line_of(first)}"
            report.add(REDEFINITION, block, message, related=[Related(first, "the first")])
            report.distrust(Damage(labels={block}, successors={block}))
    successors: dict[Block, Sequence[Block]] = {}
    graph = Graph(blocks, by_number, positions, successors, predecessors)
    for block in blocks:
        if block.listed_successors is None:
            following = inferred_successors(graph, block)
        else:
            following = [by_number[number] for number, _ in block.listed_successors if number in by_number]
        successors[block] = following
        for successor in following:
            predecessors[successor].append(block)
    return graph


def inferred_successors(graph: Graph, block: Block) -> list[Block]:
    """With no `successors:`, llc takes the blocks that are named, and the next unless a barrier ends this."""
    by_number, following = graph.blocks_by_number, graph.positions[block] + 1
    successors = [by_number[number] for number in _named_numbers(block) if number in by_number]
    if following < len(graph.blocks) and graph.blocks[following] not in successors and _falls_through(block):
        successors.append(graph.blocks[following])
    return successors


@analysis
def _named_numbers(block: Block) -> dict[int, None]:
    numbers: dict[int, None] = {}
    for instruction in block.instructions:
        if instruction.operation.references and not (
            instruction.is_inside_bundle or instruction.opcode.is_phi
        ):
            for operand in instruction.operands:
                if type(operand) is BlockOperand:
                    numbers[operand.number] = None
    return numbers


def _falls_through(block: Block) -> bool:
    for last in reversed(block.instructions):
        if not (last.is_inside_bundle or last.opcode.is_debug or last.opcode.name == "PSEUDO_PROBE"):
            return not is_barrier(last)
    return True
