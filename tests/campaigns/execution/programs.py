"""The programs that actions are applied to."""

import re
from random import Random
from typing import NamedTuple

from tests.campaigns.c_programs import program
from tests.campaigns.execution.scaffold import function_text
from tests.campaigns.execution.shapes import Shapes
from tests.campaigns.execution.toolchain import (
    ALLOCATED,
    EXPANDED,
    LAID_OUT,
    SSA,
    TWO_ADDRESS,
    Stage,
    Toolchain,
)

STAGES = (ALLOCATED, SSA, LAID_OUT, TWO_ADDRESS, EXPANDED)


class Program(NamedTuple):
    cpu: str
    stage: Stage
    valid: str
    """MIR whose results are the right ones."""
    given: str
    """The same, with mistakes and needlessly long forms put in."""
    rounds: int
    """How many actions each function takes, repairs aside."""


def compiled_program(random: Random, stage: Stage, toolchain: Toolchain) -> Program:
    cpu = random.choice(("z10", "zEC12", "z13", "z15", "z15"))
    flags = [flag for flag in ("-g", "-fstack-protector-strong") if random.random() < 0.3]
    valid = toolchain.compile(program(random.getrandbits(32), count=5, statements=8), cpu, stage, *flags)
    return Program(cpu, stage, valid, _disturbed(valid, random), rounds=16)


def shaped_program(random: Random, stage: Stage, toolchain: Toolchain) -> Program:
    """Shapes are written for SSA form and for allocated registers, and llc takes them to the other stages."""
    is_virtual, shapes = stage in (SSA, TWO_ADDRESS), Shapes(random)
    chosen = [shapes.any() for _ in range(150)]
    named = [(f"f{n}", shape) for n, shape in enumerate(chosen) if not (is_virtual and shape.is_physical)]
    valid, given = (
        "".join(
            function_text(name, shape, is_virtual=is_virtual, with_mistake=wrong) for name, shape in named
        )
        for wrong in (False, True)
    )
    if stage not in (SSA, ALLOCATED):
        valid = given = toolchain.advance(valid, "z15", SSA if is_virtual else ALLOCATED, stage)
    return Program("z15", stage, valid, given, rounds=1)


def _disturbed(mir: str, random: Random) -> str:
    """Respells some instructions, either wrongly or at more length than they need."""
    changes = (
        (r"\b(L|ST|A|C|N|O|X|LH|STH|STC|LA)( (?:[^,\n]*, )?(?:killed |renamable )*[$%]\w+, \d+, )", r"\1Y\2"),
        (r"\b(L|ST|A|C|N|O|X|LH|STH|STC)Y( (?:[^,\n]*, )?(?:killed |renamable )*[$%]\w+, \d{4}, )", r"\1\2"),
        (r"= LGFI ", "= LGHI "),
        (r"= LGHI ", "= LGFI "),
        (r"= IILF (\d{6,9})\b", r"= LHI \1"),
    )
    for pattern, replacement in changes:
        mir = re.sub(pattern, lambda m, to=replacement: m.expand(to) if random.random() < 0.3 else m[0], mir)
    return mir
