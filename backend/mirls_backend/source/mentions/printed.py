"""What llc calls a function's registers, blocks and slots when it prints them.

It numbers each kind in the order in which it meets them, whatever the input says. Only names survive.
"""

from collections import defaultdict
from collections.abc import Iterable

from mirls_backend.model import analysis
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions.header import header_mentions
from mirls_backend.source.mentions.symbols import NUMBERED_KINDS, Symbol


def register_order(source: SourceMap, unlisted: str = "") -> list[str]:
    """Such as `3` and `sum`. `unlisted` is one to take for absent from `registers:`."""
    listed = source.header.get("registers")
    in_header = sorted(
        (each for each in header_mentions(source) if each.symbol.kind == "%"),
        key=lambda each: not (listed and listed.span.touches(each.span.start)),
    )
    in_body = (operand for each in source.function.instructions() for _, operand in each.operation.virtuals)
    names = [each.symbol.name for each in in_header if each.symbol.name != unlisted]
    return [*dict.fromkeys([*names, *(operand.text[1:] for operand in in_body)])]


def printed_registers(order: Iterable[str]) -> dict[str, str]:
    return {name: str(place) if name.isdecimal() else name for place, name in enumerate(order)}


@analysis
def printed_names(source: SourceMap) -> dict[Symbol, str]:
    """A pass may number blocks and slots again."""
    declared = defaultdict(list)
    for mention in header_mentions(source):
        if mention.access == "declaration" and mention.symbol.kind in NUMBERED_KINDS:
            declared[mention.symbol.kind].append(mention.symbol)
    declared["%bb"] = [Symbol("%bb", str(block.number)) for block in source.function.blocks]
    declared["%fixed-stack"].reverse()
    names = {symbol: str(place) for symbols in declared.values() for place, symbol in enumerate(symbols)}
    return names | {Symbol("%", old): new for old, new in printed_registers(register_order(source)).items()}
