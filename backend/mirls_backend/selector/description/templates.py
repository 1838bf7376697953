"""The instructions that a pattern or a calling convention emits."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from mirls_backend.described.file import DescriptionError
from mirls_backend.selector.code import (
    ASSEMBLY,
    CALL,
    SLOT,
    UNTYPED,
    Code,
    MemoryAccess,
    Node,
    Operand,
    Type,
    Use,
    Value,
    signed,
)
from mirls_backend.selector.description.expressions import Expression, compile_expression
from mirls_backend.selector.description.lines import (
    WrittenInstruction,
    integer_of,
    items_of,
    lines_of,
    register_of,
)
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.toml.table import unknown

_TAKES_IMMEDIATES = ("G_IS_FPCLASS", "G_FENCE")

Bindings = dict[str, Any]
_Result = Callable[[Bindings, Type], Value | str]


class _Step(NamedTuple):
    opcode: str
    results: list[_Result]
    operands: list[Expression]
    memory: list[Expression]


class CodeTemplate:
    def __init__(
        self,
        text: str,
        place: str,
        tables: Subtarget,
        known: Collection[str],
        *,
        defines: Collection[str] = (),
    ) -> None:
        """`known` are the names that are bound beforehand; `defines` are those that it must define."""
        self._place = place
        self._tables = tables
        self._known = set(known) - set(defines)
        self._awaited = set(defines)
        self._steps = [self._step(line) for line in lines_of(text, place)]
        if self._awaited:
            raise self._error(f"nothing defines the result `%{min(self._awaited)}`")

    def _error(self, cause: str) -> DescriptionError:
        return DescriptionError(f"{self._place}: {cause}")

    def _step(self, line: WrittenInstruction) -> _Step:
        opcode = self._tables.opcode(line.opcode)
        if opcode is None and line.opcode not in (CALL, SLOT, ASSEMBLY):
            raise self._error(unknown("opcode", line.opcode, self._tables.opcode_names))
        self._check_pseudo(line)
        is_spliced = any("{" in operand for operand in line.operands)
        given = len(line.results) + sum(not operand.startswith("implicit") for operand in line.operands)
        if opcode and not (is_spliced or opcode.is_variadic) and given != len(opcode.operands):
            raise self._error(f"`{line.opcode}` has {len(opcode.operands)} operands, not {given}")
        operands, memory = ([self._operand(each) for each in part] for part in (line.operands, line.memory))
        results = [self._result(result, opcode, index) for index, result in enumerate(line.results)]
        return _Step(line.opcode, results, operands, memory)

    def _check_pseudo(self, line: WrittenInstruction) -> None:
        first = line.operands[0] if line.operands else ""
        if line.opcode == CALL and not first.startswith("&"):
            raise self._error(f"`{CALL}` takes a function's name first, such as `&memcpy`")
        if line.opcode == ASSEMBLY and not first.startswith('&"'):
            raise self._error(f'`{ASSEMBLY}` takes its text first, such as `&"nop"`')
        is_size = len(line.operands) == 1 and 0 < (integer_of(first) or 0) < 2**32
        if line.opcode == SLOT and not (is_size and len(line.results) == 1):
            raise self._error(f"`{SLOT}` takes a number of bytes, and gives an address")

    def operand_list(self, text: str, place: str) -> Callable[[Bindings], tuple[Operand, ...]]:
        """Compiles operands that may name what the template defines."""
        operands = [self._operand(item, place) for item in items_of(text, place)]
        return lambda bindings: tuple(_evaluated(operands, bindings, place))

    def _operand(self, text: str, place: str = "") -> Expression:
        place = place or self._place
        if register := register_of(text):
            before, name, after, kind = register
            if name not in self._known or kind:
                cause = f"`{text}` may have a class only where it is defined"
                raise DescriptionError(f"{place}: {cause if kind else f'`%{name}` is not defined yet'}")
            if after and self._tables.subregister_index(after[1:]) is None:
                raise self._error(unknown("subregister", after[1:], self._tables.subregister_index_names))
            return lambda names: Use(before, names[name], after) if before or after else names[name]
        if (number := integer_of(text)) is not None:
            return lambda _: number
        if re.fullmatch(r'&"[^"{]*"', text):
            return lambda _: text
        texts = re.split(r"\{(.*?)\}", text)
        for register in re.findall(r"\$(\w+)", " ".join(texts[::2])):
            if register != "noreg" and self._tables.register(register) is None:
                raise DescriptionError(
                    f"{place}: {unknown('register', register, self._tables.register_names)}"
                )
        parts = [compile_expression(part, self._known, place) for part in texts[1::2]]
        if texts[::2] == ["", ""]:
            return parts[0]
        return lambda names: (
            texts[0]
            + "".join(f"{part(names)}{after}" for part, after in zip(parts, texts[2::2], strict=True))
        )

    def _result(self, text: str, opcode: Opcode | None, index: int) -> _Result:
        register = register_of(text)
        is_generic = opcode is None or opcode.name.startswith("G_")
        if register is None and text.startswith("$") and not is_generic:
            self._operand(text)
            return lambda *_: text
        if register is None or register.before or register.after:
            raise self._error(f"`{text}` cannot be a result")
        name, kind = register.name, register.kind
        if name in self._known:
            raise self._error(f"`%{name}` is already defined")
        self._known.add(name)
        if name in self._awaited:
            self._awaited.remove(name)
            return lambda bindings, _: bindings[name]
        type = Type.named(kind)
        register_class = None if type or is_generic else self._tables.register_class(kind)
        if kind and not (type or register_class):
            what = "type" if is_generic else "type or register class"
            raise self._error(unknown(what, kind, () if is_generic else self._tables.register_class_names))
        if opcode and not (kind or is_generic):
            register_class = opcode.operands[index].register_class if index < len(opcode.operands) else None
            if register_class is None:
                raise self._error(f"`%{name}` needs a type or a class, as in `%{name}:i32`")

        def define(bindings: Bindings, default: Type) -> Value:
            bindings[name] = value = Value(type or (UNTYPED if register_class else default), register_class)
            return value

        return define

    def write(self, code: Code, bindings: Bindings, default: Type = UNTYPED) -> None:
        """Adds the temporaries to `bindings`. A generic one whose type is not written has `default`."""
        for step in self._steps:
            operands = list(_evaluated(step.operands, bindings, self._place))
            node = Node(step.opcode, [each(bindings, default) for each in step.results], operands, code.line)
            accesses = (each(bindings) for each in step.memory)
            node.memory = tuple(a for each in accesses for a in (each if type(each) is tuple else [each]))
            node.origin = self._place
            if node.is_generic:
                self._complete(node, code)
            code.add(node)

    def _complete(self, node: Node, code: Code) -> None:
        """Lets a generic instruction be written with bare integers, and without a memory operand."""
        typed = [each for each in (*node.results, *node.inputs) if isinstance(each, Value)]
        if any(value.type == UNTYPED for value in typed):
            raise self._error(f"every register of `{node.opcode}` needs a type, not a class")
        if node.opcode in ("G_CONSTANT", "G_FCONSTANT"):
            if not (node.results and len(node.operands) == 1 and isinstance(node.operands[0], int)):
                raise self._error(f"`{node.opcode}` takes one integer")
            node.operands = [signed(node.operands[0], node.result.type.bits)]
        elif typed and node.opcode not in _TAKES_IMMEDIATES:
            type = (node.inputs[0] if node.inputs and node.opcode != "G_SELECT" else typed[0]).type
            type = Type("i", 32) if node.opcode.endswith("_VECTOR_ELT") else type
            node.operands = [code.constant(type, n) if isinstance(n, int) else n for n in node.operands]
        if node.opcode in ("G_LOAD", "G_STORE") and not node.memory:
            node.memory = (MemoryAccess(node.opcode[2:].lower(), node.type, 1),)
        node.alignment = min(
            (each.alignment for each in node.memory if isinstance(each, MemoryAccess)), default=1
        )


def _evaluated(operands: list[Expression], bindings: Bindings, place: str) -> Iterator[Operand]:
    for operand in operands:
        value = operand(bindings)
        for each in value if type(value) is tuple else (value,):
            if not isinstance(each.value if isinstance(each, Use) else each, Value | int | str):
                raise DescriptionError(f"{place}: an operand must be a register, an integer or a string")
            yield int(each) if isinstance(each, bool) else each
