"""Runs a target's checks on a resolved function."""

from functools import cache, lru_cache

from mirls_backend.checks import FunctionCheck, InstructionCheck, InstructionRun, named
from mirls_backend.diagnostics import Report
from mirls_backend.discovery import members
from mirls_backend.model import Function, Instruction
from mirls_backend.rules.operands.shape import check_shape
from mirls_backend.tables import Opcode
from mirls_backend.targets import Facet, Target

_Runs = tuple[list[InstructionRun], list[InstructionRun]]


@cache
def _checks_of(package: str) -> tuple[list[InstructionCheck], list[FunctionCheck]]:
    packages = ("mirls_backend.rules", f"{package}.rules")
    return (
        [check for name in packages for check in members(name, InstructionCheck)],
        [check for name in packages for check in members(name, FunctionCheck)],
    )


@lru_cache(maxsize=8192)
def _candidates(package: str, opcode_name: str) -> list[InstructionCheck]:
    checks = _checks_of(package)[0]
    return [check for check in checks if not isinstance(check.applies, named) or opcode_name in check.applies]


class Runner(Facet):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._runs: dict[Opcode, _Runs] = {}

    def check_function(self, function: Function, report: Report) -> None:
        # llc verifies whatever it loads, even with `failsVerification`, unless selection has given up on it.
        if function.failed_selection:
            return
        # Every shape is settled first, because a check may look at other instructions.
        for block in function.blocks:
            for instruction in block.instructions:
                if instruction.form.passed_by is not self:
                    self._check_shape(instruction, report)
        check_content = self._check_content
        for block in function.blocks:
            for instruction in block.instructions:
                check_content(instruction, report)
        for check in _checks_of(self.target.package)[1]:
            check.run(function, report)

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
        form = instruction.form
        form_runs, function_runs = self._runs.get(form.opcode) or self._choose_runs(form.opcode)
        if form.passed_by is not self:
            count = len(report)
            for run in form_runs:
                run(instruction, report)
                if instruction.is_broken:
                    return
            form.passed_by = self if len(report) == count else None
        if not instruction.has_broken_register:
            for run in function_runs:
                run(instruction, report)
                if instruction.is_broken:
                    return

    def _choose_runs(self, opcode: Opcode) -> _Runs:
        target = self.target
        checks = [
            check for check in _candidates(target.package, opcode.name) if check.applies(opcode, target)
        ]
        runs = self._runs[opcode] = (
            [check.run for check in checks if not check.needs_function],
            [check.run for check in checks if check.needs_function],
        )
        return runs
