"""A calling convention: its data, and the instructions that pass values by it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mirls_backend.selector.code import Code, Routine, Type, Value, common_alignment
from mirls_backend.selector.description.patterns import has_features
from mirls_backend.selector.description.templates import CodeTemplate
from mirls_backend.selector.description.va_list import VaList
from mirls_backend.tables import Register, Subtarget
from mirls_backend.toml.table import Table, unknown
from mirls_grammar.llvm_ir.syntax import IrError

_TEMPLATES = {
    "before_call": ("stack_bytes",),
    "call": ("callee", "uses", "defines", "stack_bytes"),
    "indirect_call": ("callee", "uses", "defines", "stack_bytes"),
    "after_call": ("stack_bytes",),
    "return": ("uses",),
}


class Passed(NamedTuple):
    value: Value
    extension: str = "G_ANYEXT"


class Returned(NamedTuple):
    value: Value
    offset: int = 0
    """Where it lies, if the result is returned in memory."""
    extension: str = "G_ANYEXT"


class Arrival(NamedTuple):
    """What a function's entry leaves for its returns and for `va_start`."""

    result_address: Value | None
    taken: int
    """The units of the registers that hold named arguments."""
    stack_bytes: int


class _Passing(NamedTuple):
    pass_as: Type | None
    is_by_reference: bool
    arguments: list[Register]
    results: list[Register]


class _Place(NamedTuple):
    type: Type
    register: str
    """Empty for a place on the stack."""
    offset: int = 0
    referenced: Type | None = None
    """What it holds the address of."""


