"""A way through the blocks from one place to another, for a finding to show."""

from collections import deque
from collections.abc import Callable

from mirls_backend.model import Block, Function, Instruction
from mirls_backend.model.findings import Related

MOST_PATHS = 100
"""A search walks the function, so a rule reports no more findings than this in one."""
_MOST_SHOWN = 8


def path_between(
    function: Function, start: Instruction | Block, end: Instruction, may_enter: Callable[[Block], object]
) -> list[Block]:
    """The blocks of a shortest path, from that of `start` to that of `end`; empty if there is none."""
    first = start if isinstance(start, Block) else start.block
    if first is end.block and (isinstance(start, Block) or start.index < end.index):
        return [first]
    came_from: dict[Block, Block] = {}
    pending = deque([first])
    while pending and end.block not in came_from:
        block = pending.popleft()
        for successor in function.successors[block]:
            if successor not in came_from and may_enter(successor):
                came_from[successor] = block
                pending.append(successor)
    if end.block not in came_from:
        return []
    path = [end.block, came_from[end.block]]
    while path[-1] is not first:
        path.append(came_from[path[-1]])
    return path[::-1]


def along(path: list[Block]) -> str:
    """To end a message with; empty within one block."""
    if len(path) < 2:
        return ""
    names = [f"`{block}`" for block in path]
    if len(names) > _MOST_SHOWN:
        names[_MOST_SHOWN // 2 : -_MOST_SHOWN // 2] = ["…"]
    return f", on the path {' → '.join(names)}"


def stops_on(path: list[Block]) -> list[Related]:
    return [Related(block, "the path goes through here") for block in path[1:-1][-_MOST_SHOWN:]]
