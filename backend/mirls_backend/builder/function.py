"""A function's builder."""

from collections.abc import Callable, Iterable

from mirls_backend.builder.block import BlockBuilder
from mirls_backend.builder.draft import Draft
from mirls_backend.builder.values import BuildError, Register
from mirls_backend.model import Function, StackObject


class FunctionBuilder:
    """Made by `ModuleBuilder.function`."""

    def __init__(self, function: Function, refresh_ir: Callable[[], None]) -> None:
        self._draft = Draft(function)
        self._refresh_ir = refresh_ir

    def block(self, live_ins: Iterable[str] = ()) -> BlockBuilder:
        """A new last block. The first is the entry."""
        function = self._draft.function
        block = function.add_block(len(function.blocks))
        with self._draft.atomically():
            self._draft.on_failure(lambda: function.blocks_by_number.pop(function.blocks.pop().number))
            builder = BlockBuilder(self._draft, block, self._refresh_ir)
            for register in live_ins:
                builder.add_live_in(register)
        return builder

    def register(self, kind: str) -> Register:
        """A virtual register of a type or class, to be defined later: for a PHI's input from a loop, say."""
        return Register(self._draft.add_virtual(kind))

    def stack_slot(self, size: int | None, alignment: int = 1, *, is_spill: bool = False) -> str:
        """A slot's operand, such as `%stack.0`. A size of None is one that is known only at run time."""
        kind = "variable-sized" if size is None else "spill-slot" if is_spill else "default"
        return self._add_slot("%stack", size or 0, alignment, kind).slot

    def fixed_slot(self, size: int, offset: int, alignment: int = 1) -> str:
        """A slot at a known distance from the incoming stack pointer, such as an argument's."""
        slot = self._add_slot("%fixed-stack", size, alignment, "default")
        slot.offset = offset
        return slot.slot

    def _add_slot(self, prefix: str, size: int, alignment: int, kind: str) -> StackObject:
        if not 0 <= size < 2**64:
            raise BuildError(f"a slot cannot have {size} bytes")
        if not 0 < alignment < 2**32 or alignment.bit_count() != 1:
            raise BuildError(f"an alignment must be a power of two, not {alignment}")
        objects = self._draft.function.frame.objects
        name = f"{prefix}.{sum(slot.startswith(prefix) for slot in objects)}"
        slot = objects[name] = StackObject(name, size, kind)
        slot.alignment = alignment
        return slot
