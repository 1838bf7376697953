"""A calling convention: its data, and the instructions that pass values by it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mirls_backend.selector.code import Code, Routine, Type, Value, common_alignment
from mirls_backend.selector.description.patterns import has_features
from mirls_backend.selector.description.templates import CodeTemplate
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


class _Passing(NamedTuple):
    pass_as: Type | None
    arguments: list[Register]
    results: list[Register]


class _Place(NamedTuple):
    type: Type
    register: str
    """Empty for a place on the stack."""
    offset: int = 0


class Convention:
    def __init__(self, table: Table, tables: Subtarget) -> None:
        table.allow(*_TEMPLATES, "names", "variadic", "values", "stack")
        self._tables = tables
        self._pointer = Type("p", tables.pointer_bits())
        self.names = table.strings("names", ["ccc"])
        self.allows_variadic = table.get("variadic", bool, False)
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

    def _register(self, table: Table, key: str, name: str) -> Register:
        register = self._tables.register(name.removeprefix("$"))
        if register is None:
            raise table.error(key, unknown("register", name, self._tables.register_names))
        return register

    def _read_values(self, entry: Table) -> None:
        entry.allow("types", "pass_as", "arguments", "results", "features")
        types = [read_type(entry, "types", name) for name in entry.strings("types")]
        wide = read_type(entry, "pass_as", entry.get("pass_as", str)) if "pass_as" in entry.data else None
        if wide and any(each.bits > wide.bits or each._replace(bits=wide.bits) != wide for each in types):
            raise entry.error("pass_as", f"not all of `types` can be extended to `{wide}`")
        arguments, results = (
            [self._register(entry, key, name) for name in entry.names(key, [])]
            for key in ("arguments", "results")
        )
        for type in types if has_features(entry, self._tables) else ():
            self._passing.setdefault(str(type), _Passing(wide, arguments, results))

    def _how(self, type: Type) -> tuple[Type, _Passing]:
        """An integer of an odd width is passed as the next wider one."""
        is_integer = type.kind == "i" and not type.lanes
        for bits in range(type.bits, max(type.bits, 128 * is_integer) + 1):
            if passing := self._passing.get(str(type._replace(bits=bits))):
                wide = passing.pass_as.bits if passing.pass_as else bits
                if type.kind != "p" or wide == type.bits:
                    return type._replace(bits=wide), passing
        raise IrError(f"{self._tables.name}'s calling convention has no way to pass `{type}`")

    def _places(self, values: Sequence[Value]) -> tuple[list[_Place], int]:
        """Where each argument goes, and how many bytes of stack they take."""
        places, taken, size = [], 0, 0
        for value in values:
            type, passing = self._how(value.type)
            if register := next((each for each in passing.arguments if not each.units & taken), None):
                taken |= register.units
                places.append(_Place(type, f"${register.name}"))
            elif self._stack_pointer is None:
                raise IrError(f"{self._tables.name}'s calling convention has no arguments on the stack")
            else:
                padding = -type.size % self._slot_bytes
                places.append(_Place(type, "", size + padding * self._is_right_justified))
                size += type.size + padding
        return places, size

    def _result_place(self, value: Value) -> _Place:
        type, passing = self._how(value.type)
        if not passing.results:
            raise IrError(f"{self._tables.name}'s calling convention has no way to return `{value.type}`")
        return _Place(type, f"${passing.results[0].name}")

    def _write(self, key: str, code: Code, **bindings: object) -> None:
        if key in self._templates:
            self._templates[key].write(code, bindings)
        elif key in ("call", "indirect_call"):
            raise IrError(f"{self._tables.name}'s calling convention has no `{key}`")

    def _alignment(self, offset: int) -> int:
        return common_alignment(min(self._slot_bytes, self._tables.stack_alignment), offset)

    def receive(self, code: Code, routine: Routine, parameters: Sequence[Value]) -> None:
        places, _ = self._places(parameters)
        wide = [_widened(value, place) for value, place in zip(parameters, places, strict=True)]
        for value, place in zip(wide, places, strict=True):
            if place.register:
                routine.live_ins.append(place.register)
                code.value("COPY", value, place.register)
        for parameter, value, place in zip(parameters, wide, places, strict=True):
            if not place.register:
                inside = place.offset % self._slot_bytes
                start = self._incoming_offset + place.offset - inside
                size = inside + place.type.size + -(inside + place.type.size) % self._slot_bytes
                slot = routine.add_fixed_slot(size, start, self._alignment(start))
                address = code.offset(code.value("G_FRAME_INDEX", self._pointer, slot), inside)
                code.access("load", value, address, self._alignment(start + inside), False)
            _narrow(code, value, parameter)

    def call(
        self, code: Code, callee: Value | str, arguments: Sequence[Passed], result: Value | None
    ) -> None:
        places, size = self._places([each.value for each in arguments])
        size += -size % self._tables.stack_alignment
        values = [_extended(code, each, place) for each, place in zip(arguments, places, strict=True)]
        self._write("before_call", code, stack_bytes=size)
        if size and self._stack_pointer:
            base = code.value("COPY", self._pointer, f"${self._stack_pointer.name}")
            for value, place in zip(values, places, strict=True):
                if not place.register:
                    offset = self._outgoing_offset + place.offset
                    code.access("store", value, code.offset(base, offset), self._alignment(offset), False)
        uses = tuple(_hand_over(code, values, places))
        returned = self._result_place(result) if result else None
        defines = (f"implicit-def {returned.register}",) if returned else ()
        key = "call" if isinstance(callee, str) else "indirect_call"
        self._write(key, code, callee=callee, uses=uses, defines=defines, stack_bytes=size)
        self._write("after_call", code, stack_bytes=size)
        if result and returned:
            _narrow(code, code.value("COPY", _widened(result, returned), returned.register), result)

    def leave(self, code: Code, results: Sequence[Passed]) -> None:
        places = [self._result_place(each.value) for each in results]
        values = [_extended(code, each, place) for each, place in zip(results, places, strict=True)]
        self._write("return", code, uses=tuple(_hand_over(code, values, places)))


def _widened(value: Value, place: _Place) -> Value:
    return value if value.type.bits == place.type.bits else Value(place.type)


def _narrow(code: Code, wide: Value, value: Value) -> None:
    if wide is not value:
        code.value("G_FPTRUNC" if value.type.kind == "f" else "G_TRUNC", value, wide)


def _extended(code: Code, passed: Passed, place: _Place) -> Value:
    return code.resized(passed.value, place.type, "G_FPEXT" if place.type.kind == "f" else passed.extension)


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
