"""Runs a target's checks on a function, a phase at a time."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter

from mirls_backend.checks.kinds import InstructionCheck, OperationCheck, Phase, Subjects
from mirls_backend.engine.check_index import CheckIndex, index_for
from mirls_backend.model import Function, Instruction, Target, Template
from mirls_backend.model.findings import Finding, Report
from mirls_backend.tables import Opcode
from mirls_grammar.named_tuple import NamedTuple

_MOST_TEMPLATES = 50_000


class Verdict(NamedTuple):
    function: Function
    """With the damage of every phase."""
    findings: list[Finding]
    far_reaching: set[Instruction]
    """Those of which a check has read other blocks."""


class Runner:
    def __init__(self, target: Target, checks: CheckIndex) -> None:
        self._target = target
        self._checks = checks
        self._by_opcode: dict[Opcode, tuple[list[OperationCheck], list[InstructionCheck]]] = {}
        self._passed: dict[Template, Sequence[InstructionCheck]] = {}
        """Those in which the operation checks found nothing, each with the checks that remain."""

    def check(
        self, function: Function, subjects: Subjects, read: Sequence[Finding], pause: Callable[[], None]
    ) -> Verdict:
        """`read` is what its reader found."""
        findings = [*read]
        report = Report(findings)
        function, far_reaching = self._check_instructions(function, subjects.instructions, report, findings)
        if len(subjects.blocks) < len(function.blocks):
            subjects = subjects._replace(blocks={*subjects.blocks, *function.broken.blocks})
        for checks in self._checks.phases(function):
            pause()
            for check in checks:
                if check.subjects:
                    check.run(function, getattr(subjects, check.subjects), report)
                else:
                    check.run(function, report)
            if report or report.damages:
                function = _conclude(function, report, findings)
        return Verdict(function, findings, far_reaching)

    def check_instructions(self, function: Function, instructions: Iterable[Instruction]) -> Verdict:
        """The phases up to `TYPES`."""
        findings: list[Finding] = []
        function, far_reaching = self._check_instructions(function, instructions, Report(), findings)
        return Verdict(function, findings, far_reaching)

    def _check_instructions(
        self, function: Function, instructions: Iterable[Instruction], report: Report, findings: list[Finding]
    ) -> tuple[Function, set[Instruction]]:
        far_reaching: set[Instruction] = set()
        passed, broken = self._passed, function.broken.instructions
        if len(passed) > _MOST_TEMPLATES:
            passed.clear()
        pending = []
        for instruction in (each for each in instructions if each not in broken) if broken else instructions:
            checks = passed.get(instruction.operation.template)
            if checks is None:
                checks = self._check_operation(instruction, report, findings)
            if checks:
                pending.append((instruction, checks))
        function = _conclude(function, report, findings)
        has_broken_virtuals = bool(function.broken.virtuals)
        for instruction, checks in pending:
            if not (has_broken_virtuals and function.names_broken_virtual(instruction)):
                for check in checks:
                    check.run(function, instruction, report)
                    if check.reads_other_blocks:
                        far_reaching.add(instruction)
        return _conclude(function, report, findings), far_reaching

    def _check_operation(
        self, instruction: Instruction, report: Report, findings: list[Finding]
    ) -> Sequence[InstructionCheck]:
        """Gives the checks that remain. No other instruction matters, so it takes these phases alone."""
        operation, target, damage_count = instruction.operation, self._target, len(report.damages)
        own_checks, later_checks = self._by_opcode.get(operation.opcode) or self._choose(operation.opcode)
        has_passed, current = True, Phase.SHAPE
        for check in own_checks:
            if report and check.phase is not current:
                has_passed = False
                _move(report, findings)
                if len(report.damages) > damage_count:
                    return ()
            current = check.phase
            check.run(target, instruction, report)
        if report:
            has_passed = False
            _move(report, findings)
        if len(report.damages) > damage_count:
            return ()
        remaining = [check for check in later_checks if check.suspects is None or check.suspects(operation)]
        if has_passed:
            self._passed[operation.template] = remaining
        return remaining

    def _choose(self, opcode: Opcode) -> tuple[list[OperationCheck], list[InstructionCheck]]:
        own, later = self._checks.candidates(opcode)
        target = self._target
        chosen = self._by_opcode[opcode] = (
            [check for check in own if check.applies(opcode, target)],
            [check for check in later if check.applies(opcode, target)],
        )
        return chosen


def _move(report: Report, findings: list[Finding]) -> None:
    """Ends a phase. The order of two findings at one place must not be that of their checks."""
    findings += sorted(report, key=attrgetter("rule.name", "message"))
    report.clear()


def _conclude(function: Function, report: Report, findings: list[Finding]) -> Function:
    if report:
        _move(report, findings)
    if report.damages:
        function = function.with_damage(report.damages)
        report.damages.clear()
    return function


@lru_cache(maxsize=512)
def runner_for(target: Target) -> Runner:
    return Runner(target, index_for(target.plugin))
