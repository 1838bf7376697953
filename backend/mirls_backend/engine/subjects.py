"""Which blocks and virtual registers must be checked again after an edit."""

from collections.abc import Iterator

from mirls_backend.checks.kinds import Subjects
from mirls_backend.engine.runner import Verdict
from mirls_backend.model import Block
from mirls_backend.model.place import owner_of
from mirls_backend.readers.body.virtuals import virtuals_in
from mirls_backend.readers.function import ReadFunction


def subjects_of(read: ReadFunction, earlier: Verdict | None) -> Subjects:
    """What has changed, what names a register that has, and whatever had not simply passed."""
    function, changes = read.function, read.changes
    if changes is None or earlier is None:
        return Subjects(function.instructions(), function.blocks, function.virtuals.values())
    troubled = set(_troubled_blocks(earlier)) & function.positions.keys()
    names = set(changes.virtuals).union(*map(virtuals_in, troubled))
    blocks = troubled.union(changes.blocks)
    instructions = {each for each in earlier.far_reaching if each.block in function.positions}
    instructions.update(each for block in blocks for each in block.instructions)
    for virtual in changes.virtuals.values():
        instructions.update(instruction for instruction, _ in virtual.definitions + virtual.uses)
    return Subjects(instructions, blocks, [function.virtuals[name] for name in names])


def _troubled_blocks(verdict: Verdict) -> Iterator[Block]:
    broken = verdict.function.broken
    yield from (*broken.blocks, *broken.labels, *broken.successors, *broken.live_ins)
    for finding in verdict.findings:
        for owner in map(owner_of, (finding.place, *(each.place for each in finding.related))):
            if owner:
                yield owner if isinstance(owner, Block) else owner.block
