"""Rewrites a `successors:` list."""

from mirls_backend.analyses.physical_liveness import physical_liveness
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.analyses.virtual_liveness import crossings, summaries
from mirls_backend.checks.control_flow.phis import phis_expect, phis_reject
from mirls_backend.model import Block
from mirls_backend.source import edits
from mirls_backend.source.diagnostics import Fix, TextEdit

_CERTAIN = 0x80000000
"""The probability 1."""


def list_fix(block: Block, added: list[Block], removed: list[Block]) -> Fix | None:
    """Repeats go too. None if the new list would bring errors of its own, or has no line to itself."""
    if any(phis_reject(to, block) or _lacks_status(block, to) or _lacks_value(block, to) for to in added):
        return None
    if any(phis_expect(to, block) for to in removed):
        return None
    function, lines = block.function, block.successor_lines
    if not all(function.text.startswith("successors", start) for start in lines):
        return None
    spellings = {to: text for to, (text, _) in zip(block.successors, block.successor_spans(), strict=False)}
    items = [
        spellings.get(to, str(to)) + ("" if weight is None else f"({weight:#010x})")
        for to, weight in _new_list(block, added, removed).items()
    ]
    line = f"successors: {', '.join(items)}".rstrip()
    if lines:
        changes = [TextEdit(function.line_span(lines[0]), line)]
        changes += [edits.delete_line(function, start) for start in lines[1:]]
    elif block.instructions[0].line_start != block.line_start:
        changes = [edits.insert_line_before(function, block.instructions[0].line_start, line)]
    else:
        return None
    title = "Make the successors match the branches"
    # Beside a call or an indirect branch, a repeat may be a slip for a block that no operand names.
    is_open = any(each.opcode.is_call or each.opcode.is_indirect_branch for each in block.instructions)
    return Fix("fix-successors", title, tuple(changes), is_safe=not (added or removed or is_open))


def _new_list(block: Block, added: list[Block], removed: list[Block]) -> dict[Block, int | None]:
    """A new block takes the place and probability of one that goes; the others keep their proportions."""
    waiting = list(added)
    weights: dict[Block, int] = {}
    for index, to in enumerate(block.successors):
        if waiting and (to in removed or to in weights):
            to = waiting.pop(0)
        if to not in removed:
            weights[to] = weights.get(to, 0) + ((block.weights[index] or 0) if block.weights else 0)
    total = sum(weights.values())
    if not total:
        return dict.fromkeys([*weights, *waiting])
    if waiting or len(weights) < len(block.successors):
        share = _CERTAIN // (len(weights) + len(waiting))
        rest = _CERTAIN - share * len(waiting)
        weights = {to: round(weight * rest / total) for to, weight in weights.items()}
        weights |= dict.fromkeys(waiting, share)
    return {**weights}


def _lacks_status(block: Block, to: Block) -> bool:
    """Whether `to` expects a status register, such as the condition code, that `block` does not leave."""
    function = block.function
    wanted = [register for register, _ in to.live_ins if not register.is_allocatable]
    if not (wanted and function.tracks_liveness):
        return False
    present = physical_liveness(function).live_out[block.index] | reserved_registers(function).maybe
    return any(not register.bit & present for register in wanted)


def _lacks_value(block: Block, to: Block) -> bool:
    """Whether a new edge opens a path on which a virtual register is killed too soon, or never defined."""
    function = block.function
    blocks, flow = summaries(function), crossings(function)
    needed = {name for name in function.virtuals if flow.is_required(name, to)}
    asked: dict[Block, set[str]] = {}
    pending = [(block, needed.union(blocks[to.index].exposed))]
    while pending:
        current, names = pending.pop()
        names = names - blocks[current.index].live_out - asked.setdefault(current, set())
        if names and (current.index == 0 or names & blocks[current.index].killed):
            return True
        asked[current] |= names
        pending += [(earlier, names) for earlier in current.predecessors if names]
    return False
