"""Instructions while they are being selected.

Unlike a `Function`'s, these can be replaced, and their types tell integers from floats.
"""

import re
from typing import NamedTuple

from mirls_backend.tables import RegisterClass


class Type(NamedTuple):
    kind: str
    """`i`, `f`, or `p` for a pointer."""
    bits: int
    """Of one lane."""
    lanes: int = 0

    def __str__(self) -> str:
        """As a target's data spells it. There, a pointer is the integer of its size."""
        return f"{f'v{self.lanes}' if self.lanes else ''}{'f' if self.kind == 'f' else 'i'}{self.bits}"

    @staticmethod
    def named(name: str) -> "Type | None":
        found = re.fullmatch(r"(?:v([1-9]\d{0,3}))?([if])([1-9]\d{0,3})", name, re.ASCII)
        return Type(found[2], int(found[3]), int(found[1] or 0)) if found else None

    @property
    def low_level(self) -> str:
        element = "p0" if self.kind == "p" else f"s{self.bits}"
        return f"<{self.lanes} x {element}>" if self.lanes else element

    @property
    def element(self) -> "Type":
        return Type(self.kind, self.bits)

    @property
    def size(self) -> int:
        """In bytes."""
        return (self.bits * (self.lanes or 1) + 7) // 8


BOOLEAN = Type("i", 1)


REFINED = {
    "G_ATOMIC_LOAD": "G_LOAD",
    "G_ATOMIC_STORE": "G_STORE",
    "G_THREAD_LOCAL_VALUE": "G_GLOBAL_VALUE",
    "G_PREEMPTIBLE_VALUE": "G_GLOBAL_VALUE",
    "G_FMULADD": "G_FMA",
}
"""The selector's own opcodes, with those that generic MIR has for them.

They are kept apart so that a pattern for a plain load, say, never selects an atomic one.
"""
CALL = "CALL_LIBRARY"
"""Not an opcode: a call of a named function, which the calling convention lowers."""
SLOT = "NEW_SLOT"
"""Not an opcode: the address of so many fresh bytes on the stack."""
ASSEMBLY = "ASSEMBLY"
"""Not an opcode: inline assembly, for the relocations that MIR cannot spell."""
_TYPED_BY_INPUT = frozenset(
    f"G_{name}"
    for name in "ICMP FCMP SITOFP UITOFP IS_FPCLASS LROUND LLROUND INTRINSIC_LRINT INTRINSIC_LLRINT".split()  # noqa: SIM905
)


def signed(number: int, bits: int) -> int:
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


class Value:
    """A virtual register. One that a target's instruction made has a class, and may have no type."""

    __slots__ = ("constant", "definition", "parts", "register_class", "type")

    def __init__(self, type: Type, register_class: RegisterClass | None = None) -> None:
        self.type = type
        self.register_class = register_class
        self.definition: Node | None = None
        self.constant: int | None = None
        """Signed. A float's is its bits, and a splat's is one lane."""
        self.parts: list[Value] | None = None
        """Of one that is split: its lanes, or its low and its high half."""


UNTYPED = Type("i", 0)


class Use(NamedTuple):
    """A register with flags before it, or a subregister index after it."""

    before: str
    value: Value
    after: str


Operand = Value | Use | int | str


class MemoryAccess(NamedTuple):
    direction: str
    type: Type | None
    alignment: int
    is_volatile: bool = False
    ordering: str = ""
    """Of an atomic access. A compare-and-swap has a second, for when it fails."""

    def __str__(self) -> str:
        size = f"({self.type.low_level})" if self.type else "unknown-size"
        is_natural = self.type is not None and self.alignment == self.type.size
        alignment = "" if is_natural else f", align {self.alignment}"
        words = filter(None, ("volatile" * self.is_volatile, self.direction, self.ordering, size))
        return f"({' '.join(words)}{alignment})"


class Node:
    __slots__ = ("alignment", "line", "memory", "opcode", "operands", "origin", "results")

    def __init__(self, opcode: str, results: list[Value | str], operands: list[Operand], line: int) -> None:
        self.opcode = opcode
        self.results = results
        self.operands = operands
        self.line = line
        """Of the IR that it comes from."""
        self.memory: tuple[MemoryAccess | str, ...] = ()
        self.alignment = 1
        """Of the access, or of the global whose address it takes."""
        self.origin = ""
        """The file and key of the template that made it, if one did."""

    @property
    def is_generic(self) -> bool:
        return self.opcode.startswith("G_")

    @property
    def result(self) -> Value:
        assert isinstance(self.results[0], Value)
        return self.results[0]

    @property
    def inputs(self) -> list[Value]:
        unwrapped = (each.value if isinstance(each, Use) else each for each in self.operands)
        return [each for each in unwrapped if isinstance(each, Value)]

    @property
    def values(self) -> list[Value]:
        """Its results and its inputs."""
        return [*(each for each in self.results if isinstance(each, Value)), *self.inputs]

    @property
    def is_volatile(self) -> bool:
        return any(isinstance(each, MemoryAccess) and each.is_volatile for each in self.memory)

    @property
    def has_effects(self) -> bool:
        """Whether a generic instruction does more than give its results."""
        return self.is_volatile or self.opcode.startswith(("G_ATOMIC", "G_INTRINSIC_W_SIDE_EFFECTS"))

    @property
    def type(self) -> Type:
        """The one that decides whether it is legal."""
        by_input = self.opcode in _TYPED_BY_INPUT or not self.results
        return next((each.type for each in (self.inputs if by_input else [self.result])), UNTYPED)

    def __str__(self) -> str:
        """With types in place of registers, for messages."""
        results, operands = (
            ", ".join(str(each.type if isinstance(each, Value) else each) for each in part)
            for part in (self.results, self.operands)
        )
        return f"{results}{' = ' * bool(results)}{self.opcode} {operands}".strip()


