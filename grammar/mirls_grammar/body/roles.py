"""Tells what each token of a line is for, whether or not the line parses.

It goes by the separators and by the shapes of the tokens, so a fault spoils no more than its own operand.
Real files have few distinct runs of shapes, and each is looked at once.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from mirls_grammar.body.scanner import UNKNOWN, scan_unplaced
from mirls_grammar.named_tuple import NamedTuple

LineKind = Literal["empty", "label", "successors", "liveins", "instruction"]

NAMED_TOKENS = frozenset((
    "WORD", "STRING", "INTEGER", "HEX", "FLOAT", "SCALAR_TYPE", "POINTER_TYPE", "INTEGER_TYPE", "PHYSICAL",
    "VIRTUAL", "LABEL", "BLOCK", "STACK_SLOT", "FIXED_SLOT", "CONSTANT", "JUMP_TABLE_INDEX",
    "SUBREGISTER_INDEX", "IR_BLOCK", "IR_VALUE", "GLOBAL", "EXTERNAL", "MC_SYMBOL", "IR_CONSTANT",
    "METADATA_ID", "METADATA_WORD", "FLOAT_TYPE", "NAMED_FLOAT",
))  # fmt: skip
"""The types in tokens.lark. Any other token is spelt out in body.lark."""

_PREFIXES = ("%stack", "%fixed-stack", "%const", "%jump-table", "%subreg", "%ir", "%ir-block")
_LISTS: dict[str, LineKind] = {
    **dict.fromkeys(("successors", "LIKE_SUCCESSORS"), "successors"),
    **dict.fromkeys(("liveins", "LIKE_LIVEINS"), "liveins"),
}
_LIST_ITEMS: dict[tuple[str, ...], LineKind] = {(":", "BLOCK"): "successors", (":", "PHYSICAL"): "liveins"}
_CAPITALISED = ("CAPITALISED", "CFI_INSTRUCTION")
_WORDS = ("WORD", "LIKE_SUCCESSORS", "LIKE_LIVEINS", *_CAPITALISED)
_Shapes = tuple[str, ...]


class Roles(NamedTuple):
    """Each number is the index of a token. A range is empty where a separator has nothing after it."""

    kind: LineKind
    """Of the line's first statement."""
    results: tuple[range, ...]
    flags: range
    opcode: int | None
    operands: tuple[range, ...]
    memory_operands: tuple[range, ...]
    separators: tuple[int, ...]
    """The tokens after each of which the next result or operand starts."""
    registers: tuple[int, ...]
    written: tuple[int, ...]
    """The registers that are results, or have a flag that makes them definitions."""


def roles_of(spellings: Iterable[str]) -> Roles:
    return _roles(tuple(map(_shape, spellings)))


@lru_cache(maxsize=1 << 15)
def _shape(spelling: str) -> str:
    """The spelling of a keyword or mark, and else a type, with words and `%` names told further apart."""
    type = next((token.type for token in scan_unplaced(spelling)), UNKNOWN)
    if type == UNKNOWN or spelling == "$":
        return UNKNOWN
    if type not in NAMED_TOKENS or spelling == "CFI_INSTRUCTION":
        return spelling
    if type != "WORD":
        return "PREFIX" if spelling in _PREFIXES else type
    if spelling.lower().startswith(("suc", "live")) and spelling.replace("-", "").isalpha():
        return "LIKE_SUCCESSORS" if spelling[0] in "sS" else "LIKE_LIVEINS"
    return "WORD" if spelling.islower() else "CAPITALISED"


@lru_cache(maxsize=4096)
def _roles(shapes: _Shapes) -> Roles:
    kind = _kind(shapes)
    start, end = _instruction_extent(kind, shapes)
    memory = _find(shapes, "::", start, end)
    equals = _find(shapes, "=", start, memory)
    opcode = _opcode(shapes, range(start, memory), equals if equals < memory else -1)
    operands_start = memory if opcode is None else opcode + 1
    has_equals = equals < operands_start
    flags_end = memory if opcode is None else opcode
    results_end = equals if has_equals else _start_of_flags(shapes, start, opcode) if opcode else flags_end
    results = _between_commas(shapes, start, results_end)
    if opcode is None and has_equals:
        # With the opcode left out, the operands start where the flags end.
        rest = range(equals + 1, memory)
        flags_end = operands_start = next((each for each in rest if not _is_keyword(shapes[each])), memory)
    operands = _between_commas(shapes, operands_start, memory)
    if opcode is not None and shapes[opcode] == "CFI_INSTRUCTION":
        operands = _with_directive_whole(shapes, operands)
    separators = [result.stop for result in results[:-1]]
    if results:
        separators += [equals] if has_equals else [] if opcode is None else [opcode]
    separators += [operand.stop for operand in operands[:-1]]
    registers = [index for index in range(len(shapes)) if _is_register(shapes, index)]
    last_result = equals if equals < memory else results_end
    return Roles(
        kind,
        results,
        range(results_end + has_equals, flags_end),
        opcode,
        operands,
        (_between_commas(shapes, memory + 1, end) or (range(end, end),)) if memory < end else (),
        tuple(separators),
        tuple(registers),
        tuple(index for index in registers if start <= index < last_result or _has_def_flag(shapes, index)),
    )


