"""A target's checks, sorted by phase and by the opcodes that they name."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from mirls_backend.checks.kinds import Applies, FunctionCheck, InstructionCheck, OperationCheck, named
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
        self.phases = [[*checks] for _, checks in groupby(sorted(of_functions, key=_PHASE), _PHASE)]
        tests = [check.applies for check in of_operations] + [check.applies for check in of_instructions]
        self._named = frozenset[str]().union(*(test for test in tests if isinstance(test, named)))
        self._by_name: dict[str, tuple[list[OperationCheck], list[InstructionCheck]]] = {}
        """The empty name stands for every opcode that no check names."""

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
