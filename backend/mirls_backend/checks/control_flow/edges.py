"""Where a block's instructions can send control, to be held against its `successors:`."""

from mirls_backend.facets.branches import Branches, Exit
from mirls_backend.model import Block, Function, Instruction, JumpTableIndex
from mirls_backend.model.terminators import is_barrier, members, named_blocks, terminators
from mirls_grammar.named_tuple import NamedTuple


class Edge(NamedTuple):
    """One that must be listed."""

    source: Instruction
    operand: int | None
    """The index of the one that leads there; None when control falls through."""
    is_verified: bool


class Edges(NamedTuple):
    needed: dict[Block, Edge]
    optional: Block | None
    """The next block, if no branch comes first: a call before the end might never return."""
    is_complete: bool
    """Whether control can go nowhere else, unwinding aside."""

    def allows(self, function: Function, block: Block) -> bool:
        return (
            block in self.needed
            or block is self.optional
            or not self.is_complete
            or block.is_landing_pad
            or block in function.broken.labels
            or "inlineasm-br-indirect-target" in block.attributes
        )


def edges_of(function: Function, block: Block, found: Exit | None) -> Edges:
    """`found` is what llc's analysis makes of the block. Where it gives up, operands still tell a lot."""
    return _visible_edges(function, block) if found is None else _analysed_edges(function, block, found)


def may_branch(block: Block, found: Exit | None) -> bool:
    """False where no edge can be needed, as in the one block of most tests."""
    if found is not None:
        return found.taken is not None
    for instruction in block.instructions:  # noqa: SIM110 (a generator takes twice as long)
        if instruction.opcode.is_branch:
            return True
    return False


def asm_goto_edges(function: Function, block: Block) -> dict[Block, Edge]:
    if "INLINEASM_BR" not in block.opcode_names:
        return {}
    return {
        destination: Edge(instruction, index, True)
        for instruction in block.instructions
        if instruction.opcode.name == "INLINEASM_BR" and instruction not in function.broken.instructions
        for index, destination in named_blocks(function, instruction)
    }


def _analysed_edges(function: Function, block: Block, found: Exit) -> Edges:
    if found.taken is None:
        return Edges({}, function.block_after(block), True)
    branches = Branches.of(function.target)
    needed = {}
    for branch in (found.taken, found.otherwise):
        if branch and (destination := branches.destination(function, branch)):
            needed[destination] = Edge(branch, branches.destination_index(branch.opcode), True)
    if found.falls_through and (following := function.block_after(block)):
        needed.setdefault(following, Edge(found.taken, None, True))
    return Edges(needed, None, True)


def _visible_edges(function: Function, block: Block) -> Edges:
    needed: dict[Block, Edge] = {}
    ending = terminators(block)
    branches = [member for head in ending for member in members(head) if member.opcode.is_terminator]
    is_complete = bool(branches)
    for branch in branches:
        destinations = _destinations(function, branch) if branch.opcode.is_branch else []
        is_complete &= bool(destinations) and not branch.opcode.is_indirect_branch
        for index, destination in destinations:
            needed.setdefault(destination, Edge(branch, index, False))
        if branch.opcode.is_barrier:
            return Edges(needed, None, is_complete and branch is branches[-1])
    if is_complete and (following := function.block_after(block)) and not is_barrier(ending[-1]):
        needed.setdefault(following, Edge(branches[-1], None, False))
    return Edges(needed, None, is_complete)


def _destinations(function: Function, branch: Instruction) -> list[tuple[int, Block]]:
    found = named_blocks(function, branch)
    for index, operand in enumerate(branch.operands):
        if isinstance(operand, JumpTableIndex) and (table := function.header.jump_tables.get(operand.name)):
            blocks = map(function.blocks_by_number.get, table)
            found += [(index, block) for block in blocks if block]
    return found
