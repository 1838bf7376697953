"""Sizes, alignments and offsets, by a data layout string."""

import re

from mirls_backend.selector.code import Type
from mirls_backend.tables import Subtarget
from mirls_grammar.llvm_ir.module import Module
from mirls_grammar.llvm_ir.syntax import VOID, IrError, IrType

_DEFAULTS = "i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64-p:64:64"
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "fp128": 128, "ppc_fp128": 128}
_WIDEST = 1024
_MOST_PARTS = 1024
_MOST_LANES = 256
_DEEPEST = 100


class Layout:
    def __init__(self, tables: Subtarget, module: Module) -> None:
        self._module = module
        self.pointer = Type("p", tables.pointer_bits())
        self.index = Type("i", tables.index_bits())
        self._alignments: dict[tuple[str, int], int] = {}
        self._measured: dict[IrType, tuple[int, int]] = {}
        self._parts: dict[IrType, list[tuple[Type, int]]] = {}
        for item in f"{_DEFAULTS}-{tables.data_layout}".split("-"):
            if found := re.match(r"([ifva])(\d*):(\d+)", item) or re.match(r"(p)(0?):\d+:(\d+)", item):
                self._alignments[found[1], int(found[2] or 0)] = max(int(found[3]) // 8, 1)

    def value_type(self, type: IrType) -> Type:
        """Of a value that a register can hold."""
        type = self._module.resolved(type)
        if type.kind == "ptr":
            return self.pointer
        if type.kind in ("float", "double", "fp128"):
            return Type("f", _FLOAT_BITS[type.kind])
        if type.kind.startswith("i") and int(type.kind[1:]) <= _WIDEST:
            return Type("i", int(type.kind[1:]))
        if type.kind == "vector" and 1 < type.length <= _MOST_LANES and not type.members[0].members:
            return self.value_type(type.members[0])._replace(lanes=type.length)
        raise IrError(f"a value of type `{type}` is not supported")

    def is_aggregate(self, type: IrType) -> bool:
        return self._module.resolved(type).kind in ("struct", "packed", "array")

    def members(self, type: IrType) -> list[tuple[IrType, int]]:
        """Of a struct or an array that is a value, each with its offset."""
        type = self._module.resolved(type)
        if type.kind != "array":
            return [(member, self.offset(type, index)) for index, member in enumerate(type.members)]
        if type.length > _MOST_PARTS:
            raise IrError(f"a value of type `{type}` has more than {_MOST_PARTS} parts")
        size, _ = self.measure(type.members[0])
        return [(type.members[0], index * size) for index in range(type.length)]

    def parts(self, type: IrType) -> list[tuple[Type, int]]:
        """The registers that hold a value, each with its offset in memory."""
        if not self.is_aggregate(type):
            return [] if type == VOID else [(self.value_type(type), 0)]
        if type not in self._parts:
            self.measure(type)
            parts: list[tuple[Type, int]] = []
            for member, start in self.members(type):
                parts += [(part, start + offset) for part, offset in self.parts(member)]
                if len(parts) > _MOST_PARTS:
                    raise IrError(f"a value of type `{type}` has more than {_MOST_PARTS} parts")
            self._parts[type] = parts
        return self._parts[type]

    def part_types(self, type: IrType) -> list[Type]:
        return [part for part, _ in self.parts(type)]

    def measure(self, type: IrType, depth: int = 0) -> tuple[int, int]:
        """The bytes that it takes in an array, and its alignment."""
        if depth > _DEEPEST:
            raise IrError(f"the type `{type}` holds itself, or is nested too deep")
        if type not in self._measured:
            size, alignment = self._measure(type, depth + 1)
            self._measured[type] = size + -size % alignment, alignment
        return self._measured[type]

    def _measure(self, type: IrType, depth: int) -> tuple[int, int]:
        kind = type.kind
        if kind.startswith("%"):
            return self.measure(self._module.resolved(type), depth)
        if kind == "array":
            size, alignment = self.measure(type.members[0], depth)
            return size * type.length, alignment
        if kind in ("struct", "packed"):
            alignments = [self.measure(member, depth)[1] for member in type.members]
            alignment = 1 if kind == "packed" else max([self._alignments["a", 0], *alignments])
            return self.offset(type, len(type.members)), alignment
        if kind == "ptr":
            return self.pointer.size, self._alignments["p", 0]
        if kind.startswith("i"):
            widths = sorted(bits for letter, bits in self._alignments if letter == "i")
            bits = next((bits for bits in widths if bits >= int(kind[1:])), widths[-1])
            return (int(kind[1:]) + 7) // 8, self._alignments["i", bits]
        size = _FLOAT_BITS[kind] // 8 if kind in _FLOAT_BITS else self.value_type(type).size
        natural = 1 << (size - 1).bit_length()
        return size, self._alignments.get(("v" if kind == "vector" else "f", size * 8), natural)

    def offset(self, struct: IrType, field: int) -> int:
        """One past the last field gives where that ends."""
        offset = 0
        for index, member in enumerate(struct.members[: field + 1]):
            size, alignment = self.measure(member)
            offset += 0 if struct.kind == "packed" else -offset % alignment
            offset += size if index < field else 0
        return offset
