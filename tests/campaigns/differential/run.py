"""Makes the dumps and mistakes, and asks both judges."""

from collections.abc import Iterator
from itertools import count, cycle
from random import Random
from typing import NamedTuple

from mirls_backend.engine import Engine, Options
from tests.campaigns.differential.dumps import MACHINES, Dump, complaint, make_dump
from tests.campaigns.differential.mistakes import Mistake, make_mistake, with_mistake

_MOST_FAILED_DUMPS = 40


class Trial(NamedTuple):
    dump: Dump
    mistake: Mistake | None
    """None for the dump as llc wrote it, where even a warning is wrong."""
    text: str
    llc: str | None
    mirls: str | None
    has_crashed: bool

    @property
    def agrees(self) -> bool:
        return (self.llc is None) == (self.mirls is None) and not self.has_crashed


def _trial(engine: Engine, llc: str, dump: Dump, mistake: Mistake | None) -> Trial:
    text = with_mistake(dump.text, mistake) if mistake else dump.text
    analysis = engine.analyze(text)
    counted = ("error",) if mistake else ("error", "warning")
    found = [diagnostic for diagnostic in analysis.diagnostics if diagnostic.rule.severity in counted]
    first = (
        f"line {analysis.position(found[0].span.start)[0] + 1}: {found[0].rule}: {found[0].message}"
        if found
        else None
    )
    has_crashed = any(diagnostic.rule.name == "internal-error" for diagnostic in found)
    return Trial(
        dump, mistake, text, complaint(llc, dump.machine, text) if mistake else None, first, has_crashed
    )


def trials(
    seed: int, mistakes: int, per_dump: int, llvm: int, clang: str, targets: list[str]
) -> Iterator[Trial]:
    """Goes round the machines, so that each gets its share."""
    engine, llc = Engine(Options(llvm_version=llvm)), f"llc-{llvm}"
    machines = [machine for machine in MACHINES if machine.name in targets or not targets]
    numbers = count()
    for machine in cycle(machines):
        for _ in range(_MOST_FAILED_DUMPS):
            random = Random(f"{seed}/{next(numbers)}")
            if dump := make_dump(clang, llc, machine, random):
                break
        else:
            raise RuntimeError(f"{llc} reads back nothing that it writes for {machine.triple}")
        yield _trial(engine, llc, dump, None)
        for _ in range(min(per_dump, mistakes)):
            yield _trial(engine, llc, dump, make_mistake(dump.text, random))
        mistakes -= per_dump
        if mistakes <= 0:
            return