def _kind(shapes: _Shapes) -> LineKind:
    if not shapes:
        return "empty"
    if shapes[0] in ("LABEL", "BLOCK"):
        return "label"
    misspelt = _LIST_ITEMS.get(shapes[1:3]) if shapes[0] in _WORDS else None
    return _LISTS.get(shapes[0]) or misspelt or "instruction"


def _instruction_extent(kind: LineKind, shapes: _Shapes) -> tuple[int, int]:
    """Without a label before it or braces around it. Empty, at the end, if there is no instruction."""
    start, end = 0, len(shapes)
    if kind == "label":
        start = min(_find(shapes, ":", 0, end) + 1, end)
        kind = _kind(shapes[start:])
    if kind != "instruction":
        return end, end
    start += shapes[start] == "}"
    return start, end - (shapes[-1] == "{")


def _find(shapes: _Shapes, shape: str, start: int, end: int) -> int:
    return next((index for index in range(start, end) if shapes[index] == shape), end)


def _outside_brackets(shapes: _Shapes, within: range) -> Iterator[int]:
    depth = 0
    for index in within:
        shape = shapes[index]
        # No bracket holds a `=`, so one that is open there lacks its end.
        depth = 0 if shape == "=" else max(depth + (shape == "(") - (shape == ")"), 0)
        if not depth:
            yield index


def _between_commas(shapes: _Shapes, start: int, end: int) -> tuple[range, ...]:
    if start >= end:
        return ()
    commas = [index for index in _outside_brackets(shapes, range(start, end)) if shapes[index] == ","]
    return tuple(map(range, [start, *(comma + 1 for comma in commas)], [*commas, end]))


def _opcode(shapes: _Shapes, within: range, equals: int) -> int | None:
    """The first word that is not a register's class, a snippet's name for a result, or a misspelt flag."""
    for index in _outside_brackets(shapes, within):
        if shapes[index] not in _WORDS or (index > within.start and shapes[index - 1] in (".", ":")):
            continue
        following = shapes[index + 1 : within.stop]
        if shapes[index] in _CAPITALISED:
            if index > equals or following[0] not in ("=", ","):
                return index
        elif index > equals and following[:1] != (",",) and shapes[index - 1 : index] != (UNKNOWN,):
            after_flags = next((each for each in following if not _is_keyword(each)), "")
            if after_flags not in _CAPITALISED:
                return index
    return None


def _start_of_flags(shapes: _Shapes, start: int, opcode: int) -> int:
    index = opcode
    while index > start and _is_keyword(shapes[index - 1]):
        index -= 1
    return index


def _with_directive_whole(shapes: _Shapes, operands: tuple[range, ...]) -> tuple[range, ...]:
    """A directive is one operand with commas of its own. Only a trailer, which has a keyword, may follow."""
    trailers = tuple(each for each in operands[1:] if each and _is_keyword(shapes[each.start]))
    if not operands:
        return ()
    return range(operands[0].start, trailers[0].start - 1 if trailers else operands[-1].stop), *trailers


def _is_keyword(shape: str) -> bool:
    return shape.islower()


def _is_register(shapes: _Shapes, index: int) -> bool:
    if shapes[index] == "PREFIX":
        return shapes[index + 1 : index + 2] != (".",)
    return shapes[index] in ("VIRTUAL", "PHYSICAL")


def _has_def_flag(shapes: _Shapes, register: int) -> bool:
    flags = shapes[_start_of_flags(shapes, 0, register) : register]
    return "def" in flags or "implicit-def" in flags
