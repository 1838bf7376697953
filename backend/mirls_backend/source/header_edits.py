"""Edits to the lists in a function's YAML header."""

from mirls_backend.model import Block, analysis
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span, line_around
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence


def append_entries(source: SourceMap, key: str, entries: list[str]) -> TextEdit:
    """Adds to a list, in the style that it is written in. A missing key goes just above `body`."""
    assert source.header is not None
    text = source.text
    keys = {name.value: (name, value) for name, value in source.header.entries}
    name, value = keys.get(key) or keys["body"]
    margin = text[line_around(text, name.start).start : name.start]
    lines = "".join(f"\n{margin}  - {entry}" for entry in entries)
    if key not in keys:
        return TextEdit(Span(name.start, name.start), f"{key}:{lines}\n{margin}")
    if not isinstance(value, Sequence) or not value.items:
        colon = text.index(":", name.end) + 1
        return TextEdit(Span(colon, max(colon, value.end) if value.end > value.start else colon), lines)
    end = value.items[-1].end
    if text[value.start] == "[":
        return TextEdit(Span(end, end), "".join(f", {entry}" for entry in entries))
    dash = text[line_around(text, value.start).start : value.start] + "- "
    last_line = line_around(text, end - 1)
    end = last_line.start + len(last_line.of(text).rstrip("\r\n"))
    return TextEdit(Span(end, end), "".join(f"\n{dash}{entry}" for entry in entries))


@analysis
def call_offsets(source: SourceMap) -> dict[Block, list[tuple[Span, int]]]:
    """Each `offset` under `callSites` and `calledGlobals` that points at an instruction, with its value."""
    function = source.function
    found: dict[Block, list[tuple[Span, int]]] = {}
    for key in ("callSites", "calledGlobals"):
        entries = source.header and source.header.get(key)
        for entry in entries.items if isinstance(entries, Sequence) else ():
            if not (isinstance(entry, Mapping) and (written := entry.get("offset"))):
                continue
            index, offset = _number(entry.get("bb")), _number(written)
            if 0 <= index < len(function.blocks) and 0 <= offset < len(function.blocks[index].instructions):
                found.setdefault(function.blocks[index], []).append((written.span, offset))
    return found


def _number(node: Node | None) -> int:
    """Negative for what is none."""
    try:
        return int(node.value, 0) if isinstance(node, Scalar) else -1
    except ValueError:
        return -1