class Convention:
    def __init__(self, table: Table, tables: Subtarget) -> None:
        table.allow(*_TEMPLATES, "names", "variadic", "values", "stack", "results_in_memory", "va_list")
        self._tables = tables
        self._pointer = Type("p", tables.pointer_bits())
        self.names = table.strings("names", ["ccc"])
        self.allows_variadic = table.get("variadic", bool, False)
        self._has_results_in_memory = table.get("results_in_memory", bool, False)
        self._templates = {
            key: CodeTemplate(table.get(key, str), table.place(key), tables, names)
            for key, names in _TEMPLATES.items()
            if key in table.data or key == "return"
        }
        self._passing: dict[str, _Passing] = {}
        for entry in table.tables("values"):
            self._read_values(entry)
        stack = table.table("stack")
        stack.allow("pointer", "slot_bytes", "incoming_offset", "outgoing_offset", "right_justified")
        self._stack_pointer = (
            self._register(stack, "pointer", stack.get("pointer", str)) if stack.data else None
        )
        self._slot_bytes = stack.get("slot_bytes", int, self._pointer.size)
        if not 0 < self._slot_bytes <= 4096 or self._slot_bytes.bit_count() != 1:
            raise stack.error("slot_bytes", "expected a power of two, up to 4096")
        self._incoming_offset = stack.get("incoming_offset", int, 0)
        self._outgoing_offset = stack.get("outgoing_offset", int, 0)
        self._is_right_justified = stack.get("right_justified", bool, False)
        arguments = {name: passing.arguments for name, passing in self._passing.items()}
        has_list = "va_list" in table.data
        self.va_list = VaList(table.table("va_list"), arguments, self._slot_bytes) if has_list else None

    def _register(self, table: Table, key: str, name: str) -> Register:
        register = self._tables.register(name.removeprefix("$"))
        if register is None:
            raise table.error(key, unknown("register", name, self._tables.register_names))
        return register

    def _read_values(self, entry: Table) -> None:
        entry.allow("types", "pass_as", "by_reference", "arguments", "results", "features")
        types = [read_type(entry, "types", name) for name in entry.strings("types")]
        wide = read_type(entry, "pass_as", entry.get("pass_as", str)) if "pass_as" in entry.data else None
        if wide and any(each.bits > wide.bits or each._replace(bits=wide.bits) != wide for each in types):
            raise entry.error("pass_as", f"not all of `types` can be extended to `{wide}`")
        arguments, results = (
            [self._register(entry, key, name) for name in entry.names(key, [])]
            for key in ("arguments", "results")
        )
        passing = _Passing(wide, entry.get("by_reference", bool, False), arguments, results)
        for type in types if has_features(entry, self._tables) else ():
            self._passing.setdefault(str(type), passing)

    def _how(self, type: Type) -> tuple[Type, _Passing]:
        """An integer of an odd width is passed as the next wider one."""
        is_integer = type.kind == "i" and not type.lanes
        for bits in range(type.bits, max(type.bits, 128 * is_integer) + 1):
            if passing := self._passing.get(str(type._replace(bits=bits))):
                wide = passing.pass_as.bits if passing.pass_as else bits
                if type.kind != "p" or wide == type.bits:
                    return type._replace(bits=wide), passing
        raise IrError(f"{self._tables.name}'s calling convention has no way to pass `{type}`")

    def _places(self, values: Sequence[Value]) -> tuple[list[_Place], int, int]:
        """Where each argument goes, and the units of registers and the bytes of stack that they take."""
        places, taken, size = [], 0, 0
        for value in values:
            (type, passing), referenced = self._how(value.type), None
            if passing.is_by_reference:
                referenced, (type, passing) = type, self._how(self._pointer)
            if register := next((each for each in passing.arguments if not each.units & taken), None):
                taken |= register.units
                places.append(_Place(type, f"${register.name}", 0, referenced))
            elif self._stack_pointer is None:
                raise IrError(f"{self._tables.name}'s calling convention has no arguments on the stack")
            else:
                padding = -type.size % self._slot_bytes
                places.append(_Place(type, "", size + padding * self._is_right_justified, referenced))
                size += type.size + padding
        return places, taken, size

    def _result_places(self, types: Sequence[Type]) -> list[_Place] | None:
        """None for a result in memory, whose address is a hidden first argument."""
        places, taken = [], 0
        for own, (type, passing) in zip(types, list(map(self._how, types)), strict=True):
            register = next((each for each in passing.results if not each.units & taken), None)
            if register is None and self._has_results_in_memory:
                return None
            if register is None:
                what = "so many values" if passing.results else f"`{own}`"
                raise IrError(f"{self._tables.name}'s calling convention has no way to return {what}")
            taken |= register.units
            places.append(_Place(type, f"${register.name}"))
        return places

    def _write(self, key: str, code: Code, **bindings: object) -> None:
        if key in self._templates:
            self._templates[key].write(code, bindings)
        elif key in ("call", "indirect_call"):
            raise IrError(f"{self._tables.name}'s calling convention has no `{key}`")

    def _alignment(self, offset: int) -> int:
        return common_alignment(min(self._slot_bytes, self._tables.stack_alignment), offset)

    def _temporary(self, code: Code, routine: Routine, size: int) -> Value:
        alignment = self._tables.stack_alignment
        return code.value(
            "G_FRAME_INDEX", self._pointer, routine.add_slot(size + -size % alignment, alignment)
        )

    def incoming_address(self, code: Code, routine: Routine, offset: int, size: int) -> Value:
        """Of the slots that are so far into the arguments on the stack."""
        start = self._incoming_offset + offset
        slot = routine.add_fixed_slot(size + -size % self._slot_bytes, start, self._alignment(start))
        return code.value("G_FRAME_INDEX", self._pointer, slot)

    def receive(
        self, code: Code, routine: Routine, parameters: Sequence[Value], results: Sequence[Type]
    ) -> Arrival:
        hidden = [Value(self._pointer)] if self._result_places(results) is None else []
        parameters = [*hidden, *parameters]
        places, taken, size = self._places(parameters)
        wide = [
            Value(place.type) if place.referenced else _widened(value, place.type)
            for value, place in zip(parameters, places, strict=True)
        ]
        for value, place in zip(wide, places, strict=True):
            if place.register:
                routine.live_ins.append(place.register)
                code.value("COPY", value, place.register)
        for parameter, value, place in zip(parameters, wide, places, strict=True):
            if not place.register:
                inside = place.offset % self._slot_bytes
                start = self.incoming_address(code, routine, place.offset - inside, inside + place.type.size)
                alignment = self._alignment(self._incoming_offset + place.offset)
                code.access("load", value, code.offset(start, inside), alignment, False)
            if place.referenced:
                address, value = value, _widened(parameter, place.referenced)
                code.access("load", value, address, self._alignment(0), False)
            _narrow(code, value, parameter)
        return Arrival(hidden[0] if hidden else None, taken, size)

    def _prepared(self, code: Code, routine: Routine, passed: Passed, place: _Place) -> Value:
        value = _extended(code, passed.value, place.referenced or place.type, passed.extension)
        if not place.referenced:
            return value
        address = self._temporary(code, routine, value.type.size)
        code.store(value, address, 0, self._alignment(0))
        return address

    def call(
        self,
        code: Code,
        routine: Routine,
        callee: Value | str,
        arguments: Sequence[Passed],
        results: Sequence[Returned],
    ) -> None:
        returned = self._result_places([each.value.type for each in results])
        if returned is None:
            address = self._temporary(code, routine, results[-1].offset + results[-1].value.type.size)
            self.call(code, routine, callee, [Passed(address), *arguments], [])
            for value, offset, _ in results:
                code.access("load", value, code.offset(address, offset), self._alignment(offset), False)
            return
        places, _, size = self._places([each.value for each in arguments])
        size += -size % self._tables.stack_alignment
        values = [self._prepared(code, routine, *each) for each in zip(arguments, places, strict=True)]
        self._write("before_call", code, stack_bytes=size)
        if size and self._stack_pointer:
            base = code.value("COPY", self._pointer, f"${self._stack_pointer.name}")
            for value, place in zip(values, places, strict=True):
                if not place.register:
                    code.store(value, base, self._outgoing_offset + place.offset, self._alignment(0))
        uses = tuple(_hand_over(code, values, places))
        defines = tuple(f"implicit-def {place.register}" for place in returned)
        key = "call" if isinstance(callee, str) else "indirect_call"
        self._write(key, code, callee=callee, uses=uses, defines=defines, stack_bytes=size)
        self._write("after_call", code, stack_bytes=size)
        wide = [
            code.value("COPY", _widened(result.value, place.type), place.register)
            for result, place in zip(results, returned, strict=True)
        ]
        for value, result in zip(wide, results, strict=True):
            _narrow(code, value, result.value)

    def leave(self, code: Code, arrival: Arrival, results: Sequence[Returned]) -> None:
        if arrival.result_address:
            for value, offset, _ in results:
                code.store(value, arrival.result_address, offset, 1)
            results = []
        places = self._result_places([each.value.type for each in results]) or []
        values = [
            _extended(code, each.value, place.type, each.extension)
            for each, place in zip(results, places, strict=True)
        ]
        self._write("return", code, uses=tuple(_hand_over(code, values, places)))


def _widened(value: Value, type: Type) -> Value:
    return value if value.type.bits == type.bits else Value(type)


def _narrow(code: Code, wide: Value, value: Value) -> None:
    if wide is not value:
        code.value("G_FPTRUNC" if value.type.kind == "f" else "G_TRUNC", value, wide)


def _extended(code: Code, value: Value, type: Type, extension: str) -> Value:
    return code.resized(value, type, "G_FPEXT" if type.kind == "f" else extension)


def _hand_over(code: Code, values: Sequence[Value], places: Sequence[_Place]) -> Iterator[str]:
    for value, place in zip(values, places, strict=True):
        if place.register:
            code.emit("COPY", value, result=place.register)
            yield f"implicit {place.register}"


def read_type(table: Table, key: str, name: str) -> Type:
    type = Type.named(name)
    if type is None:
        raise table.error(key, f"`{name}` is not a type such as `i32`, `f64` or `v4i32`")
    return type
