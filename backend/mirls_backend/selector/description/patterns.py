"""Patterns: what they match, and the matching."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple, TypeVar

from mirls_backend.described.file import DescriptionError
from mirls_backend.selector.code import REFINED, Code, Node, Operand, Type, Value
from mirls_backend.selector.description.expressions import compile_expression
from mirls_backend.selector.description.lines import WrittenInstruction, integer_of, lines_of, register_of
from mirls_backend.selector.description.templates import Bindings, CodeTemplate
from mirls_backend.tables import Subtarget
from mirls_backend.toml.table import Table, unknown

_BUILT_IN = ("bits", "size", "align", "memory")
_DEEPEST = 6
_HAS_EFFECTS = re.compile(r"G_(LOAD|PHI|DYN_STACKALLOC|STACKSAVE|ATOMIC\w+|INTRINSIC_W_SIDE_EFFECTS)")
"""Their results depend on where they stand, so they cannot be folded into a user."""
_COMMUTES = frozenset({"G_ADD", "G_MUL", "G_AND", "G_OR", "G_XOR", "G_FADD", "G_FMUL"})


class Vocabulary(NamedTuple):
    """What every pattern of a target may name."""

    tables: Subtarget
    maps: Mapping[str, object]
    fragments: Mapping[str, list["Fragment"]]


class _Attempt(NamedTuple):
    bindings: Bindings
    code: Code
    """What the fragments that have matched so far emit."""
    depth: int


_Test = Callable[[Operand, _Attempt], bool]


class _Matcher:
    """Compiles `match`, and collects the names that it binds."""

    def __init__(self, table: Table, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._place = table.place("match")
        self._known = {*_BUILT_IN, *vocabulary.maps}
        self._inner: dict[str, WrittenInstruction] = {}
        """The lines that no operand has named yet."""

    def _lines(self, text: str) -> WrittenInstruction:
        """Gives the last, and keeps the others for its operands."""
        lines = lines_of(text, self._place)
        if not lines:
            raise self._error("expected an instruction")
        self._inner = {self._defined(line): line for line in lines[:-1]}
        return lines[-1]

    def _finish(self, table: Table, defines: Collection[str]) -> None:
        if self._inner:
            raise self._error(f"nothing uses `%{next(iter(self._inner))}`")
        self._when = compile_expression(table.get("when", str, "1"), self._known, table.place("when"))
        emit, tables = table.get("emit", str, ""), self._vocabulary.tables
        self._emit = CodeTemplate(emit, table.place("emit"), tables, self._known, defines=defines)

    def _error(self, cause: str) -> DescriptionError:
        return DescriptionError(f"{self._place}: {cause}")

    def _defined(self, line: WrittenInstruction) -> str:
        register = register_of(line.results[0]) if len(line.results) == 1 else None
        if register is None or _HAS_EFFECTS.fullmatch(line.opcode):
            raise self._error(f"`{line.opcode}` cannot be folded into another instruction")
        return register.name

    def _instruction(self, line: WrittenInstruction) -> Callable[[Node, _Attempt], bool]:
        tables = self._vocabulary.tables
        opcode = tables.opcode(REFINED.get(line.opcode, line.opcode))
        if opcode is None or not line.opcode.startswith("G_"):
            generic = [name for name in tables.opcode_names if name.startswith("G_")]
            raise self._error(unknown("generic opcode", line.opcode, generic))
        given = len(line.results) + len(line.operands)
        expected = len(opcode.operands) + (line.opcode in ("G_ATOMIC_LOAD", "G_ATOMIC_STORE"))
        if given != expected and not opcode.is_variadic:
            raise self._error(f"`{line.opcode}` has {expected} operands, not {given}")
        if not all(map(register_of, line.results)):
            raise self._error(f"the results of `{line.opcode}` must be virtual registers")
        tests = [self._operand(each) for each in (*line.results, *line.operands)]

        def matches(node: Node, attempt: _Attempt) -> bool:
            if node.opcode != line.opcode or len(node.results) + len(node.operands) != len(tests):
                return False
            operands = node.operands
            if (
                node.opcode in _COMMUTES
                and isinstance(operands[0], Value)
                and operands[0].constant is not None
            ):
                operands = operands[::-1]
            return all(
                test(each, attempt) for test, each in zip(tests, (*node.results, *operands), strict=True)
            )

        return matches

    def _operand(self, text: str) -> _Test:
        if register := register_of(text):
            return self._register(register.name, register.kind)
        if found := re.fullmatch(r"\{([A-Za-z_]\w*)(?::([\w-]+))?\}", text, re.ASCII):
            name, kind = found[1], found[2]
            self._declare(name)
            if kind and not Type.named(kind):
                return self._fragment(name, kind)
            return lambda operand, attempt: (
                _has_type(operand, kind) and _bind(attempt, name, _literal(operand))
            )
        if (number := integer_of(text)) is None and not re.fullmatch(r"[a-z_]+|intrinsic\(@[\w.]+\)", text):
            raise self._error(f"`{text}` is not `%name`, `{{name}}`, an integer or a predicate")
        return lambda operand, _: _literal(operand) == (text if number is None else number)

    def _declare(self, name: str) -> None:
        if name in _BUILT_IN or name in self._vocabulary.maps:
            raise self._error(f"the name `{name}` is taken")
        self._known.add(name)

    def _register(self, name: str, kind: str) -> _Test:
        if kind and Type.named(kind) is None:
            raise self._error(f"`{kind}` is not a type such as `i32`, `f64` or `v4i32`")
        self._declare(name)
        line = self._inner.pop(name, None)
        inner = self._instruction(line) if line else None

        def matches(operand: Operand, attempt: _Attempt) -> bool:
            if not (
                isinstance(operand, Value) and _has_type(operand, kind) and _bind(attempt, name, operand)
            ):
                return False
            return inner is None or (operand.definition is not None and inner(operand.definition, attempt))

        return matches

    def _fragment(self, name: str, kind: str) -> _Test:
        fragments = self._vocabulary.fragments
        if kind not in fragments:
            raise self._error(unknown("fragment", kind, fragments))

        def matches(operand: Operand, attempt: _Attempt) -> bool:
            if not isinstance(operand, Value) or attempt.depth == _DEEPEST:
                return False
            given = (each.give(operand, attempt) for each in fragments[kind])
            return _bind(attempt, name, next((each for each in given if each is not None), None))

        return matches

    def _attempt(self, type: Type, node: Node | None, line: int, depth: int) -> _Attempt:
        alignment, memory = (node.alignment, node.memory) if node else (1, ())
        built_in = dict(zip(_BUILT_IN, (type.bits, type.size, alignment, memory), strict=True))
        return _Attempt({**self._vocabulary.maps, **built_in}, Code(line), depth)


class Fragment(_Matcher):
    KEYS = ("match", "when", "emit", "gives")

    def __init__(self, table: Table, vocabulary: Vocabulary) -> None:
        super().__init__(table, vocabulary)
        operand = table.get("match", str).strip()
        if "=" in operand:
            root = self._lines(operand)
            name = self._defined(root)
            self._inner[name], operand = root, f"%{name}"
        self._root = self._operand(operand)
        self._finish(table, ())
        self._gives = self._emit.operand_list(table.get("gives", str), table.place("gives"))

    def give(self, value: Value, outer: _Attempt) -> tuple[Operand, ...] | None:
        attempt = self._attempt(value.type, value.definition, outer.code.line, outer.depth + 1)
        if not (self._root(value, attempt) and self._when(attempt.bindings)):
            return None
        self._emit.write(attempt.code, attempt.bindings, value.type)
        outer.code.nodes += attempt.code.nodes
        return self._gives(attempt.bindings)


class Pattern(_Matcher):
    KEYS = ("match", "when", "emit")

    def __init__(self, table: Table, vocabulary: Vocabulary) -> None:
        super().__init__(table, vocabulary)
        root = self._lines(table.get("match", str))
        self.opcode = root.opcode
        self._root = self._instruction(root)
        table.get("emit", str)
        self._finish(table, [register.name for register in map(register_of, root.results) if register])

    def apply(self, node: Node) -> list[Node] | None:
        """What replaces `node`, if it matches."""
        attempt = self._attempt(node.type, node, node.line, 0)
        if not (self._root(node, attempt) and self._when(attempt.bindings)):
            return None
        self._emit.write(attempt.code, attempt.bindings, node.type)
        return attempt.code.nodes


def first_match(patterns: Mapping[str, list[Pattern]], node: Node) -> list[Node] | None:
    """`patterns` are by opcode."""
    replacements = (pattern.apply(node) for pattern in patterns.get(node.opcode, ()))
    return next((nodes for nodes in replacements if nodes is not None), None)


def _has_type(operand: Operand, kind: str | None) -> bool:
    return not kind or (isinstance(operand, Value) and str(operand.type) == kind)


def _literal(operand: Operand) -> object:
    return operand.constant if isinstance(operand, Value) else operand


def _bind(attempt: _Attempt, name: str, value: object) -> bool:
    return value is not None and attempt.bindings.setdefault(name, value) == value


def has_features(table: Table, tables: Subtarget) -> bool:
    """Whether the subtarget has each of `features`, and lacks each that starts with `-`."""
    wanted = table.strings("features", [])
    for name in (feature.removeprefix("-") for feature in wanted):
        if name not in tables.feature_names:
            raise table.error("features", unknown("feature", name, tables.feature_names))
    return all((each.removeprefix("-") in tables.features) != each.startswith("-") for each in wanted)


def has_opcodes(table: Table, tables: Subtarget) -> bool:
    """Whether this version of LLVM has each of `needs`."""
    return all(map(tables.opcode, table.strings("needs", [])))


_Kind = TypeVar("_Kind", Pattern, Fragment)


def read_patterns(kind: type[_Kind], table: Table, key: str, vocabulary: Vocabulary) -> Iterator[_Kind]:
    """Those that the subtarget can use. The others are validated too, unless they need a missing opcode."""
    for entry in table.tables(key):
        entry.allow(*kind.KEYS, "each", "features", "needs")
        if not has_opcodes(entry, vocabulary.tables):
            continue
        patterns = [kind(row, vocabulary) for row in _rows(entry, kind.KEYS)]
        if has_features(entry, vocabulary.tables):
            yield from patterns


def _rows(entry: Table, keys: Collection[str]) -> Iterator[Table]:
    """The entry once for each row of `each`, with `<name>` filled in."""
    for row in list(entry.tables("each")) or [entry.holding({})]:
        texts = {key: entry.get(key, str) for key in keys if key in entry.data}
        for name, value in row.data.items():
            if not isinstance(value, str | int):
                raise row.error(name, "expected a string or an integer")
            texts = {key: text.replace(f"<{name}>", str(value)) for key, text in texts.items()}
        for key, text in texts.items():
            if missing := re.search(r"<\w+>", text):
                raise row.error("", f"`{key}` uses `{missing[0]}`, which `each` does not give")
        yield entry.holding(texts)
