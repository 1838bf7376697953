"""What the campaign needs to know of a target."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from tests.campaigns.execution.scaffold import Scaffold


class Stage(NamedTuple):
    name: str
    side: str
    """Whether the MIR is from "before" or "after" the pass."""
    llvm_pass: str


SSA = Stage("ssa", "after", "finalize-isel")
TWO_ADDRESS = Stage("two-address", "after", "twoaddressinstruction")
ALLOCATED = Stage("allocated", "before", "prologepilog")
LAID_OUT = Stage("laid-out", "after", "prologepilog")
EXPANDED = Stage("expanded", "after", "postrapseudos")
RELAXED = Stage("relaxed", "after", "branch-relaxation")


class Machine(NamedTuple):
    target: str
    triple: str
    cpus: tuple[str, ...]
    """The first is the oldest. Shapes are for the last."""
    cpu_flag: str
    """How clang is told the CPU."""
    emulator: tuple[str, ...]
    """Empty if programs run natively."""
    scaffold: Scaffold
    allocated: Stage = ALLOCATED
    disturb: Callable[[str, Random], str] = lambda mir, _: mir
    """Respells compiled MIR, either wrongly or at more length than it needs, for actions to undo."""
    later_stages: tuple[Stage, ...] = ()
    """An even number, so that each stage still comes with each kind of program."""

    @property
    def stages(self) -> tuple[Stage, ...]:
        return self.allocated, SSA, LAID_OUT, TWO_ADDRESS, EXPANDED, *self.later_stages

    @property
    def linker(self) -> str:
        return f"{self.triple}-gcc"

    @property
    def tools(self) -> tuple[str, ...]:
        return "clang-22", "llc-22", self.linker, *self.emulator[:1]
