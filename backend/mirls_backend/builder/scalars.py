"""Generic constants, conversions, comparisons and bit fields."""

import struct
from collections.abc import Sequence

from mirls_backend.builder.emitter import Emitter
from mirls_backend.builder.reading import read_virtual
from mirls_backend.builder.values import BuildError, Register, Result, of_type
from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.model import LowLevelType
from mirls_backend.readers.body.floats import FORMATS


class ScalarHelpers(Emitter):
    def _type(self, value: Result, operand: int = 0) -> LowLevelType:
        virtual = read_virtual(self._draft.target, value) if isinstance(value, str) else self._virtual(value)
        type = virtual.type
        if type is None:
            raise BuildError(f"operand {operand}, `{value}`, needs a type such as `s32`", None, operand)
        return type

    def _agree(self, first: LowLevelType, second: LowLevelType) -> bool:
        return GenericTypes.of(self._draft.target).agree(first, second)

    def copy(self, result: Result, source: Register | str) -> Register:
        """`source` may be physical. To copy into a physical register, use `emit`."""
        return self.value("COPY", source, result=result)

    def undef(self, result: Result) -> Register:
        return self.value("G_IMPLICIT_DEF", result=result)

    def splat(self, result: Result, element: Register) -> Register:
        """A vector with `element` in every lane."""
        type = self._type(result)
        if type.is_scalable:
            return self.value("G_SPLAT_VECTOR", element, result=result)
        return self.value("G_BUILD_VECTOR", *[element] * (type.lanes or 1), result=result)

    def constant(self, result: Result, value: int) -> Register:
        """`value` may be signed or unsigned, but must fit. A vector has it in every lane."""
        bits = self._type(result).element_bits
        signed = value - 2**bits if 2**bits > value >= 2 ** (bits - 1) else value
        return self._constant("G_CONSTANT", result, f"i{bits} {signed:d}")

    def float_constant(self, result: Result, value: float) -> Register:
        """`value` is rounded to the result's 16, 32 or 64 bits. A vector has it in every lane."""
        type = self._type(result)
        bits = type.element_bits
        if bits not in (16, 32, 64):
            raise BuildError(f"operand 0 of `G_FCONSTANT` must have 16, 32 or 64 bits, not {bits}", None, 0)
        format = "bfloat" if type.kind == "bf" else {16: "half", 32: "float", 64: "double"}[bits]
        try:
            rounded = FORMATS[format].rounded(float(value))
        except OverflowError:
            raise BuildError(
                f"operand 1 of `G_FCONSTANT`: {value} is too large for a `{format}`", None, 1
            ) from None
        return self._constant("G_FCONSTANT", result, f"{format} 0x{struct.pack('>d', rounded).hex().upper()}")

    def _constant(self, opcode: str, result: Result, literal: str) -> Register:
        type = self._type(result)
        if not type.is_vector:
            return self.value(opcode, literal, result=result)
        with self._draft.atomically():
            return self.splat(result, self.value(opcode, literal, result=of_type(type.element)))

    def anyext(self, result: Result, source: Register) -> Register:
        return self.value("G_ANYEXT", source, result=result)

    def sext(self, result: Result, source: Register) -> Register:
        return self.value("G_SEXT", source, result=result)

    def zext(self, result: Result, source: Register) -> Register:
        return self.value("G_ZEXT", source, result=result)

    def trunc(self, result: Result, source: Register) -> Register:
        return self.value("G_TRUNC", source, result=result)

    def fptrunc(self, result: Result, source: Register, flags: Sequence[str] = ()) -> Register:
        return self.value("G_FPTRUNC", source, result=result, flags=flags)

    def anyext_or_trunc(self, result: Result, source: Register) -> Register:
        """Extends, truncates or copies, as the two sizes demand; so do the next two."""
        return self._resize("G_ANYEXT", result, source)

    def sext_or_trunc(self, result: Result, source: Register) -> Register:
        return self._resize("G_SEXT", result, source)

    def zext_or_trunc(self, result: Result, source: Register) -> Register:
        return self._resize("G_ZEXT", result, source)

    def _resize(self, extension: str, result: Result, source: Register) -> Register:
        growth = self._type(result).element_bits - self._type(source, 1).element_bits
        return self.value(extension if growth > 0 else "G_TRUNC" if growth else "COPY", source, result=result)

    def sext_inreg(self, result: Result, source: Register, bits: int) -> Register:
        """Sign-extends the low `bits` of `source` over the rest of it."""
        return self.value("G_SEXT_INREG", source, bits, result=result)

    def zext_inreg(self, result: Result, source: Register, bits: int) -> Register:
        """Clears all but the low `bits` of `source`."""
        type = self._type(result)
        if not 0 <= bits <= type.element_bits:
            raise BuildError(f"operand 2: a `{type.element}` has no {bits} low bits", None, 2)
        with self._draft.atomically():
            return self.value("G_AND", source, self.constant(of_type(type), 2**bits - 1), result=result)

    def _truth(self, result: Result, is_float: bool) -> str:
        facet = GenericTypes.of(self._draft.target)
        return facet.boolean_contents(is_vector=self._type(result).is_vector, is_float=is_float)

    def bool_ext(self, result: Result, source: Register, *, is_float: bool = False) -> Register:
        """Widens a comparison's result to the target's own form of true: 1, all ones, or either."""
        opcode = {"one": "G_ZEXT", "all-ones": "G_SEXT"}.get(self._truth(result, is_float), "G_ANYEXT")
        return self.value(opcode, source, result=result)

    def bool_ext_inreg(self, result: Result, source: Register, *, is_float: bool = False) -> Register:
        """As `bool_ext`, from the lowest bit of a value that is already wide."""
        truth = self._truth(result, is_float)
        if truth == "undefined":
            return self.copy(result, source)
        return (self.zext_inreg if truth == "one" else self.sext_inreg)(result, source, 1)

    def cast(self, result: Result, source: Register) -> Register:
        """The same bits as another type, by whichever opcode converts between the two."""
        wanted, given = self._type(result), self._type(source, 1)
        opcode = "G_BITCAST"
        if self._agree(wanted, given):
            opcode = "COPY"
        elif (wanted.address_space is None) != (given.address_space is None):
            opcode = "G_PTRTOINT" if wanted.address_space is None else "G_INTTOPTR"
        return self.value(opcode, source, result=result)

    def insert(self, result: Result, whole: Register, part: Register, offset: int) -> Register:
        """`whole` with `part` in place of its bits from `offset` up."""
        self._check_offset(offset, 3)
        if offset == 0 and self._type(whole, 1).bits == self._type(part, 2).bits == self._type(result).bits:
            return self.cast(result, part)
        return self.value("G_INSERT", whole, part, offset, result=result)

    def extract(self, result: Result, whole: Register, offset: int) -> Register:
        """The bits of `whole` from `offset` up."""
        self._check_offset(offset, 2)
        if offset == 0 and self._type(whole, 1).bits == self._type(result).bits:
            return self.cast(result, whole)
        return self.value("G_EXTRACT", whole, offset, result=result)

    @staticmethod
    def _check_offset(offset: int, operand: int) -> None:
        if offset < 0:
            raise BuildError(f"operand {operand}: a bit offset cannot be negative", None, operand)

    def icmp(self, predicate: str, result: Result, left: Register, right: Register) -> Register:
        """`predicate` is as in IR: `eq`, `slt`, `uge`."""
        return self.value("G_ICMP", f"intpred({predicate})", left, right, result=result)

    def fcmp(
        self, predicate: str, result: Result, left: Register, right: Register, flags: Sequence[str] = ()
    ) -> Register:
        return self.value("G_FCMP", f"floatpred({predicate})", left, right, result=result, flags=flags)

    def select(
        self,
        result: Result,
        condition: Register,
        if_true: Register,
        if_false: Register,
        flags: Sequence[str] = (),
    ) -> Register:
        return self.value("G_SELECT", condition, if_true, if_false, result=result, flags=flags)
