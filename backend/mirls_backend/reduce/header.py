"""The steps that remove a header's keys, and the entries below them."""

from collections.abc import Iterator, Sequence

from mirls_backend.engine import CheckedFile
from mirls_backend.reduce.parts import Parts, deletions, whole_lines, without_spans
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions import mentions
from mirls_grammar import yaml
from mirls_grammar.text import Span

# Without `tracksRegLiveness`, nothing would keep the result from reading registers that have no value.
_STAYING = ("name", "body", "tracksRegLiveness")
_POINTING_INTO_THE_BODY = ("callSites", "calledGlobals", "debugValueSubstitutions", "liveins")
_LISTED = {
    "registers": "%",
    "stack": "%stack.",
    "fixedStack": "%fixed-stack.",
    "constants": "%const.",
    "entries": "%jump-table.",
}


def keys(checked: CheckedFile) -> Parts[Span]:
    spans = [span for name, span in _keys(checked) if name not in _STAYING]
    return deletions(checked.text, spans, is_screened=True)


def keys_about_code(checked: CheckedFile) -> Parts[Span]:
    """They would stand in the way of removing instructions."""
    return deletions(checked.text, [span for name, span in _keys(checked) if name in _POINTING_INTO_THE_BODY])


def _keys(checked: CheckedFile) -> Iterator[tuple[str, Span]]:
    for offset, source in checked.functions:
        for key, value in source.header.entries:
            yield key.value, _lines(source, key, value).shifted(offset)


def entries(checked: CheckedFile) -> Parts[Span]:
    """What a key lists, or holds, on lines of their own. The last has to go with its key."""
    spans: list[Span] = []
    for offset, source in checked.functions:
        for key, value in source.header.entries:
            inner = [span for span, _ in _inside(source, value) if span.start > key.end]
            spans += (span.shifted(offset) for span in inner if len(set(inner)) == len(inner) > 1)
    return deletions(checked.text, spans, is_screened=True)


def unused_entries(checked: CheckedFile) -> Parts[Span]:
    """The registers, slots, constants and jump tables that nothing names."""
    lists: dict[Span, set[Span]] = {}
    spans: list[Span] = []
    for offset, source in checked.functions:
        named = {str(each.symbol) for each in mentions(source) if each.access != "declaration"}
        for outer, value in source.header.entries:
            is_table = outer.value == "jumpTable" and isinstance(value, yaml.Mapping)
            for key, node in (
                value.entries if is_table and isinstance(value, yaml.Mapping) else [(outer, value)]
            ):
                items = [each for each in _inside(source, node) if each[0].start > key.end]
                if key.value in _LISTED and items:
                    lists[_lines(source, outer, value).shifted(offset)] = {
                        s.shifted(offset) for s, _ in items
                    }
                    spans += (
                        s.shifted(offset) for s, item in items if _LISTED[key.value] + _id(item) not in named
                    )

    def without(gone: Sequence[Span]) -> str:
        left = set(gone)
        for whole, own in lists.items():
            if own <= left:
                left = left - own | {whole}
        return without_spans(checked.text, left)

    return Parts(list(dict.fromkeys(spans)), without)


def _id(item: yaml.Node) -> str:
    pairs = item.entries if isinstance(item, yaml.Mapping) else ()
    return next(
        (node.value for key, node in pairs if key.value == "id" and isinstance(node, yaml.Scalar)), ""
    )


def _inside(source: SourceMap, node: yaml.Node) -> list[tuple[Span, yaml.Node]]:
    if isinstance(node, yaml.Mapping):
        return [(_lines(source, key, value), value) for key, value in node.entries]
    return (
        [(_lines(source, item, item), item) for item in node.items] if isinstance(node, yaml.Sequence) else []
    )


def _lines(source: SourceMap, first: yaml.Node, last: yaml.Node) -> Span:
    end = first.start + len(source.text[first.start : max(first.end, last.end)].rstrip())
    return whole_lines(source.text, first.start, end)
