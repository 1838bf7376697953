"""Numbers a function's registers, blocks or slots from 0, in the order that they are defined."""

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.proposal import Proposal
from mirls_backend.source.file_check import stale_checks_note
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions import Mention, Symbol, mentions
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.source.words import body_lines
from mirls_grammar.body import parse_line

_KINDS = {"registers": ("%",), "blocks": ("%bb",), "slots": ("%stack", "%fixed-stack")}


def renumberings(analysis: CheckedFile, offset: int) -> list[Proposal]:
    """For the function at `offset`; none for what is in order already."""
    placed = analysis.function_at(offset)
    if placed is None:
        return []
    base, source = placed
    proposals = []
    for noun, kinds in _KINDS.items():
        found = [m for m in mentions(source) if m.symbol.kind in kinds and m.symbol.name.isdecimal()]
        numbers = _new_numbers(source, found)
        changed = {symbol: number for symbol, number in numbers.items() if symbol.name != number}
        if not changed:
            continue
        proposal = Proposal(f"renumber-{noun}", f"Renumber {noun}", is_repair=False)
        if refusal := _obstacle(source, found, numbers):
            proposals.append(proposal._replace(refusal=refusal))
            continue
        edits = tuple(
            TextEdit(m.name_span.shifted(base), changed[m.symbol]) for m in found if m.symbol in changed
        )
        note = stale_checks_note(analysis, changed, offset)
        proposals.append(
            proposal._replace(title=proposal.title + (f" ({note})" if note else ""), edits=edits)
        )
    return proposals


def _new_numbers(source: SourceMap, found: list[Mention]) -> dict[Symbol, str]:
    if found and found[0].symbol.kind == "%":
        in_body = [mention for mention in found if source.body_span.touches(mention.span.start)]
        order = [*(mention for mention in in_body if mention.access == "write"), *in_body, *found]
    else:
        order = [mention for mention in found if mention.access == "declaration"]
    by_kind: dict[str, list[Symbol]] = {}
    for symbol in dict.fromkeys(mention.symbol for mention in order):
        by_kind.setdefault(symbol.kind, []).append(symbol)
    return {symbol: str(number) for symbols in by_kind.values() for number, symbol in enumerate(symbols)}


def _obstacle(source: SourceMap, found: list[Mention], numbers: dict[Symbol, str]) -> str:
    """A new number could otherwise give a meaning to a name that has none, or hide a mistake."""
    function = source.function
    declared: set[Symbol] = set()
    for symbol, _, _, access in found:
        if symbol not in numbers:
            return f"{symbol} is not defined"
        if access == "declaration":
            if symbol in declared:
                return f"{symbol} is defined twice"
            declared.add(symbol)
    is_suspect = function.broken.blocks or function.broken.successors
    if function.broken.header or (
        is_suspect and any(parse_line(line).problem for _, line in body_lines(source))
    ):
        return "the function has a syntax error"
    return ""
