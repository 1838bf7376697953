"""The programs that actions are applied to."""

from collections.abc import Collection
from random import Random
from typing import NamedTuple

from tests.campaigns.c_programs import program
from tests.campaigns.execution.machine import SSA, TWO_ADDRESS, Stage
from tests.campaigns.execution.targets import modules_of
from tests.campaigns.execution.toolchain import Toolchain

GENERAL = "general"
"""The name of the C that is written for no target, among those of a target's modules."""


class Program(NamedTuple):
    cpu: str
    stage: Stage
    valid: str
    """MIR whose results are the right ones."""
    given: str
    """The same, with mistakes and needlessly long forms put in."""
    rounds: int
    """How many actions each function takes, repairs aside."""


class Programs:
    def __init__(self, toolchain: Toolchain, only: Collection[str] = ()) -> None:
        """`only` names the modules to draw on. By default those are all of the target's, and `GENERAL`."""
        self._toolchain, self._machine = toolchain, toolchain.machine
        modules = [
            each for name, each in modules_of(self._machine.target).items() if not only or name in only
        ]
        self._sources = [_general_source] * (not only or GENERAL in only)
        self._sources += [source for module in modules for source in getattr(module, "SOURCES", ())]
        self._shapes = [shape for module in modules for shape in getattr(module, "SHAPES", ())]
        self._disturbances = [each for module in modules for each in getattr(module, "DISTURBANCES", ())]
        self.kinds = ["shaped"] * bool(self._shapes) + ["compiled"] * bool(self._sources)

    def compiled(self, random: Random, stage: Stage) -> Program:
        cpu = random.choice(self._machine.cpus)
        flags = [flag for flag in ("-g", "-fstack-protector-strong") if random.random() < 0.3]
        valid = self._toolchain.compile(random.choice(self._sources)(random), cpu, stage, *flags)
        given = self._machine.disturb(valid, random)
        for disturb in self._disturbances:
            given = disturb(given, random)
        return Program(cpu, stage, valid, given, rounds=16)

    def shaped(self, random: Random, stage: Stage) -> Program:
        """Shapes are written for SSA form and for allocated registers. llc takes them to the other stages."""
        machine, is_virtual = self._machine, stage in (SSA, TWO_ADDRESS)
        cpu, written_for = machine.cpus[-1], SSA if is_virtual else machine.allocated
        chosen = [random.choice(self._shapes)(random) for _ in range(150)]
        usable = [shape for shape in chosen if not (shape.is_physical if is_virtual else shape.is_virtual)]
        named = [(f"f{n}", shape) for n, shape in enumerate(usable)]
        if not named:
            return self.shaped(random, machine.allocated if is_virtual else SSA)
        valid, given = (
            "".join(
                machine.scaffold.function(name, shape, is_virtual=is_virtual, with_mistake=wrong)
                for name, shape in named
            )
            for wrong in (False, True)
        )
        if stage != written_for:
            valid = given = self._toolchain.advance(valid, cpu, written_for, stage)
        return Program(cpu, stage, valid, given, rounds=1)


def _general_source(random: Random) -> str:
    return program(random.getrandbits(32), count=5, statements=8)
