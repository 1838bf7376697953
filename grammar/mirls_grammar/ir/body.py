"""Cuts an IR function into its arguments, blocks and instructions, and numbers those that have no name."""

import re
from collections.abc import Iterable, Iterator

from mirls_grammar.ir.words import NAME, STRING, WORD_START, symbol_of, top_level_separators
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

TERMINATORS = frozenset((
    "ret", "br", "switch", "indirectbr", "invoke", "callbr", "resume", "catchswitch", "catchret",
    "cleanupret", "unreachable",
))  # fmt: skip
CALLS = frozenset(("call", "invoke", "callbr"))
_PRODUCERS = frozenset((
    "fneg", "add", "fadd", "sub", "fsub", "mul", "fmul", "udiv", "sdiv", "fdiv", "urem", "srem", "frem",
    "shl", "lshr", "ashr", "and", "or", "xor", "extractelement", "insertelement", "shufflevector",
    "extractvalue", "insertvalue", "alloca", "load", "cmpxchg", "atomicrmw", "getelementptr", "trunc", "zext",
    "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "ptrtoint", "ptrtoaddr", "inttoptr",
    "bitcast", "addrspacecast", "icmp", "fcmp", "phi", "select", "freeze", "va_arg", "landingpad",
    "catchpad", "cleanuppad", "catchswitch",
))  # fmt: skip
OPCODES = TERMINATORS | CALLS | _PRODUCERS | {"store", "fence"}

_TAIL = r"(?:(?:must|no)?tail\s++)?"
_OPERATION = r"(?:(?<=atomicrmw)(?:\s++(?:volatile|elementwise))*\s++\w++)?"
_CONSTANT = r"(?:\s++(?:inbounds|nuw|nusw|nsw|inrange\([^()]*+\)))*\s*+\("
_COMMON_OPERANDS = (
    r"(?>(?:[\s,]*+(?:%[\w.$-]++(?!\s*+=)|[@!][\w.$-]++"
    r"|(?:i?-?\d++|ptr|label|align|inbounds|n[su]w|to)(?![\w.$:-])))*)\s*+"
)
"""They start no statement. Taking them with the token before saves most turns of the loop."""
_TOKEN = lazy_pattern(
    rf"""(?: (?P<result>%{NAME}) \s*+ = \s*+ {_TAIL} (?P<assigned>\w*+) {_OPERATION}
    | {WORD_START} (?: (?P<label>{NAME}): | (?P<record>\#dbg_|uselistorder\b)
        | {_TAIL} (?P<opcode>{"|".join(sorted(OPCODES))}) (?![\w.$-]|{_CONSTANT}) {_OPERATION} )
    | (?P<opening>[({{\[]) | (?P<closing>[)}}\]]) | [%@!]?{STRING} | [%@!\#]?[\w.$-]++
    ) {_COMMON_OPERANDS}""",
    re.VERBOSE,
)
_ARGUMENT_NAME = lazy_pattern(rf"(%{NAME})\s*+\Z")
_VOID_RESULT = lazy_pattern(
    rf"(?:%{NAME}\s*+=\s*+)?(?:\w++(?:\s*+\(\d++\))?\s++)*?void\b(?!\s*+\((?:[^()]|\([^()]*+\))*\)\s*+\*)"
)


class Item(NamedTuple):
    """An argument, the start of a block, or an instruction."""

    opcode: str
    """Or `argument`, `label`, or `record` for a debug record or a `uselistorder`."""
    symbol: str
    """What the IR calls it, whether or not that is written; empty if it is no value."""
    symbol_span: Span | None
    """Where that is written."""
    span: Span
    """Empty for the start of a block that has no label."""

    @property
    def is_numbered(self) -> bool:
        return self.symbol[1:].isdecimal()


def parameters_of(code: str, name_end: int, limit: int) -> list[Span]:
    """Without their commas. An empty list of parameters has one empty span."""
    start = code.find("(", name_end, limit) + 1 or name_end + 1
    ends = list(top_level_separators(code, start - 1, limit))
    return [Span(first, end - 1) for first, end in zip([start, *ends], ends, strict=False)]


def arguments_of(code: str, parameters: list[Span]) -> Iterator[Item]:
    return _numbered(_arguments(code, parameters))


def _arguments(code: str, parameters: list[Span]) -> Iterator[Item]:
    for span in parameters:
        name = _ARGUMENT_NAME.search(code, *span)
        # With nothing before it, it is a type.
        if name and code[span.start : name.start()].strip():
            yield Item("argument", symbol_of(name[1]), Span(*name.span(1)), span)
        elif span.of(code).strip() not in ("", "..."):
            yield Item("argument", "%", None, span)


def items_of(code: str, parameters: list[Span], body: Span) -> list[Item]:
    return list(_numbered((*_arguments(code, parameters), *_statements(code, body))))


def _numbered(items: Iterable[Item]) -> Iterator[Item]:
    """One that has no name takes the number after the last, and numbers may be skipped."""
    following = 0
    for written in items:
        item = written._replace(symbol=f"%{following}") if written.symbol == "%" else written
        if item.is_numbered:
            following = int(item.symbol[1:21]) + 1
        yield item


def _statements(code: str, body: Span) -> Iterator[Item]:
    starts = list(_starts(code, body))
    is_in_block = False
    for start, limit in zip(starts, [*(each.start() for each in starts[1:]), body.end], strict=False):
        span = Span(start.start(), start.start() + len(code[start.start() : limit].rstrip()))
        if start["label"]:
            yield Item("label", symbol_of(f"%{start['label']}"), Span(*start.span("label")), span)
            is_in_block = True
            continue
        if not is_in_block and start["record"] != "uselistorder":
            yield Item("label", "%", None, Span(span.start, span.start))
        opcode = start["assigned"] or start["opcode"] or ("record" if start["record"] else "")
        is_in_block = opcode not in TERMINATORS and start["record"] != "uselistorder"
        if start["result"]:
            yield Item(opcode, symbol_of(start["result"]), Span(*start.span("result")), span)
        else:
            is_value = opcode in _PRODUCERS or (opcode in CALLS and not returns_void(code, span))
            yield Item(opcode, "%" * is_value, None, span)


def returns_void(code: str, call: Span) -> bool:
    return _VOID_RESULT.match(code, *call) is not None


def _starts(code: str, body: Span) -> Iterator[re.Match[str]]:
    depth = 0
    for token in _TOKEN.finditer(code, *body):
        if group := token.lastgroup:
            depth += (group == "opening") - (group == "closing")
            if depth <= 0 and group not in ("opening", "closing"):
                yield token
