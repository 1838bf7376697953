"""What a function, or a part of its text, names."""

from bisect import bisect_left
from collections.abc import Iterator

from mirls_backend.model import BlockAddress, ExternalSymbol, Function, analysis
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions import Mention, mentions
from mirls_grammar.text import Span


def mentions_in(source: SourceMap, span: Span) -> list[Mention]:
    ordered, starts = _in_order(source)
    return ordered[bisect_left(starts, span.start) : bisect_left(starts, span.end)]


@analysis
def _in_order(source: SourceMap) -> tuple[list[Mention], list[int]]:
    ordered = sorted(mentions(source), key=lambda mention: mention.span)
    return ordered, [mention.span.start for mention in ordered]


def ir_in_values(function: Function) -> Iterator[str]:
    """Its constants and block addresses, which are spelt as IR."""
    yield from function.header.constants.values()
    for instruction in function.instructions():
        yield from (operand.name for operand in instruction.operands if isinstance(operand, BlockAddress))


def ir_in_pointers(function: Function) -> Iterator[str]:
    """The constant expressions that its memory operands point at."""
    return (pointee.strip("`") for pointee in _pointees(function) if pointee.startswith("`"))


def external_symbols(function: Function) -> Iterator[str]:
    """Each as it is written after `&`."""
    for instruction in function.instructions():
        yield from (each.name[1:] for each in instruction.operands if isinstance(each, ExternalSymbol))
    calls = (pointee for pointee in _pointees(function) if pointee.startswith("call-entry &"))
    yield from (pointee.partition("&")[2] for pointee in calls)


def _pointees(function: Function) -> Iterator[str]:
    return (access.pointee for each in function.instructions() for access in each.memory_operands)
