import random

import pytest

from mirls_backend.analyses.dominators import dominators, reachable, reverse_post_order
from tests.support import function_of


def graph(count, edges):
    lists = [[] for _ in range(count)]
    for source, target in edges:
        lists[source].append(f"%bb.{target}")
    blocks = (f"  bb.{number}:\n    successors: {', '.join(listed)}\n" for number, listed in enumerate(lists))
    return function_of("body: |\n" + "".join(blocks))


def reached_without(function, removed):
    seen, work = set(), [function.blocks[0]]
    while work:
        block = work.pop()
        if block is not removed and block not in seen:
            seen.add(block)
            work += function.successors[block]
    return seen


@pytest.mark.parametrize("seed", range(5))
def test_dominance_is_as_defined(seed):
    choose = random.Random(seed).randrange
    for _ in range(60):
        count = choose(1, 14)
        function = graph(count, [(choose(count), choose(count)) for _ in range(choose(2 * count + 3))])
        assert reachable(function) == reached_without(function, None)
        for first in function.blocks:
            avoiding = reached_without(function, first)
            for second in function.blocks:
                assert dominators(function).dominates(first, second) == (second not in avoiding)


def test_a_long_chain():
    function = graph(5000, [(number, number + 1) for number in range(4999)] + [(4999, 1)])
    assert reverse_post_order(function) == function.blocks
    assert dominators(function).dominates(function.blocks[1], function.blocks[-1])


def test_no_blocks():
    assert dominators(graph(0, [])).immediate == {}
