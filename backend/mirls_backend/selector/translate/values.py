"""Operands: locals, constants and globals."""

import re
import struct
from collections.abc import Callable

from mirls_backend.readers.body.floats import notation_of
from mirls_backend.selector.code import Code, Type, Value
from mirls_backend.selector.translate.layout import Layout
from mirls_grammar.ir.words import quoted
from mirls_grammar.llvm_ir.module import Module
from mirls_grammar.llvm_ir.syntax import IrError, IrInstruction, IrValue


class Values:
    def __init__(
        self, module: Module, layout: Layout, evaluate: Callable[[IrInstruction], Value | None]
    ) -> None:
        self._module = module
        self._layout = layout
        self._evaluate = evaluate
        self.code = Code()
        self.slots: dict[str, str] = {}
        """The slot of each `alloca` whose address is made where it is used."""
        self._locals: dict[str, Value] = {}
        self._made: dict[IrValue, Value] = {}

    def start(self, code: Code) -> None:
        """Constants are made once in each block that uses them."""
        self.code = code
        self._made = {}

    def _local(self, name: str, type: Type) -> Value:
        value = self._locals.setdefault(name, Value(type))
        if value.type != type:
            raise IrError(f"`%{name}` is `{_spelt(value.type)}` elsewhere, and `{_spelt(type)}` here")
        return value

    def define(self, name: str, value: Value) -> None:
        if name in self._locals:
            self.code.value("COPY", self._local(name, value.type), value)
        else:
            self._locals[name] = value

    def of(self, operand: IrValue) -> Value:
        type = self._layout.value_type(operand.type)
        if operand.kind == "local" and operand.text not in self.slots:
            return self._local(operand.text, type)
        operand = operand._replace(attributes=())
        if operand not in self._made:
            value = self._make(operand, type)
            if value is None or value.type != type:
                written = f"`{operand.text}`" if operand.text else f"this {operand.kind}"
                raise IrError(f"{written} is not of type `{operand.type}`")
            self._made[operand] = value
        return self._made[operand]

    def _make(self, operand: IrValue, type: Type) -> Value | None:
        code, kind = self.code, operand.kind
        if kind == "local":
            return code.value("G_FRAME_INDEX", self._layout.pointer, self.slots[operand.text])
        if kind == "global":
            address = code.value("G_GLOBAL_VALUE", self._layout.pointer, self.symbol(operand.text))
            code.nodes[-1].alignment = self._alignment(operand.text)
            return address
        if kind == "undefined":
            return code.value("G_IMPLICIT_DEF", type)
        if operand.expression:
            return self._evaluate(operand.expression)
        if type.lanes:
            return self._vector(operand, type)
        if kind == "zero" or (kind, type.kind) == ("integer", "i"):
            return code.constant(type, int(operand.text or 0))
        return (
            code.constant(type, _float_bits(operand.text, type))
            if (kind, type.kind) == ("real", "f")
            else None
        )

    def _vector(self, operand: IrValue, type: Type) -> Value | None:
        if operand.kind == "zero":
            lanes = [self.code.constant(type.element, 0)] * type.lanes
        else:
            lanes = [self.of(each) for each in operand.elements] * (
                type.lanes if operand.kind == "splat" else 1
            )
        if [lane.type for lane in lanes] != [type.element] * type.lanes:
            return None
        return self.code.value("G_BUILD_VECTOR", type, *lanes)

    def _declaration(self, name: str) -> str:
        """Without its strings."""
        if name not in self._module.globals:
            raise IrError(f"`@{name}` is not declared")
        return re.sub(r'"[^"]*"|[@%][-\w$.]+', "", self._module.globals[name].statement.text)

    def symbol(self, name: str) -> str:
        if found := re.search(r"\b(?:thread_local|dllimport|addrspace(?!\(0\)))\b", self._declaration(name)):
            raise IrError(f"`@{name}` is `{found[0]}`, which is not supported")
        is_numbered = name.isdecimal() and f'@"{name}"' not in self._module.globals[name].statement.text
        return f"@{name if is_numbered else quoted(name)}"

    def _alignment(self, name: str) -> int:
        """0 where the IR leaves it to the target."""
        found = re.search(r", *align (\d{1,10})\b", self._declaration(name))
        return int(found[1]) if found and self._module.globals[name].kind == "variable" else 0


def _spelt(type: Type) -> str:
    return "ptr" if type.kind == "p" else str(type)


def _float_bits(literal: str, type: Type) -> int:
    notation = notation_of(literal)
    if notation == "named":
        return _named_bits(literal, type.bits)
    if notation == "bits" and 4 * len(literal[3:]) == type.bits:
        return int(literal[3:], 16)
    if notation == "decimal":
        # LLVM 23 prints only as many digits as round to the value.
        try:
            return int.from_bytes(struct.pack(">d" if type.bits == 64 else ">f", float(literal)))
        except OverflowError:
            raise IrError(f"`{literal}` is too large for a `float`") from None
    if not re.fullmatch(r"0x[0-9A-Fa-f]{1,16}", literal):
        raise IrError(f"`{literal}` is not a `{'float' if type.bits == 32 else 'double'}`")
    double = int(literal, 16)
    if type.bits == 64:
        return double
    if double >> 52 & 0x7FF == 0x7FF:
        return double >> 63 << 31 | 0xFF << 23 | double >> 29 & 0x7FFFFF
    (number,) = struct.unpack(">d", double.to_bytes(8))
    if abs(number) > 3.4028234663852886e38 or struct.unpack(">f", struct.pack(">f", number)) != (number,):
        raise IrError(f"a `float` cannot hold `{literal}` exactly")
    return int.from_bytes(struct.pack(">f", number))


def _named_bits(literal: str, bits: int) -> int:
    """Of `+inf`, `-qnan`, `+nan(0x1)` or `+snan(0x1)`."""
    name, _, payload = literal[1:].removesuffix(")").partition("(")
    quiet = 1 << (51 if bits == 64 else 22)
    fraction = int(payload or "0", 16) % quiet
    if name != "inf":
        # A signalling NaN with no bit set would be an infinity.
        fraction = fraction or quiet >> 1 if name == "snan" else fraction | quiet
    sign = 1 << bits - 1
    return sign * (literal[0] == "-") | sign - 2 * quiet | fraction
