"""Block order, reachability and dominance. Nothing here recurses, so depth is no limit."""

from collections.abc import Sequence

from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_grammar.named_tuple import NamedTuple


class DepthFirst(NamedTuple):
    preorder: list[Block]
    postorder: list[Block]
    parents: dict[Block, Block]


@analysis
def depth_first(function: Function) -> DepthFirst:
    """A walk from the entry that takes successors in their listed order."""
    walk = DepthFirst([*function.blocks[:1]], [], {})
    seen = set(walk.preorder)
    stack = [(block, iter(function.successors[block])) for block in walk.preorder]
    while stack:
        block, successors = stack[-1]
        for successor in successors:
            if successor not in seen:
                seen.add(successor)
                walk.preorder.append(successor)
                walk.parents[successor] = block
                stack.append((successor, iter(function.successors[successor])))
                break
        else:
            walk.postorder.append(stack.pop()[0])
    return walk


@analysis
def reverse_post_order(function: Function) -> list[Block]:
    """The reachable blocks, each before its successors unless a cycle prevents that."""
    return depth_first(function).postorder[::-1]


@analysis
def reachable(function: Function) -> frozenset[Block]:
    return frozenset(depth_first(function).preorder)


def reached_avoiding(
    function: Function, avoided: Block, starts: Sequence[Block], *, backwards: bool = False
) -> frozenset[Block]:
    """The blocks on the paths from `starts`, each of which stops short of `avoided`."""
    seen, work = {avoided}, list(starts)
    while work:
        block = work.pop()
        if block not in seen:
            seen.add(block)
            work += function.predecessors[block] if backwards else function.successors[block]
    return frozenset(seen - {avoided})


class Dominators:
    __slots__ = ("_extents", "immediate")

    def __init__(self, function: Function, walk: DepthFirst) -> None:
        self.immediate = _immediate_dominators(function, walk)
        """For each reachable block but the entry."""
        sizes = dict.fromkeys(walk.preorder, 1)
        for block in walk.preorder[:0:-1]:
            sizes[self.immediate[block]] += sizes[block]
        # Each subtree gets a run of numbers, so a query is two comparisons.
        self._extents = {entry: (0, sizes[entry]) for entry in walk.preorder[:1]}
        next_free = dict.fromkeys(walk.preorder[:1], 1)
        for block in walk.preorder[1:]:
            start = next_free[self.immediate[block]]
            next_free[self.immediate[block]] += sizes[block]
            next_free[block] = start + 1
            self._extents[block] = (start, start + sizes[block])

    def dominates(self, first: Block, second: Block) -> bool:
        """Whether every path from the entry to `second` has `first` on it: true if there is no path."""
        inner = self._extents.get(second)
        if inner is None:
            return True
        outer = self._extents.get(first)
        return outer is not None and outer[0] <= inner[0] < outer[1]

    def instruction_dominates(self, first: Instruction, second: Instruction) -> bool:
        if first.block is second.block:
            return first.index <= second.index
        return self.dominates(first.block, second.block)


@analysis
def dominators(function: Function) -> Dominators:
    return Dominators(function, depth_first(function))


def _immediate_dominators(function: Function, walk: DepthFirst) -> dict[Block, Block]:
    """Lengauer and Tarjan's algorithm with path compression, on preorder numbers."""
    blocks = walk.preorder
    numbers = {block: number for number, block in enumerate(blocks)}
    semi, best = list(range(len(blocks))), list(range(len(blocks)))
    ancestor, immediate = [-1] * len(blocks), [0] * len(blocks)
    waiting: list[list[int]] = [[] for _ in blocks]

    def lowest(start: int) -> int:
        """The vertex with the least semidominator on the linked path above `start`."""
        path, vertex = [], start
        while ancestor[vertex] >= 0 and ancestor[ancestor[vertex]] >= 0:
            path.append(vertex)
            vertex = ancestor[vertex]
        for vertex in reversed(path):
            above = ancestor[vertex]
            if semi[best[above]] < semi[best[vertex]]:
                best[vertex] = best[above]
            ancestor[vertex] = ancestor[above]
        return best[start]

    for vertex in range(len(blocks) - 1, 0, -1):
        for predecessor in function.predecessors[blocks[vertex]]:
            if predecessor in numbers:
                semi[vertex] = min(semi[vertex], semi[lowest(numbers[predecessor])])
        waiting[semi[vertex]].append(vertex)
        parent = ancestor[vertex] = numbers[walk.parents[blocks[vertex]]]
        while waiting[parent]:
            waiter = waiting[parent].pop()
            rival = lowest(waiter)
            immediate[waiter] = rival if semi[rival] < semi[waiter] else parent
    for vertex in range(1, len(blocks)):
        if immediate[vertex] != semi[vertex]:
            immediate[vertex] = immediate[immediate[vertex]]
    return {blocks[vertex]: blocks[immediate[vertex]] for vertex in range(1, len(blocks))}
