"""Parses one statement with ir.lark."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from mirls_grammar.ir.words import unquote
from mirls_grammar.llvm_ir.syntax import (
    POINTER,
    VOID,
    IrError,
    IrHeader,
    IrInstruction,
    IrType,
    IrValue,
    Statement,
)

Words = tuple[str, ...]
Access = tuple[Words, int | None]
Parameters = tuple[tuple[IrValue, ...], bool]

_OPCODE = re.compile(r'(?:%(?:[-\w$.]+|"[^"]*")\s*=\s*)?([a-z_]+)')
_UNSUPPORTED_WORDS = re.compile(
    r'"[^"]*"|(?<![-\w$.%@])'
    r"(asm|addrspace|vscale|personality|prefix|prologue|metadata|token|ptrauth|no_cfi"
    r"|dso_local_equivalent)\b"
)
_OPERAND_BUNDLE = re.compile(r'\[\s*("[^"]*")\s*\(')
_CHARACTER = re.compile(rb"\\([0-9A-Fa-f]{2})|(\\\\|.)", re.DOTALL)
_DEEPEST = 60


def _name(token: str) -> str:
    return unquote(token[1:])


def _alignment(token: Token | None) -> int | None:
    if token is not None and not (0 < int(token) <= 2**32 and int(token).bit_count() == 1):
        raise IrError(f"an alignment must be a power of two, not {token}")
    return None if token is None else int(token)


@v_args(inline=True)
class _Types(Transformer[Token, Any]):
    def plain_type(self, name: Token) -> IrType:
        return IrType(str(name))

    def named_type(self, name: Token) -> IrType:
        return IrType(f"%{_name(name)}")

    def pointer_type(self, _: IrType) -> IrType:
        return POINTER

    def array_type(self, length: Token, element: IrType) -> IrType:
        if int(length) < 0:
            raise IrError(f"a type cannot have {length} elements")
        return IrType("array", (element,), int(length))

    def vector_type(self, length: Token, element: IrType) -> IrType:
        return self.array_type(length, element)._replace(kind="vector")

    def struct_type(self, *members: IrType) -> IrType:
        return IrType("struct", members)

    def packed_type(self, *members: IrType) -> IrType:
        return IrType("packed", members)


@v_args(inline=True)
class _Values(_Types):
    def attributes(self, *words: str) -> Words:
        return words

    def attribute(self, *tokens: Token) -> str:
        return ("" if tokens[0].startswith('"') else " ").join(tokens)

    def typed(self, type: IrType, value: IrValue) -> IrValue:
        return value._replace(type=type)

    def argument(self, type: IrType, attributes: Words, value: IrValue) -> IrValue:
        return value._replace(type=type, attributes=attributes)

    def arguments(self, *values: IrValue) -> tuple[IrValue, ...]:
        return values

    def local(self, name: Token) -> IrValue:
        return IrValue("local", _name(name))

    def symbol(self, name: Token) -> IrValue:
        return IrValue("global", _name(name))

    def integer(self, digits: Token) -> IrValue:
        return IrValue("integer", str(digits))

    def boolean(self, word: Token) -> IrValue:
        return IrValue("integer", str(int(word == "true")))

    def real(self, digits: Token) -> IrValue:
        return IrValue("real", str(digits))

    def zero(self) -> IrValue:
        return IrValue("zero")

    def undefined(self) -> IrValue:
        return IrValue("undefined")

    def vector(self, *elements: IrValue) -> IrValue:
        return IrValue("vector", elements=elements)

    def aggregate(self, *members: IrValue) -> IrValue:
        return IrValue("aggregate", elements=members)

    def characters(self, string: Token) -> IrValue:
        written = _CHARACTER.findall(string[2:-1].encode(errors="surrogateescape"))
        codes = (int(digits, 16) if digits else plain[0] for digits, plain in written)
        return self.aggregate(*(IrValue("integer", str(code), type=IrType("i8")) for code in codes))

    def block_address(self, function: Token, label: Token) -> IrValue:
        return IrValue("blockaddress", _name(label), (self.symbol(function),))

    def splat(self, element: IrValue) -> IrValue:
        return IrValue("splat", elements=(element,))

    def constant_expression(self, expression: IrInstruction) -> IrValue:
        return IrValue("expression", expression=expression)


@v_args(inline=True)
class _Statements(_Values):
    def header(self, before: Words, result: IrType, _: Token, given: Parameters, after: Words) -> IrHeader:
        return IrHeader(before, result, *given, after)

    def parameters(self, *items: IrValue | Token) -> Parameters:
        return tuple(item for item in items if isinstance(item, IrValue)), "..." in items

    def parameter(self, type: IrType, attributes: Words, name: Token | None) -> IrValue:
        return IrValue("local", _name(name) if name else "", type=type, attributes=attributes)

    def signature(self, parameters: Parameters) -> bool:
        return parameters[1]

    def statement(self, result: Token | None, instruction: IrInstruction) -> IrInstruction:
        return instruction._replace(result=_name(result) if result else None)

    def binary(self, opcode: Token, words: Words, left: IrValue, right: IrValue) -> IrInstruction:
        return self.simple(opcode, words, left, right._replace(type=left.type))

    def compare(self, opcode: Token, words: Words, constant: Token | None, *both: IrValue) -> IrInstruction:
        return self.binary(opcode, (*words, str(constant)) if constant else words, *both)

    def cast(self, opcode: Token, words: Words, source: IrValue, type: IrType) -> IrInstruction:
        return IrInstruction(str(opcode), type, (source,), words)

    def simple(self, opcode: Token, words: Words, *operands: IrValue) -> IrInstruction:
        return IrInstruction(str(opcode), operands[0].type, operands, words)

    def element_pointer(self, words: Words, type: IrType, *operands: IrValue) -> IrInstruction:
        return IrInstruction("getelementptr", type, operands, words)

    def incoming(self, value: IrValue, label: Token) -> tuple[IrValue, str]:
        return value, _name(label)

    def phi(self, words: Words, type: IrType, *incoming: tuple[IrValue, str]) -> IrInstruction:
        values = tuple(value._replace(type=type) for value, _ in incoming)
        return IrInstruction("phi", type, values, words, tuple(label for _, label in incoming))

    def alloca(self, words: Words, type: IrType, count: IrValue | None, align: Token | None) -> IrInstruction:
        return IrInstruction("alloca", type, (count,) if count else (), words, (), _alignment(align))

    def access(self, ordering: Words, align: Token | None) -> Access:
        return ordering, _alignment(align)

    def load(self, words: Words, type: IrType, address: IrValue, access: Access) -> IrInstruction:
        return IrInstruction("load", type, (address,), words, (), access[1], ordering=access[0])

    def store(self, words: Words, value: IrValue, address: IrValue, access: Access) -> IrInstruction:
        return self.load(words, value.type, address, access)._replace(
            opcode="store", operands=(value, address)
        )

    def update(
        self, words: Words, operation: Token | None, address: IrValue, value: IrValue, access: Access
    ) -> IrInstruction:
        loading = self.load((*words, str(operation)) if operation else words, value.type, address, access)
        return loading._replace(opcode="atomicrmw", operands=(address, value))

    def exchange(
        self, words: Words, address: IrValue, expected: IrValue, value: IrValue, access: Access
    ) -> IrInstruction:
        loading = self.load(words, value.type, address, access)
        return loading._replace(opcode="cmpxchg", operands=(address, expected, value))

    def fence(self, ordering: Words) -> IrInstruction:
        return IrInstruction("fence", VOID, ordering=ordering)

    def extract(self, whole: IrValue, *indices: Token) -> IrInstruction:
        return IrInstruction("extractvalue", whole.type, (whole,), indices=tuple(map(int, indices)))

    def insert(self, whole: IrValue, member: IrValue, *indices: Token) -> IrInstruction:
        return IrInstruction("insertvalue", whole.type, (whole, member), indices=tuple(map(int, indices)))

    def call(
        self,
        tail: Words,
        words: Words,
        result: IrType,
        is_variadic: bool | None,
        callee: IrValue,
        arguments: tuple[IrValue, ...],
        after: Words,
    ) -> IrInstruction:
        words = (*tail, *words, *["..."] * bool(is_variadic))
        callee = callee._replace(type=POINTER, attributes=after)
        return IrInstruction("call", result, (callee, *arguments), words)

    def label(self, name: Token) -> str:
        return _name(name)

    def jump(self, label: str) -> IrInstruction:
        return IrInstruction("br", VOID, labels=(label,))

    def branch(self, condition: IrValue, *labels: str) -> IrInstruction:
        return IrInstruction("br", VOID, (condition,), labels=labels)

    def case(self, value: IrValue, label: str) -> tuple[IrValue, str]:
        return value, label

    def switch(self, value: IrValue, default: str, *cases: tuple[IrValue, str]) -> IrInstruction:
        values, labels = [each for each, _ in cases], [label for _, label in cases]
        return IrInstruction("switch", VOID, (value, *values), labels=(default, *labels))

    def indirect_jump(self, address: IrValue, *labels: str) -> IrInstruction:
        return IrInstruction("indirectbr", VOID, (address,), labels=labels)

    def ret(self, type: IrType, value: IrValue | None) -> IrInstruction:
        if (value is None) != (type == VOID):
            raise IrError("`ret` takes `void`, or a type and a value")
        return IrInstruction("ret", type, (value._replace(type=type),) if value else ())

    def unreachable(self) -> IrInstruction:
        return IrInstruction("unreachable", VOID)


@cache
def _grammar() -> Lark:
    return Lark.open(
        str(Path(__file__).with_name("ir.lark")),
        parser="lalr",
        lexer="basic",
        start=["header", "statement", "type"],
        g_regex_flags=re.ASCII,
        transformer=_Statements(),
    )


def _parse(statement: Statement, start: str) -> Any:
    line, text = statement
    depth = 0
    for bracket in re.findall(r'"[^"]*"|[][(){}<>]', text):
        depth += (bracket in "([{<") - (bracket in ")]}>")
        if depth > _DEEPEST:
            raise IrError(f"brackets are nested more than {_DEEPEST} deep", line)
    try:
        return _grammar().parse(text, start)
    except IrError as error:
        raise IrError(str(error), line) from None
    except UnexpectedInput as error:
        raise _explained(statement, error, start) from None


def _explained(statement: Statement, error: UnexpectedInput, start: str) -> IrError:
    line, text = statement
    opcode = _OPCODE.match(text)
    if word := next(filter(None, _UNSUPPORTED_WORDS.findall(text)), None):
        return IrError(f"`{word}` is not supported", line)
    if bundle := _OPERAND_BUNDLE.search(text):
        return IrError(f"the operand bundle `{bundle[1]}` is not supported", line)
    if start == "statement" and opcode and next(_grammar().lex(opcode[1])).type == "WORD":
        return IrError(f"the instruction `{opcode[1]}` is not supported", line)
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return IrError("the statement ends too soon", line + text.count("\n"))
    rest = text[error.pos_in_stream or 0 :].partition("\n")[0].strip()
    return IrError(f"cannot read the IR from `{rest[:40]}` on", line + max(error.line, 1) - 1)


def parse_header(statement: Statement) -> IrHeader:
    header: IrHeader = _parse(statement, "header")
    return header


def parse_instruction(statement: Statement) -> IrInstruction:
    instruction: IrInstruction = _parse(statement, "statement")
    return instruction._replace(line=statement.line)


def parse_type(statement: Statement) -> IrType:
    type: IrType = _parse(statement, "type")
    return type
