"""Operands' spans for the features that need thousands of them after every edit."""

from mirls_backend.model import Block, Site, analysis
from mirls_backend.source.map import SourceMap
from mirls_grammar.text import Span


def kept_span(source: SourceMap, site: Site) -> Span:
    """As `source.span`. Its place in its line is kept with the block, so no edit elsewhere costs a parse."""
    instruction, index = site
    start, known = source.line_start(instruction), _spans_in_lines(instruction.block)
    key = instruction.index, index
    if key not in known:
        known[key] = source.span(site).shifted(-start)
    return known[key].shifted(start)


@analysis
def _spans_in_lines(_: Block) -> dict[tuple[int, int], Span]:
    return {}
