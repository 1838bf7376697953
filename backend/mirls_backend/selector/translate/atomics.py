"""Atomic accesses and fences. They are all done on integers."""

from collections.abc import Callable

from mirls_backend.selector.attributes import check_flags
from mirls_backend.selector.code import Code, CodeBlock, MemoryAccess, Node, Operand, Type, Value
from mirls_backend.selector.description.patterns import first_match
from mirls_backend.selector.translate.operations import Operations
from mirls_grammar.llvm_ir.syntax import IrError, IrInstruction

_FENCES = {"acquire": 4, "release": 5, "acq_rel": 6, "seq_cst": 7}
"""As `G_FENCE` numbers them."""
_LOADING = ("monotonic", "acquire", "seq_cst")
_UPDATING = ("monotonic", *_FENCES)
_ORDERINGS: dict[str, list[tuple[str, ...]]] = {
    "fence": [tuple(_FENCES)],
    "load": [("unordered", *_LOADING)],
    "store": [("unordered", "monotonic", "release", "seq_cst")],
    "atomicrmw": [_UPDATING],
    "cmpxchg": [_UPDATING, _LOADING],
}
_ONE_THREAD = 'syncscope("singlethread")'
_ON_INTEGERS = {
    **{name: f"G_{name.upper()}" for name in ("add", "sub", "and", "or", "xor", "umin", "umax")},
    **{"nand": "G_AND", "min": "G_SMIN", "max": "G_SMAX", "usub_sat": "G_USUBSAT"},
}
_ON_FLOATS = {
    **{name: f"G_{name.upper()}" for name in ("fadd", "fsub", "fminimum", "fmaximum")},
    **{"fmin": "G_FMINNUM", "fmax": "G_FMAXNUM"},
}


def is_atomic(instruction: IrInstruction) -> bool:
    if instruction.opcode in ("load", "store"):
        return "atomic" in instruction.words or bool(instruction.ordering)
    return instruction.opcode in _ORDERINGS


class Atomics:
    def __init__(
        self, operations: Operations, open_block: Callable[[], CodeBlock], instruction: IrInstruction
    ) -> None:
        check_flags(instruction)
        self._operations = operations
        self._open_block = open_block
        self._instruction = instruction
        # The whole system is the widest scope, and so is right for any.
        self._orderings = [word for word in instruction.ordering if not word.startswith("syncscope(")]
        allowed = _ORDERINGS[instruction.opcode]
        if len(self._orderings) != len(allowed) or not all(map(tuple.__contains__, allowed, self._orderings)):
            choices = "; and then ".join(", ".join(each) for each in allowed)
            raise IrError(f"this `{instruction.opcode}` needs one of these orderings: {choices}")
        if instruction.opcode in ("load", "store") and "atomic" not in instruction.words:
            raise IrError(f"a `{instruction.opcode}` with an ordering must be `atomic`")

    def translate(self) -> list[Value]:
        operations, instruction, code = self._operations, self._instruction, self._operations.code
        opcode, operands, ordering = instruction.opcode, instruction.operands, self._orderings[0]
        if opcode == "fence":
            code.emit("G_FENCE", _FENCES[ordering], int(_ONE_THREAD not in instruction.ordering))
            return []
        type, address = self._checked_type(), operations.pointer(operands[opcode == "store"])
        values = [
            operations.values.of(each) for each in (operands[:1] if opcode == "store" else operands[1:])
        ]
        if any(value.type != type for value in values):
            raise IrError(f"the operands of `{opcode}` differ in type")
        if opcode == "atomicrmw":
            old = self._update(address, values[0])
            return [operations.code.reinterpreted(old, type.kind)]
        images = [code.reinterpreted(value, "i") for value in values]
        if opcode == "store":
            self._emit(code, "G_ATOMIC_STORE", self._orderings, images[0], address, ordering)
            return []
        if opcode == "load":
            loaded = self._emit(code, "G_ATOMIC_LOAD", self._orderings, address, ordering).result
            return [code.reinterpreted(loaded, type.kind)]
        old = self._emit(code, "G_ATOMIC_CMPXCHG", self._orderings, address, *images).result
        return [code.reinterpreted(old, type.kind), code.test("eq", old, images[0])]

    def _checked_type(self) -> Type:
        instruction = self._instruction
        type = self._operations.layout.value_type(instruction.type)
        if type.lanes or type.bits < 8 or type.bits.bit_count() != 1:
            raise IrError(f"an atomic access of `{instruction.type}` is not supported")
        if (instruction.alignment or type.size) < type.size:
            raise IrError(f"an atomic access of `{instruction.type}` must be aligned to {type.size} bytes")
        return type

    def _emit(self, code: Code, opcode: str, orderings: list[str], *operands: Operand) -> Node:
        type = self._checked_type()._replace(kind="i")
        direction = {"G_ATOMIC_LOAD": "load", "G_ATOMIC_STORE": "store"}.get(opcode, "load store")
        node = code.emit(opcode, *operands, result=None if direction == "store" else Value(type))
        is_volatile = "volatile" in self._instruction.words
        node.alignment = type.size
        node.memory = (MemoryAccess(direction, type, type.size, is_volatile, " ".join(orderings)),)
        return node

    def _update(self, address: Value, value: Value) -> Value:
        """Gives the old contents. Without a pattern, it tries until no other thread has come between."""
        operations, code, words = self._operations, self._operations.code, self._instruction.words
        name, kind = words[-1] if words else "", value.type.kind
        if name != "xchg" and name not in {"i": _ON_INTEGERS, "f": _ON_FLOATS}.get(kind, ()):
            raise IrError(f"`atomicrmw {name}` is not supported for `{self._instruction.type}`")
        opcode = f"G_ATOMICRMW_{name.upper()}"
        if kind == "i":
            trial = self._emit(Code(), opcode, self._orderings, address, value)
            if any(
                first_match(each, trial)
                for each in (operations.selection.lowerings, operations.selection.patterns)
            ):
                return self._emit(code, opcode, self._orderings, address, value).result
        guess = self._emit(code, "G_ATOMIC_LOAD", ["monotonic"], address, "monotonic").result
        before, loop = operations.routine.blocks[-1], self._open_block()
        code = operations.code
        phi = code.emit("G_PHI", guess, before.name, result=Value(guess.type))
        new = code.reinterpreted(_updated(code, name, code.reinterpreted(phi.result, kind), value), "i")
        orderings = [*self._orderings, "monotonic"]
        old = self._emit(code, "G_ATOMIC_CMPXCHG", orderings, address, phi.result, new).result
        phi.operands += [old, loop.name]
        code.emit("G_BRCOND", code.test("ne", old, phi.result), loop.name)
        self._open_block()
        return old


def _updated(code: Code, name: str, old: Value, value: Value) -> Value:
    if name == "xchg":
        return value
    new = code.apply((_ON_INTEGERS | _ON_FLOATS)[name], old, value)
    return code.apply("G_XOR", new, -1) if name == "nand" else new
