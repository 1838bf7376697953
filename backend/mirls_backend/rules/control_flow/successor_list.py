"""Rewrites a `successors:` list."""

from mirls_backend import edits
from mirls_backend.analyses.dominators import dominators, reached_avoiding
from mirls_backend.diagnostics import Fix, TextEdit
from mirls_backend.model import Block, BlockOperand, Site
from mirls_backend.rules.control_flow.phis import phis_expect, phis_reject

_CERTAIN = 0x80000000
"""The probability 1."""


def list_fix(block: Block, added: list[Block], removed: list[Block]) -> Fix | None:
    """Repeats go too. None if the new list would bring errors of its own, or has no line to itself."""
    if any(phis_reject(to, block) or _bypasses_definition(block, to) for to in added):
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
    return Fix("fix-successors", title, tuple(changes), is_safe=not (added or removed))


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


def _bypasses_definition(block: Block, to: Block) -> bool:
    """Whether a new edge opens a path to a use of a virtual register that misses its definition."""
    function, tree = block.function, dominators(block.function)
    bypassed = tree.immediate.get(to)
    while bypassed and not tree.dominates(bypassed, block):
        defined = {
            function.virtuals[operand.text]
            for instruction in bypassed.instructions
            for _, operand in instruction.form.virtuals
            if operand.is_def
        }
        users = {_reading_block(use) for v in defined if len(v.definitions) == 1 for use in v.uses}
        if users - {bypassed, None} and users & reached_avoiding(bypassed, [to]):
            return True
        bypassed = tree.immediate.get(bypassed)
    return False


def _reading_block(use: Site) -> Block | None:
    """A PHI reads at the end of a predecessor."""
    user, index = use
    source = user.operands[index + 1] if user.is_phi and index + 1 < len(user.operands) else None
    if isinstance(source, BlockOperand):
        return user.function.blocks_by_number.get(source.number)
    return None if user.is_debug else user.block
