"""A function's blocks, numbers and local names."""

import re
from collections.abc import Iterator

from mirls_grammar.ir.body import CALLS, OPCODES, TERMINATORS, Item, returns_void
from mirls_grammar.ir.function import IrFunction
from mirls_grammar.ir.outline import Entity
from mirls_grammar.ir.problems.printed import is_plainly_right
from mirls_grammar.ir.problems.problem import LOCAL_USE, NO_TYPE, IrProblem, undefined, words_from
from mirls_grammar.ir.words import NAME, symbol_of
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around

_LABEL_USE = lazy_pattern(rf"label\s++(%{NAME})")
_AFTER_AN_OPERAND = """
    to unwind within from cleanup catch filter syncscope unordered monotonic acquire release acq_rel seq_cst x
    addrspace null none undef poison zeroinitializer true false splat blockaddress dso_local_equivalent no_cfi
    ptrauth c label
""".split()  # noqa: SIM905
_WORD_AFTER_AN_OPERAND = lazy_pattern(
    rf"[(\[{{]|[)\]}}]|(?:[%@!#]{NAME}|(?<![\w.])\d++|:|(?<=[)\]])|\bret void|\bunreachable)"
    r"[ \t\r]*+\n\s*+([A-Za-z]\w*+)"
)
_CALLEE = lazy_pattern(rf"@{NAME}\(")
_TYPE = lazy_pattern(r" ++(?:void|ptr|i\d++|float|double|label)\b")


def function_problems(
    code: str, entity: Entity, function: IrFunction, types: frozenset[str]
) -> Iterator[IrProblem]:
    body = entity.body
    if body is None:
        if code.find("%", *entity.span) >= 0:
            names = {each.symbol for each in function.arguments}
            yield from undefined(LOCAL_USE, code, entity.span, NO_TYPE, names, types)
    elif not is_plainly_right(code, entity.span, body, function, types):
        items = [item for item in function.items if item.opcode != "record"]
        problems = [*_block_problems(code, entity, items), *_name_problems(code, items)]
        yield from problems[:1] or _use_problems(code, entity, items, types)


def _place(code: str, item: Item) -> Span:
    return item.symbol_span or words_from(code, item.span.start)


def _block_problems(code: str, entity: Entity, items: list[Item]) -> Iterator[IrProblem]:
    statements = [item for item in items if item.opcode != "argument"]
    if not statements:
        help = "`unreachable` will do for any function"
        yield IrProblem(
            "syntax", entity.symbol_span, f"the body of `{entity.symbol}` needs an instruction", help
        )
    elif entity.body and (before := code[entity.body.start : statements[0].span.start].lstrip()):
        span = words_from(code, statements[0].span.start - len(before))
        yield IrProblem("syntax", span, "expected a label or an IR instruction")
    for item, following in zip(statements, [*statements[1:], None], strict=False):
        if word := _stray_word(code, item):
            help = "a comment in the IR starts with `;`" * word[1][0].isupper()
            yield IrProblem("syntax", Span(*word.span(1)), f"`{word[1]}` is not an IR instruction", help)
        if (following is None or following.opcode == "label") and item.opcode not in TERMINATORS:
            message = "this block of the IR must end with a terminator, such as `ret`, `br` or `unreachable`"
            yield IrProblem("syntax", _place(code, item), message)


def _stray_word(code: str, item: Item) -> re.Match[str] | None:
    """The first word of a line, where the line before is complete and the word cannot add to it."""
    if code.find("\n", *item.span) < 0:
        return None
    depth = 0
    for found in _WORD_AFTER_AN_OPERAND.finditer(code, *item.span):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        word = found[1]
        if (
            not word
            or depth
            or word in _AFTER_AN_OPERAND
            or word in OPCODES
            or re.fullmatch(r"[us]0x\w+", word)
        ):
            continue
        if item.opcode not in CALLS or word[0].isupper():
            return found
        # Any attribute may follow a call's arguments, but no type does.
        if _CALLEE.search(code, item.span.start, found.end()) and _TYPE.match(code, found.end()):
            return found
    return None


def _name_problems(code: str, items: list[Item]) -> Iterator[IrProblem]:
    seen: set[str] = set()
    following = 0
    for item in (each for each in items if each.symbol):
        number = int(item.symbol[1:21]) if item.is_numbered else None
        if item.opcode in ("store", "fence", "br", "ret") or (
            item.opcode in CALLS and returns_void(code, item.span)
        ):
            yield IrProblem(
                "syntax", _place(code, item), "this instruction gives no value, so it takes no name"
            )
        elif number is not None and number < following:
            help = (
                "arguments, blocks and results that have no name share one count, even if it is not written"
            )
            message = f"the next number in this function is {following}, so this cannot be {item.symbol[1:]}"
            yield IrProblem("syntax", _place(code, item), message, help)
        elif item.symbol in seen and item.symbol != "%":
            yield IrProblem("redefinition", _place(code, item), f"this function already has `{item.symbol}`")
        following = following if number is None else number + 1
        seen.add(item.symbol)


def _use_problems(code: str, entity: Entity, items: list[Item], types: frozenset[str]) -> Iterator[IrProblem]:
    labels = [item.symbol for item in items if item.opcode == "label"]
    no_block = list(undefined(_LABEL_USE, code, entity.span, "this function has no block `{}`", set(labels)))
    defined = {item.symbol for item in items if item.symbol} | {
        symbol_of(each.span.of(code)) for each in no_block
    }
    yield from no_block
    yield from undefined(LOCAL_USE, code, entity.span, "the IR has no value or type `{}`", defined, types)
    for use in _LABEL_USE.finditer(code, *entity.span):
        if symbol_of(use[1]) == labels[0] and "uselistorder" not in line_around(code, use.start()).of(code):
            yield IrProblem("syntax", Span(*use.span(1)), "no branch may go to a function's first block")
