"""Seeded edits of code in which most lines look alike."""

import re
from random import Random

import pytest

from mirls_backend.compare.sequences import align
from tests.backend.compare.support import diff, shown
from tests.campaigns.comparison import renumbered
from tests.support import source


def program(random, length):
    lines = ["%0:gr64bit = COPY $r2d"]
    for number in range(1, length):
        first, second = (random.randrange(max(number - 6, 0), number) for _ in range(2))
        operation = random.choice([f"COPY %{first}", f"AGRK %{first}, %{second}, implicit-def $cc", "LGHI 0"])
        lines.append(f"%{number}:gr64bit = {operation}")
    return [*lines, "Return " + ", ".join(f"implicit %{number}" for number in range(0, length, 3))]


def after_renumbering(old, new, random):
    return shown(source("\n".join(old)), renumbered(source("\n".join(new)), random))


@pytest.mark.parametrize("seed", range(30))
def test_an_inserted_instruction_is_one_line(seed):
    random = Random(seed)
    old = program(random, 30)
    place = random.randrange(1, 30)
    new = [*old[:place], re.sub(r"^%\d+", "%99", old[place]), *old[place:]]
    assert [line[0] for line in after_renumbering(old, new, random)] == ["+"]
    assert [line[0] for line in after_renumbering(new, old, random)] == ["-"]


@pytest.mark.parametrize("seed", range(30))
def test_a_changed_use_is_one_pair(seed):
    random = Random(seed)
    old = program(random, 30)
    place = random.choice([index for index, line in enumerate(old) if "AGRK" in line and "K %0," not in line])
    new = [*old[:place], re.sub(r"AGRK %\d+", "AGRK %0", old[place]), *old[place + 1 :]]
    removed, _ = after_renumbering(old, new, random)
    assert removed == f"-{old[place]}"


@pytest.mark.parametrize("seed", range(10))
def test_scattered_edits_stay_apart(seed):
    random = Random(seed)
    old = program(random, 200)
    new = [*old]
    for place in range(190, 0, -20):
        new.insert(place, f"%{1000 + place}:gr64bit = COPY %{place - 1}")
    assert [line[0] for line in after_renumbering(old, new, random)] == ["+"] * 10


def test_replaced_uses_are_shown_though_they_outnumber_the_definition():
    uses = [f"$r{number}d = COPY %X" for number in range(2, 6)]
    old = ["%0:gr64bit = LGHI 1", "%1:gr64bit = COPY %0", *(use.replace("X", "1") for use in uses)]
    new = ["%7:gr64bit = LGHI 1", *(use.replace("X", "7") for use in uses)]
    assert diff("\n".join(old), "\n".join(new)) == [*(f"-{e}" for e in old[1:]), *(f"+{e}" for e in new[1:])]


def test_an_inserted_block():
    old = "bb.0:\n  J %bb.1\nbb.1:\n  J %bb.2\nbb.2:\n  Return"
    new = "bb.0:\n  J %bb.2\nbb.1:\n  Trap\nbb.2:\n  J %bb.3\nbb.3:\n  Return"
    assert diff(old, new) == ["+bb.1:", "+Trap"]


def longest_common(old, new):
    lengths = [0] * (len(new) + 1)
    for item in old:
        before = [*lengths]
        for index, other in enumerate(new):
            lengths[index + 1] = (
                before[index] + 1 if item == other else max(before[index + 1], lengths[index])
            )
    return lengths[-1]


@pytest.mark.parametrize("length", [3, 20, 400])
def test_alignments_are_valid_and_the_best_for_few_edits(length):
    random = Random(length)
    for _ in range(600 // length + 5):
        kinds = random.choice([2, 5, length])
        old, new = ([random.randrange(kinds) for _ in range(random.randrange(length))] for _ in range(2))
        pairs = align(old, new)
        assert all(old[left] == new[right] for left, right in pairs)
        assert all([*side] == sorted(set(side)) for side in zip(*pairs, strict=True))
        assert length > 20 or len(pairs) == longest_common(old, new)
