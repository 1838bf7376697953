"""A function's builder."""

from collections.abc import Iterable

from mirls_backend.builder.block import BlockBuilder
from mirls_backend.builder.draft import FunctionDraft
from mirls_backend.builder.values import Register


class FunctionBuilder:
    """Made by `ModuleBuilder.function`."""

    def __init__(self, draft: FunctionDraft) -> None:
        self._draft = draft

    def block(self, live_ins: Iterable[str] = ()) -> BlockBuilder:
        """A new last block. The first is the entry."""
        with self._draft.atomically():
            builder = BlockBuilder(self._draft, self._draft.add_block())
            for register in live_ins:
                builder.add_live_in(register)
        return builder

    def register(self, kind: str) -> Register:
        """A virtual register of a type or class, to be defined later: for a PHI's input from a loop, say."""
        return Register(self._draft.add_virtual(kind))

    def stack_slot(self, size: int | None, alignment: int = 1, *, is_spill: bool = False) -> str:
        """A slot's operand, such as `%stack.0`. A size of None is one that is known only at run time."""
        kind = "variable-sized" if size is None else "spill-slot" if is_spill else "default"
        return self._draft.add_slot("%stack", size or 0, kind, 0, alignment)

    def fixed_slot(self, size: int, offset: int, alignment: int = 1) -> str:
        """A slot at a known distance from the incoming stack pointer, such as an argument's."""
        return self._draft.add_slot("%fixed-stack", size, "default", offset, alignment)
