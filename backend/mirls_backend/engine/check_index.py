"""A target's checks, sorted by phase and by the opcodes that they name."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from mirls_backend.checks.kinds import Applies, FunctionCheck, Has, InstructionCheck, OperationCheck, named
from mirls_backend.model import Function
from mirls_backend.model.target import Plugin
from mirls_backend.tables import Opcode

_PHASE = attrgetter("phase")


class CheckIndex:
    def __init__(
        self,
        of_operations: Sequence[OperationCheck],
        of_instructions: Sequence[InstructionCheck],
        of_functions: Sequence[FunctionCheck],
    ) -> None:
        self._of_operations = sorted(of_operations, key=_PHASE)
        self._of_instructions = of_instructions
        self._of_functions = sorted(of_functions, key=_PHASE)
        self._phases: dict[tuple[bool, ...], list[list[FunctionCheck]]] = {}
        tests = [check.applies for check in of_operations] + [check.applies for check in of_instructions]
        self._named = frozenset[str]().union(*(test for test in tests if isinstance(test, named)))
        self._by_name: dict[str, tuple[list[OperationCheck], list[InstructionCheck]]] = {}
        """The empty name stands for every opcode that no check names."""

    def phases(self, function: Function) -> list[list[FunctionCheck]]:
        """The checks whose needs it meets."""
        answers = Has.answers(function)
        if answers not in self._phases:
            met = (check for check in self._of_functions if check.needs(Has(*answers)))
            self._phases[answers] = [[*checks] for _, checks in groupby(met, _PHASE)]
        return self._phases[answers]

    def candidates(self, opcode: Opcode) -> tuple[list[OperationCheck], list[InstructionCheck]]:
        name = opcode.name if opcode.name in self._named else ""
        if name not in self._by_name:
            self._by_name[name] = (
                [check for check in self._of_operations if _may_apply(check.applies, name)],
                [check for check in self._of_instructions if _may_apply(check.applies, name)],
            )
        return self._by_name[name]


def _may_apply(test: Applies, opcode_name: str) -> bool:
    return not isinstance(test, named) or opcode_name in test


@lru_cache(maxsize=64)
def index_for(plugin: Plugin) -> CheckIndex:
    return CheckIndex(
        plugin.members("checks", OperationCheck),
        plugin.members("checks", InstructionCheck),
        plugin.members("checks", FunctionCheck),
    )