class Code:
    """A run of instructions that is being written."""

    def __init__(self, line: int = 0) -> None:
        self.nodes: list[Node] = []
        self.line = line

    def add(self, node: Node) -> Node:
        for result in node.results:
            if isinstance(result, Value):
                result.definition = node
        match node.opcode, node.operands:
            case "G_CONSTANT" | "G_FCONSTANT", [int(number)]:
                node.result.constant = number
        self.nodes.append(node)
        return node

    def emit(self, opcode: str, *operands: Operand, result: Value | str | None = None) -> Node:
        return self.add(Node(opcode, [] if result is None else [result], list(operands), self.line))

    def value(self, opcode: str, result: Type | Value, *operands: Operand) -> Value:
        value = result if isinstance(result, Value) else Value(result)
        self.emit(opcode, *operands, result=value)
        return value

    def constant(self, type: Type, number: int) -> Value:
        opcode = "G_FCONSTANT" if type.kind == "f" else "G_CONSTANT"
        return self.value(opcode, type, signed(number, type.bits))

    def values(self, opcode: str, types: list[Type], *operands: Operand) -> list[Value]:
        results = [Value(type) for type in types]
        self.add(Node(opcode, list(results), list(operands), self.line))
        return results

    def apply(self, opcode: str, first: Value, *others: Value | int) -> Value:
        """An operation within one type. An integer stands for a constant."""
        return self.value(opcode, first.type, first, *(self._like(first, each) for each in others))

    def test(self, predicate: str, left: Value, right: Value | int) -> Value:
        opcode = "G_FCMP" if left.type.kind == "f" else "G_ICMP"
        return self.value(opcode, BOOLEAN, predicate, left, self._like(left, right))

    def choose(self, condition: Value, chosen: Value, otherwise: Value | int) -> Value:
        return self.value("G_SELECT", chosen.type, condition, chosen, self._like(chosen, otherwise))

    def _like(self, model: Value, operand: Value | int) -> Value:
        return self.constant(model.type, operand) if isinstance(operand, int) else operand

    def reinterpreted(self, value: Value, kind: str) -> Value:
        """The same bits as an integer, a float or a pointer."""
        if value.type.kind == kind:
            return value
        opcode = "G_PTRTOINT" if value.type.kind == "p" else "G_INTTOPTR" if kind == "p" else "G_BITCAST"
        return self.value(opcode, value.type._replace(kind=kind), value)

    def resized(self, value: Value, type: Type, extension: str) -> Value:
        """`value` itself, if it has that many bits."""
        if value.type.bits == type.bits:
            return value
        if value.constant is not None and value.type.kind != "f":
            unsigned = value.constant % (1 << value.type.bits)
            return self.constant(type, unsigned if extension == "G_ZEXT" else value.constant)
        narrowing = "G_FPTRUNC" if type.kind == "f" else "G_TRUNC"
        return self.value(extension if type.bits > value.type.bits else narrowing, type, value)

    def offset(self, pointer: Value, distance: int) -> Value:
        if not distance:
            return pointer
        index = self.constant(Type("i", pointer.type.bits), distance)
        return self.value("G_PTR_ADD", pointer.type, pointer, index)

    def access(self, direction: str, value: Value, address: Value, alignment: int, is_volatile: bool) -> None:
        is_load = direction == "load"
        node = self.emit("G_LOAD", address, result=value) if is_load else self.emit("G_STORE", value, address)
        node.memory, node.alignment = (
            (MemoryAccess(direction, value.type, alignment, is_volatile),),
            alignment,
        )

    def load(self, type: Type, base: Value, offset: int, alignment: int, is_volatile: bool = False) -> Value:
        """`alignment` is the base's."""
        value, address = Value(type), self.offset(base, offset)
        self.access("load", value, address, common_alignment(alignment, offset), is_volatile)
        return value

    def store(
        self, value: Value, base: Value, offset: int, alignment: int, is_volatile: bool = False
    ) -> None:
        self.access(
            "store", value, self.offset(base, offset), common_alignment(alignment, offset), is_volatile
        )


class CodeBlock:
    def __init__(self, number: int) -> None:
        self.name = f"%bb.{number}"
        self.nodes: list[Node] = []
        self.successors: list[CodeBlock] | None = None
        """Listed where its branches do not tell: it jumps to an address, or goes nowhere."""
        self.ir_label = ""
        """It has one if its address is taken."""


class Routine:
    """A function's blocks and frame."""

    def __init__(self) -> None:
        self.blocks: list[CodeBlock] = []
        self.live_ins: list[str] = []
        self.slots: list[tuple[int | None, int]] = []
        """Size and alignment."""
        self.fixed_slots: list[tuple[int, int, int]] = []
        """Size, offset and alignment."""
        self.exposes_returns_twice = False
        """It calls something like `setjmp`, so llc may neither share its slots nor sink past that call."""

    def add_slot(self, size: int | None, alignment: int) -> str:
        self.slots.append((size, alignment))
        return f"%stack.{len(self.slots) - 1}"

    def add_fixed_slot(self, size: int, offset: int, alignment: int) -> str:
        self.fixed_slots.append((size, offset, alignment))
        return f"%fixed-stack.{len(self.fixed_slots) - 1}"


def common_alignment(alignment: int, offset: int) -> int:
    return (alignment | offset) & -(alignment | offset)
