"""Operands: locals, constants and globals."""

import re
from collections.abc import Callable

from mirls_backend.selector.code import Code, Type, Value
from mirls_backend.selector.translate.floats import float_bits
from mirls_backend.selector.translate.labels import TakenLabels
from mirls_backend.selector.translate.layout import Layout
from mirls_grammar.ir.words import quoted
from mirls_grammar.llvm_ir.module import Module
from mirls_grammar.llvm_ir.syntax import IrError, IrInstruction, IrValue


class Values:
    def __init__(
        self, module: Module, layout: Layout, labels: TakenLabels, evaluate: Callable[[IrInstruction], Value]
    ) -> None:
        self._module = module
        self._layout = layout
        self._labels = labels
        self._evaluate = evaluate
        self.code = Code()
        self.slots: dict[str, str] = {}
        """The slot of each `alloca` whose address is made where it is used."""
        self._locals: dict[str, list[Value]] = {}
        self._made: dict[IrValue, Value] = {}

    def start(self, code: Code) -> None:
        """Constants are made once in each block that uses them."""
        self.code = code
        self._made = {}

    def _local(self, name: str, types: list[Type]) -> list[Value]:
        if name not in self._locals:
            self._locals[name] = [Value(type) for type in types]
        own = [value.type for value in self._locals[name]]
        if own != types:
            raise IrError(f"`%{name}` is `{_spelt(own)}` elsewhere, and `{_spelt(types)}` here")
        return self._locals[name]

    def define(self, name: str, values: list[Value]) -> None:
        """A struct or an array has a value for each of its scalars."""
        if name not in self._locals:
            self._locals[name] = values
            return
        for awaited, value in zip(self._local(name, [each.type for each in values]), values, strict=True):
            self.code.value("COPY", awaited, value)

    def parts(self, operand: IrValue) -> list[Value]:
        """As `of`, for an operand that may be a struct or an array."""
        layout = self._layout
        if not layout.is_aggregate(operand.type):
            return [self.of(operand)]
        types, members = layout.part_types(operand.type), [type for type, _ in layout.members(operand.type)]
        if operand.kind == "local" and operand.text not in self.slots:
            return self._local(operand.text, types)
        is_uniform = operand.kind in ("zero", "undefined")
        elements = [operand._replace(type=type) for type in members] if is_uniform else operand.elements
        if not (is_uniform or operand.kind == "aggregate") or [each.type for each in elements] != members:
            raise IrError(f"this {operand.kind} is not of type `{operand.type}`")
        return [part for element in elements for part in self.parts(element)] if types else []

    def of(self, operand: IrValue) -> Value:
        type = self._layout.value_type(operand.type)
        if operand.kind == "local" and operand.text not in self.slots:
            return self._local(operand.text, [type])[0]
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
            address = code.value(
                self._addressing(operand.text), self._layout.pointer, self.symbol(operand.text)
            )
            code.nodes[-1].alignment = self._alignment(operand.text)
            return address
        if kind == "blockaddress":
            return self._block_address(operand.elements[0].text, operand.text)
        if kind == "undefined":
            return code.value("G_IMPLICIT_DEF", type)
        if operand.expression:
            return self._evaluate(operand.expression)
        if type.lanes and kind != "aggregate":
            return self._vector(operand, type)
        if kind == "zero" or (kind, type.kind) == ("integer", "i"):
            return code.constant(type, int(operand.text or 0))
        return (
            code.constant(type, float_bits(operand.text, type))
            if (kind, type.kind) == ("real", "f")
            else None
        )

    def _block_address(self, function: str, label: str) -> Value:
        code, pointer, taken = self.code, self._layout.pointer, self._labels.of(function)
        if label not in taken:
            return code.value("G_INTTOPTR", pointer, code.constant(pointer._replace(kind="i"), 1))
        return code.value(
            "G_BLOCK_ADDR", pointer, f"blockaddress({self.symbol(function)}, %ir-block.{taken[label]})"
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
        if found := re.search(r"\b(?:dllimport|addrspace(?!\(0\)))\b", self._declaration(name)):
            raise IrError(f"`@{name}` is `{found[0]}`, which is not supported")
        is_numbered = name.isdecimal() and f'@"{name}"' not in self._module.globals[name].statement.text
        return f"@{name if is_numbered else quoted(name)}"

    def _addressing(self, name: str) -> str:
        """The opcode that gives a global's address."""
        words = set(re.findall(r"\w+", self._declaration(name)))
        if "thread_local" in words:
            return "G_THREAD_LOCAL_VALUE"
        is_local = words & {"dso_local", "private", "internal", "hidden", "protected"}
        is_remote = "extern_weak" in words or (self._module.is_position_independent and not is_local)
        return "G_PREEMPTIBLE_VALUE" if is_remote else "G_GLOBAL_VALUE"

    def _alignment(self, name: str) -> int:
        """0 where the IR leaves it to the target."""
        found = re.search(r", *align (\d{1,10})\b", self._declaration(name))
        return int(found[1]) if found and self._module.globals[name].kind == "variable" else 0


def _spelt(types: list[Type]) -> str:
    names = ", ".join("ptr" if type.kind == "p" else str(type) for type in types)
    return names if len(types) == 1 else f"{{ {names} }}"
