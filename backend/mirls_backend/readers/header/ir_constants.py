"""A constant as LLVM IR spells it. The inside of an expression, such as `ptrtoint`, is taken on trust."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NoReturn

from mirls_backend.model import Reference
from mirls_backend.model.operands import FLOAT_BITS
from mirls_backend.readers.body.dating import check_date, excuse_misprint
from mirls_backend.readers.body.floats import check_float
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.readers.header.schema import Reading
from mirls_backend.tables.versions import BYTE_TYPES_SINCE
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.yaml import Scalar

_TOKEN = lazy_pattern(r'[c%@]?"[^"]*"|[-+]s?nan\(\w*\)|<\s*\{|\}\s*>|[%@]?[\w.$+-]+|;.*|\S')
_CLOSERS = {"<": ">", "[": "]", "{": "}", "<{": "}>"}
_INTEGER_TYPE = lazy_pattern("[ib]0*[1-9][0-9]{0,6}")
_INTEGER = lazy_pattern("-?[0-9]+|[us]0x[0-9a-fA-F]+")
_EXPRESSIONS = (
    *("add", "sub", "mul", "xor", "trunc", "bitcast", "addrspacecast", "inttoptr", "ptrtoint", "ptrtoaddr"),
    *("getelementptr", "extractelement", "insertelement", "shufflevector", "ptrauth"),
)
_DEEPEST = 50


class _Type(NamedTuple):
    kind: str
    """The bracket that opens an aggregate, or else the whole name."""
    parts: tuple["_Type", ...] = ()
    length: int = 0
    is_scalable: bool = False

    def __str__(self) -> str:
        if self.kind not in _CLOSERS:
            return self.kind
        count = f"{'vscale x ' * self.is_scalable}{self.length} x " if self.kind in ("<", "[") else ""
        return f"{self.kind}{count}{', '.join(map(str, self.parts))}{_CLOSERS[self.kind]}"


class _StopError(Exception):
    """The rest is not checked: it has been reported, or is too rare to know."""


def check_constant(scalar: Scalar, reading: Reading) -> None:
    with suppress(_StopError):
        _Constant(scalar, reading).check()


class _Constant:
    def __init__(self, scalar: Scalar, reading: Reading) -> None:
        self._span = scalar.span
        self._reading = reading
        tokens = (token for token in _TOKEN.findall(scalar.value) if token[0] != ";")
        self._rest = ["".join(token.split()) if token[0] in "<}" else token for token in tokens][::-1]

    def check(self) -> None:
        self._value(self._type(0), 0)
        if self._rest:
            self._refuse(f"`{self._rest[-1]}` follows the constant")

    def _refuse(self, message: str, *, is_misprint: bool = False) -> NoReturn:
        self._reading.report.add(INVALID_VALUE, self._span, message)
        if is_misprint:
            excuse_misprint(self._reading.report, self._reading.tables)
        raise _StopError

    def _next(self) -> str:
        if not self._rest:
            self._refuse("expected a type and a whole value, such as `double 1.5`")
        return self._rest.pop()

    def _take(self, token: str) -> bool:
        is_next = self._rest[-1:] == [token]
        if is_next:
            self._rest.pop()
        return is_next

    def _expect(self, token: str) -> None:
        if (found := self._next()) != token:
            self._refuse(f"expected `{token}`, found `{found}`")

    def _items(self, opener: str) -> Iterator[None]:
        """Pauses for the caller to read each."""
        if not self._take(_CLOSERS[opener]):
            yield
            while self._take(","):
                yield
            self._expect(_CLOSERS[opener])

    def _type(self, depth: int) -> _Type:
        word = self._next()
        if depth > _DEEPEST or word in ("target", "token", "x86_mmx", "x86_amx"):
            raise _StopError
        if word in ("<", "["):
            type = self._sequence_type(word, depth)
        elif word in _CLOSERS:
            parts = tuple(self._type(depth + 1) for _ in self._items(word))
            type = _Type(word, parts, len(parts))
        else:
            type = self._simple_type(word)
        if self._rest[-1:] in (["*"], ["("], ["addrspace"]):
            raise _StopError
        return type

    def _sequence_type(self, opener: str, depth: int) -> _Type:
        is_scalable = opener == "<" and self._take("vscale") and self._take("x")
        length = self._next()
        if not re.fullmatch("[0-9]{1,19}", length) or (opener == "<" and int(length) == 0):
            self._refuse(f"`{length}` is not a number of elements")
        self._expect("x")
        element = self._type(depth + 1)
        self._expect(_CLOSERS[opener])
        return _Type(opener, (element,), int(length), is_scalable)

    def _simple_type(self, word: str) -> _Type:
        if word == "ptr" and self._take("addrspace"):
            self._expect("(")
            space = self._next()
            self._expect(")")
            return _Type("ptr" if space == "0" else f"ptr addrspace({space})")
        if word[0] == "%" and self._rest[-1:] != ["*"]:
            self._refuse(f"llc knows no named types here; spell `{word}` out", is_misprint=True)
        if not (word in ("ptr", *FLOAT_BITS) or word[0] == "%" or _INTEGER_TYPE.fullmatch(word)):
            self._refuse(f"expected a type and a value, such as `double 1.5`, but `{word}` is no type")
        if word[0] == "b" and word != "bfloat":
            reading = self._reading
            check_date(BYTE_TYPES_SINCE, f"the type `{word}`", self._span, reading.tables, reading.report)
        return _Type(word)

    def _value(self, type: _Type, depth: int) -> None:
        word, is_pointer = self._next(), type.kind.startswith("ptr")
        if word in ("undef", "poison", "zeroinitializer") or (word == "null" and (is_pointer or not depth)):
            return
        if word in _EXPRESSIONS:
            self._skip_expression()
        elif word == type.kind and word in _CLOSERS:
            self._elements(type, depth)
        elif word == "splat" and type.kind == "<":
            self._expect("(")
            self._element(type.parts[0], depth)
            self._expect(")")
        elif word.startswith('c"') and type.parts == (_Type("i8"),) and type.kind == "[":
            self._check_length(type, len(re.sub(rb"\\(?:\\|[0-9a-fA-F]{2})", b"_", word[2:-1].encode())))
        elif is_pointer:
            self._address(word, depth)
        else:
            self._number(word, type)

    def _element(self, wanted: _Type, depth: int) -> None:
        if (found := self._type(depth + 1)) != wanted:
            self._refuse(f"an element is `{found}`, but the type has `{wanted}` there")
        self._value(wanted, depth + 1)

    def _elements(self, type: _Type, depth: int) -> None:
        count = 0
        for count, _ in enumerate(self._items(type.kind), start=1):
            if count > type.length:
                self._refuse(f"the value has more elements than the {type.length} of `{type}`")
            self._element(type.parts[min(count, len(type.parts)) - 1], depth)
        self._check_length(type, count)
        if type.kind == "[" and not (count or depth):
            self._refuse("llc cannot read `[]` alone; write `zeroinitializer`")

    def _check_length(self, type: _Type, count: int) -> None:
        if count != type.length:
            noun = "lanes" if type.kind == "<" else "elements"
            self._refuse(f"the type has {type.length} {noun}, but the value has {count}")

    def _skip_expression(self) -> None:
        depth = 0
        while (token := self._next()) != ")" or depth > 1 or self._rest[-1:] == ["("]:
            depth += (token == "(") - (token == ")")

    def _address(self, word: str, depth: int) -> None:
        if word == "blockaddress":
            self._block_address()
        elif word in ("dso_local_equivalent", "no_cfi"):
            self._next()
        elif word[0] != "@":
            self._refuse(f"`{word}` is not an address")
        elif not depth:
            self._refuse("llc cannot read a global's address as a constant", is_misprint=True)

    def _block_address(self) -> None:
        self._expect("(")
        function = self._next()
        self._expect(",")
        block = self._next()
        self._expect(")")
        if not (function[0] == "@" and block[0] == "%" and function[1:] and block[1:]):
            self._refuse("expected a function and a block, as in `blockaddress(@f, %next)`")
        if block[1:].isdigit():
            self._refuse("llc cannot take the address of a block that has only a number", is_misprint=True)
        names = self._reading.references()
        if names.check_at(Reference("GLOBAL", function, "function"), self._span):
            names.check_at(Reference("IR_BLOCK", f"%ir-block.{block[1:]}", function), self._span)

    def _number(self, word: str, type: _Type) -> None:
        reading = self._reading
        if type.kind in FLOAT_BITS:
            problems_before = len(reading.report)
            check_float(type.kind, word, self._span, INVALID_VALUE, reading.tables, reading.report)
            if len(reading.report) > problems_before:
                raise _StopError
        elif type.kind in _CLOSERS:
            self._refuse(f"`{word}` cannot start a value of the type `{type}`")
        elif not (_INTEGER.fullmatch(word) or (word in ("true", "false") and type.kind == "i1")):
            self._refuse(f"`{word}` is not an `{type}`")
