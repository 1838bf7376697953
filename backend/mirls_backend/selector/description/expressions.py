"""The expressions in patterns. Python's parser reads them, and nothing but this module evaluates them."""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from typing import Any

from mirls_backend.described.file import DescriptionError
from mirls_backend.selector.code import signed
from mirls_backend.toml.table import unknown

Names = Mapping[str, Any]
Expression = Callable[[Names], Any]

_LONGEST = 400
_WIDEST = 4096


def _width(bits: int) -> int:
    if not 0 <= bits <= _WIDEST:
        raise ValueError(f"{bits} is not a number of bits from 0 to {_WIDEST}")
    return bits


_ON_INTEGERS: dict[object, Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: lambda number, bits: number << _width(bits),
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_ON_ANYTHING: dict[object, Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
    ast.Not: operator.not_,
}
_FUNCTIONS: dict[str, tuple[int, Callable[..., int]]] = {
    "signed": (2, lambda number, bits: signed(number, _width(bits))),
    "unsigned": (2, lambda number, bits: number % (1 << _width(bits))),
    "fits_signed": (2, lambda number, bits: number == signed(number, _width(bits))),
    "fits_unsigned": (2, lambda number, bits: 0 <= number < 1 << _width(bits)),
    "is_power_of_two": (1, lambda number: number > 0 and number.bit_count() == 1),
    "log2": (1, lambda number: number.bit_length() - 1),
    "min": (2, min),
    "max": (2, max),
}


def compile_expression(text: str, known: Collection[str], place: str) -> Expression:
    """`known` are the names that it may use; `place` is its file and key."""
    text = " ".join(text.split())
    try:
        if len(text) > _LONGEST:
            raise ValueError(f"an expression may have at most {_LONGEST} characters")
        compiled = _compile(ast.parse(text, mode="eval").body, known)
    except (SyntaxError, RecursionError):
        raise DescriptionError(f"{place}: `{text}` is not an expression") from None
    except ValueError as error:
        raise DescriptionError(f"{place}: {error} (in `{text[:60]}`)") from None

    def evaluate(names: Names) -> Any:
        try:
            return compiled(names)
        except KeyError as error:
            raise DescriptionError(f"{place}: `{text}` finds no entry for {error}") from None
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise DescriptionError(f"{place}: `{text}` has no value here: {error}") from None

    return evaluate


def _on_integers(function: Callable[..., int]) -> Callable[..., int]:
    def checked(*numbers: object) -> int:
        if not all(isinstance(number, int) for number in numbers):
            raise TypeError("it calculates with something that is not an integer")
        return function(*numbers)

    return checked


def _operation(node: ast.AST) -> Callable[..., Any]:
    if type(node) in _ON_INTEGERS:
        return _on_integers(_ON_INTEGERS[type(node)])
    if type(node) not in _ON_ANYTHING:
        raise ValueError("that operator is not allowed")
    return _ON_ANYTHING[type(node)]


def _compile(node: ast.expr, known: Collection[str]) -> Expression:
    def applied(function: Callable[..., Any], *arguments: ast.expr) -> Expression:
        parts = [_compile(argument, known) for argument in arguments]
        return lambda names: function(*[part(names) for part in parts])

    match node:
        case ast.Constant(int() | str() as value):
            return lambda _: value
        case ast.Name(name):
            if name not in known:
                raise ValueError(unknown("name", name, known))
            return operator.itemgetter(name)
        case ast.BinOp(left, operation, right):
            return applied(_operation(operation), left, right)
        case ast.UnaryOp(sign, operand):
            return applied(_operation(sign), operand)
        case ast.Subscript(whole, index):
            return applied(operator.getitem, whole, index)
        case ast.Tuple(items):
            return applied(lambda *values: values, *items)
        case ast.Call(ast.Name(name), arguments, []):
            return applied(_function(name, len(arguments)), *arguments)
    return _compile_logic(node, known)


def _function(name: str, given: int) -> Callable[..., int]:
    if name not in _FUNCTIONS:
        raise ValueError(unknown("function", name, _FUNCTIONS))
    count, function = _FUNCTIONS[name]
    if given != count:
        raise ValueError(f"`{name}` takes {count} argument{'s' * (count > 1)}")
    return _on_integers(function)


def _compile_logic(node: ast.expr, known: Collection[str]) -> Expression:
    match node:
        case ast.Compare(left, operations, rest):
            parts = [_compile(part, known) for part in (left, *rest)]
            steps = list(zip(map(_operation, operations), parts, parts[1:], strict=False))
            return lambda names: all(holds(first(names), second(names)) for holds, first, second in steps)
        case ast.BoolOp(operation, values):
            parts = [_compile(part, known) for part in values]
            combine = all if isinstance(operation, ast.And) else any
            return lambda names: combine(part(names) for part in parts)
        case ast.IfExp(test, body, orelse):
            condition, chosen, otherwise = (_compile(part, known) for part in (test, body, orelse))
            return lambda names: chosen(names) if condition(names) else otherwise(names)
    raise ValueError(f"`{ast.unparse(node)}` is not allowed in an expression")
