"""Rewrites a `successors:` list."""

from mirls_backend.analyses.physical_liveness import physical_liveness
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.analyses.virtual_liveness import crossings, summaries
from mirls_backend.checks.control_flow.phis import phis_expect, phis_reject
from mirls_backend.model import Block, Function
from mirls_backend.model.changes import SetSuccessors
from mirls_backend.model.findings import Fix

_CERTAIN = 0x80000000
"""The probability 1."""


def list_fix(function: Function, block: Block, added: list[Block], removed: list[Block]) -> Fix | None:
    """Repeats go too. None if the new list would bring errors of its own."""
    if any(
        phis_reject(function, to, block)
        or _lacks_status(function, block, to)
        or _lacks_value(function, block, to)
        for to in added
    ):
        return None
    if any(phis_expect(function, to, block) for to in removed):
        return None
    change = SetSuccessors(block, _new_list(function, block, added, removed))
    title = "Make the successors match the branches"
    # Beside a call or an indirect branch, a repeat may be a slip for a block that no operand names.
    is_open = any(each.opcode.is_call or each.opcode.is_indirect_branch for each in block.instructions)
    return Fix("fix-successors", title, (change,), is_safe=not (added or removed or is_open))


def _new_list(
    function: Function, block: Block, added: list[Block], removed: list[Block]
) -> dict[Block, int | None]:
    """A new block takes the place and probability of one that goes; the others keep their proportions."""
    waiting = list(added)
    weights: dict[Block, int] = {}
    for index, to in enumerate(function.successors[block]):
        if waiting and (to in removed or to in weights):
            to = waiting.pop(0)
        if to not in removed:
            weights[to] = weights.get(to, 0) + ((block.weights[index] or 0) if block.weights else 0)
    total = sum(weights.values())
    if not total:
        return dict.fromkeys([*weights, *waiting])
    if waiting or len(weights) < len(function.successors[block]):
        share = _CERTAIN // (len(weights) + len(waiting))
        rest = _CERTAIN - share * len(waiting)
        weights = {to: round(weight * rest / total) for to, weight in weights.items()}
        weights |= dict.fromkeys(waiting, share)
    return {**weights}


def _lacks_status(function: Function, block: Block, to: Block) -> bool:
    """Whether `to` expects a status register, such as the condition code, that `block` does not leave."""
    wanted = [register for register, _ in to.live_ins if not register.is_allocatable]
    if not (wanted and function.tracks_liveness):
        return False
    present = physical_liveness(function).live_out[block] | reserved_registers(function).maybe
    return any(not register.bit & present for register in wanted)


def _lacks_value(function: Function, block: Block, to: Block) -> bool:
    """Whether a new edge opens a path on which a virtual register is killed too soon, or never defined."""
    blocks, flow = summaries(function), crossings(function)
    needed = {name for name in function.virtuals if flow.is_required(name, to)}
    asked: dict[Block, set[str]] = {}
    pending = [(block, needed.union(blocks[to].exposed))]
    while pending:
        current, names = pending.pop()
        names = names - blocks[current].live_out - asked.setdefault(current, set())
        if names and (function.positions[current] == 0 or names & blocks[current].killed):
            return True
        asked[current] |= names
        pending += [(earlier, names) for earlier in function.predecessors[current] if names]
    return False
