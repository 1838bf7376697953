"""Runs a target's checks on a resolved function."""

from functools import cache, lru_cache

from mirls_backend.checks.kinds import FunctionCheck, InstructionCheck, InstructionRun, named
from mirls_backend.checks.operands.shape import check_shape
from mirls_backend.engine.discovery import members
from mirls_backend.engine.plugins import folder_plugin
from mirls_backend.model import Function, Instruction, Target
from mirls_backend.source.diagnostics import Report
from mirls_backend.tables import Opcode

_Runs = tuple[list[InstructionRun], list[InstructionCheck]]
"""An opcode's form checks, and those that need the function too."""


@cache
def _checks_in(package: str) -> tuple[list[InstructionCheck], list[FunctionCheck]]:
    return members(package, InstructionCheck), members(package, FunctionCheck)


@cache
def _checks_of(package: str) -> tuple[list[InstructionCheck], list[FunctionCheck]]:
    """The common ones, and then those of a target's package."""
    common, own = _checks_in("mirls_backend.checks"), _checks_in(f"{package}.checks")
    return common[0] + own[0], common[1] + own[1]


@cache
def _named_opcodes(package: str) -> frozenset[str]:
    checks = _checks_of(package)[0]
    return frozenset().union(*(check.applies for check in checks if isinstance(check.applies, named)))


@cache
def _candidates(package: str, opcode_name: str) -> list[InstructionCheck]:
    """The empty name stands for every opcode that no check names."""
    checks = _checks_of(package)[0]
    return [check for check in checks if not isinstance(check.applies, named) or opcode_name in check.applies]


class Runner:
    def __init__(self, target: Target) -> None:
        self.target = target
        self._runs: dict[Opcode, _Runs] = {}
        self._function_runs = [
            check.run for check in _checks_of(folder_plugin(target.tables.name).package)[1]
        ]

    def check_instructions(self, function: Function, report: Report) -> None:
        # Every shape is settled first, because a check may look at other instructions.
        for block in function.blocks:
            for instruction in block.instructions:
                if instruction.operation.template.passed_by is not self:
                    self._check_shape(instruction, report)
        for block in function.blocks:
            for instruction in block.instructions:
                pattern = instruction.operation.template
                if pattern.passed_by is not self or pattern.remaining_checks:
                    self._check_content(instruction, report)

    def check_function(self, function: Function, report: Report) -> None:
        """After `check_instructions`."""
        for run in self._function_runs:
            run(function, report)

    def check_instruction(self, instruction: Instruction, report: Report) -> None:
        """The checks that need no more of the function than the registers and slots that it names."""
        self._check_shape(instruction, report)
        self._check_content(instruction, report)

    def _check_shape(self, instruction: Instruction, report: Report) -> None:
        if not instruction.is_broken and not check_shape(instruction, report):
            instruction.is_broken = instruction.block.has_broken_instruction = True

    def _check_content(self, instruction: Instruction, report: Report) -> None:
        if instruction.is_broken:
            return
        operation = instruction.operation
        pattern = operation.template
        if pattern.passed_by is self:
            later_runs = pattern.remaining_checks
        else:
            count, opcode = len(report), instruction.opcode
            form_runs, later_checks = self._runs.get(opcode) or self._choose_runs(opcode)
            for run in form_runs:
                run(instruction, report)
                if instruction.is_broken:
                    return
            later_runs = []
            for run, _, _, suspects in later_checks:
                if suspects is None or suspects(operation):
                    later_runs.append(run)
            if len(report) == count:
                pattern.passed_by, pattern.remaining_checks = self, later_runs
        if not instruction.has_broken_register:
            for run in later_runs:
                run(instruction, report)
                if instruction.is_broken:
                    return

    def _choose_runs(self, opcode: Opcode) -> _Runs:
        target = self.target
        runs: _Runs = [], []
        name = opcode.name if opcode.name in _named_opcodes(folder_plugin(target.tables.name).package) else ""
        for check in _candidates(folder_plugin(target.tables.name).package, name):
            if not check.applies(opcode, target):
                continue
            if check.needs_function:
                runs[1].append(check)
            else:
                runs[0].append(check.run)
        self._runs[opcode] = runs
        return runs


@lru_cache(maxsize=512)
def runner_for(target: Target) -> Runner:
    return Runner(target)
