"""The one solver that carries facts along edges until they settle."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from mirls_backend.analyses.dominators import reachable, reverse_post_order
from mirls_backend.model import Block, Function, analysis

Fact = TypeVar("Fact")


def solve(
    order: Sequence[Block],
    edges: Mapping[Block, Iterable[Block]],
    initial: Mapping[Block, Fact],
    transfer: Callable[[Block, Fact], Fact],
    join: Callable[[Fact, Fact], Fact],
    early: Mapping[Block, Mapping[Block, Callable[[Fact], Fact]]] | None = None,
) -> dict[Block, Fact]:
    """The fact where the flow enters each block: its start if `edges` are successors, else its end.

    `transfer` gives the fact where the flow leaves, and its last call for a block is with the settled one.
    `order` holds every block that an edge leads to. It takes fewest sweeps if it goes with the flow.
    `early` has, for each edge that leaves from the middle of a block, the transfer as far as there.
    """
    facts, stale = dict(initial), set(order)
    while stale:
        for block in filter(stale.__contains__, order):
            stale.remove(block)
            entering = facts[block]
            leaving, sideways = transfer(block, entering), early.get(block) if early else None
            for other in edges[block]:
                known = facts[other]
                arriving = sideways[other](entering) if sideways and other in sideways else leaving
                if (joined := join(known, arriving)) != known:
                    facts[other] = joined
                    stale.add(other)
    return facts


@analysis
def forward_order(function: Function) -> list[Block]:
    """Of all blocks, those that cannot be reached coming first."""
    reached = reachable(function)
    return [block for block in function.blocks if block not in reached] + reverse_post_order(function)


def solve_backward(
    function: Function,
    initial: Mapping[Block, Fact],
    transfer: Callable[[Block, Fact], Fact],
    join: Callable[[Fact, Fact], Fact],
) -> dict[Block, Fact]:
    return solve(forward_order(function)[::-1], function.predecessors, initial, transfer, join)
