"""A block's builder: every generic helper, with those for addresses and memory here."""

from mirls_backend.builder.values import BuildError, Register, Result
from mirls_backend.builder.vectors import VectorHelpers
from mirls_grammar.ir.words import quoted


class BlockBuilder(VectorHelpers):
    """Made by `FunctionBuilder.block`. Every call appends to the block; the block is itself an operand."""

    def _address(self, opcode: str, result: Result, operand: str) -> Register:
        # llc's verifier would let any type pass here, and fail when it selects.
        if not self._type(result).is_pointer:
            raise BuildError(
                f"operand 0 of `{opcode}` must be a pointer, not `{self._type(result)}`", None, 0
            )
        return self.value(opcode, operand, result=result)

    def frame_index(self, result: Result, slot: str) -> Register:
        """`slot` is what `FunctionBuilder.stack_slot` gave."""
        if not slot.startswith(("%stack.", "%fixed-stack.")):
            raise BuildError(f"operand 1 of `G_FRAME_INDEX` must be a stack slot, not `{slot}`", None, 1)
        return self._address("G_FRAME_INDEX", result, slot)

    def global_value(self, result: Result, symbol: str) -> Register:
        """`symbol` is what `ModuleBuilder.declare` gave, or `@name` from the module's own IR."""
        if not symbol.startswith("@"):
            raise BuildError(f"operand 1 of `G_GLOBAL_VALUE` must be a global, not `{symbol}`", None, 1)
        return self._address("G_GLOBAL_VALUE", result, symbol)

    def block_address(self, result: Result, block: "BlockBuilder") -> Register:
        """The address of a block other than the first, for an indirect branch."""
        destination = self._own(block)
        if destination.number == 0:
            raise BuildError("operand 1 of `G_BLOCK_ADDR` cannot be the entry block", None, 1)
        with self._draft.atomically():
            self._draft.take_address(destination)
            operand = f"blockaddress(@{quoted(self._draft.name)}, %ir-block.{destination.ir_label})"
            return self._address("G_BLOCK_ADDR", result, operand)

    def dynamic_allocation(self, result: Result, size: Register, alignment: int = 1) -> Register:
        """`size` bytes of stack. Give the function a `stack_slot(None)` too, as a compiler would."""
        if alignment < 1 or alignment.bit_count() != 1:
            raise BuildError("operand 2 of `G_DYN_STACKALLOC` must be a power of two", None, 2)
        return self.value("G_DYN_STACKALLOC", size, alignment, result=result)

    def ptr_add(self, result: Result, pointer: Register, offset: Register) -> Register:
        return self.value("G_PTR_ADD", pointer, offset, result=result)

    def materialize_ptr_add(self, pointer: Register, offset: int) -> Register:
        """`pointer` plus a constant; for 0, the pointer itself, and no instruction."""
        type = self._type(pointer, 1)
        if offset == 0 and type.address_space is not None:
            return pointer
        bits = self._draft.target.tables.index_bits(type.address_space or 0)
        index_type = type._replace(element_bits=bits, address_space=None)
        with self._draft.atomically():
            return self.ptr_add(str(type), pointer, self.constant(str(index_type), offset))

    def ptr_mask(self, result: Result, pointer: Register, mask: Register) -> Register:
        return self.value("G_PTRMASK", pointer, mask, result=result)

    def mask_low_ptr_bits(self, result: Result, pointer: Register, bits: int) -> Register:
        """Clears the low `bits` of an address."""
        type = self._type(result)
        if not 0 <= bits < type.element_bits:
            raise BuildError(f"operand 2: a `{type.element}` has no {bits} low bits to clear", None, 2)
        with self._draft.atomically():
            mask = self.constant(str(type._replace(address_space=None)), -(2**bits))
            return self.ptr_mask(result, pointer, mask)

    def _access(self, direction: str, accessed: Result, address: Register) -> str:
        space = self._type(address, 1).address_space
        return f"({direction} ({self._type(accessed)}){f', addrspace {space}' if space else ''})"

    def load(self, result: Result, address: Register, memory: str | None = None) -> Register:
        """`memory` is the memory operand; without one, the access is plain and as large as the result."""
        return self.value(
            "G_LOAD", address, result=result, memory=memory or self._access("load", result, address)
        )

    def sext_load(self, result: Result, address: Register, loaded: str) -> Register:
        """`loaded` is the narrower type that is in memory."""
        return self.value("G_SEXTLOAD", address, result=result, memory=self._access("load", loaded, address))

    def zext_load(self, result: Result, address: Register, loaded: str) -> Register:
        return self.value("G_ZEXTLOAD", address, result=result, memory=self._access("load", loaded, address))

    def store(self, value: Register, address: Register, memory: str | None = None) -> None:
        self.emit("G_STORE", value, address, memory=memory or self._access("store", value, address))
