"""Spacing and indentation as llc prints them.

Comments, blank lines, broken lines and the lines whose columns a test checks stay as they are.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise

from mirls_backend.ide.pinned_lines import PinnedLines
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar import yaml
from mirls_grammar.body import Node, Token, parse_line, span_of
from mirls_grammar.documents import split_documents
from mirls_grammar.text import Span

_STEP = 2
_VALUE_COLUMN = 17
_LINE = re.compile(r"^([ \t]*+)((?>(?:[ \t]*+[^ \t\r\n]++)*))([ \t]*+)(?=\r?$)", re.MULTILINE)
_SPACED_BRACKETS = ("label", "memory_operand")


def formatting_edits(text: str) -> list[TextEdit]:
    """In order. It needs no target, since only white space changes."""
    edits, pinned = [], PinnedLines(text)
    for document in split_documents(text):
        header, problems = yaml.read_yaml(document.text) if document.kind == "function" else (None, [])
        if isinstance(header, yaml.Mapping) and not problems:
            is_pinned = partial(pinned.holds, document.offset)
            for span, wanted in _in_function(document.text, header, is_pinned):
                if span.of(document.text) != wanted and not is_pinned(span.start):
                    edits.append(TextEdit(span.shifted(document.offset), wanted))
    return sorted(edits)


def _in_function(text: str, header: yaml.Mapping, is_pinned: Callable[[int], bool]) -> Iterator[TextEdit]:
    for span, wanted, pattern in _header_gaps(text, header):
        if re.fullmatch(pattern, span.of(text)):
            yield TextEdit(span, wanted)
    body = header.get("body")
    if isinstance(body, yaml.BlockScalar) and text[body.start] == "|" and not body.stray_lines:
        margin = header.start - (text.rfind("\n", 0, header.start) + 1)
        yield from _in_body(text, body, margin + _STEP if margin == 0 else body.indent, is_pinned)


def _header_gaps(text: str, node: yaml.Node) -> Iterator[tuple[Span, str, str]]:
    """Each gap between two nodes, what belongs there, and what it must hold now to be changed."""
    is_flow = text.startswith(("{", "["), node.start)
    items: list[Span] = []
    if isinstance(node, yaml.Mapping):
        for key, value in node.entries:
            if not isinstance(value, yaml.Null):
                width = 0 if is_flow else _VALUE_COLUMN - len(key.value) + isinstance(value, yaml.BlockScalar)
                yield Span(key.end, value.start), ": ".ljust(width), r" *: +"
            items.append(Span(key.start, value.end))
            yield from _header_gaps(text, value)
    elif isinstance(node, yaml.Sequence):
        for item in node.items:
            items.append(item.span)
            yield from _header_gaps(text, item)
    if is_flow and items:
        opening, closing = text[node.start], text[node.end - 1]
        yield Span(node.start, items[0].start), f"{opening} ", r"[{\[] *"
        yield from ((Span(first.end, second.start), ", ", r" *, *") for first, second in pairwise(items))
        yield Span(items[-1].end, node.end), f" {closing}", r" *[}\]]"


def _in_body(
    text: str, body: yaml.BlockScalar, margin: int, is_pinned: Callable[[int], bool]
) -> Iterator[TextEdit]:
    lines = [line for line in _LINE.finditer(text, *body.content) if line.start() < body.content.end]
    is_stated = re.match(r"\|[+-]?\d", text[body.start : body.start + 3]) is not None
    # The first line sets the margin of all, so it moves only if every line can move with it.
    if is_stated or any(
        line[2] and (_respaced(line[2]) is None or is_pinned(line.start())) for line in lines
    ):
        margin = body.indent
    shift = margin - body.indent
    is_first, is_in_bundle = not is_stated, False
    for line in lines:
        indent, content = line[1], line[2]
        layout = _respaced(content)
        if layout is None:
            is_in_bundle = content.endswith("{") or (is_in_bundle and not content.startswith("}"))
        elif not content or content.startswith(";"):
            if shift:
                yield TextEdit(
                    Span(*line.span(1)), " " * (len(indent.expandtabs()) + shift) if content else ""
                )
        else:
            spaced, first, last_brace = layout
            is_nested = is_in_bundle and first != "}"
            depth = 0 if first == "label" or is_first else 1 + is_nested
            yield TextEdit(Span(*line.span()), " " * (margin + _STEP * depth) + spaced + _kept_blank(line))
            is_in_bundle = last_brace == "{" or (is_in_bundle and not last_brace and first != "label")
        is_first = is_first and not content


def _kept_blank(line: re.Match[str]) -> str:
    """llc itself leaves one after an empty list, and after a CFI directive that has no operands."""
    return line[3] if re.search(r"(?:successors:|liveins:|CFI_INSTRUCTION \w+)$|;", line[2]) else ""


@lru_cache(maxsize=4096)
def _respaced(line: str) -> tuple[str, str, str] | None:
    """The line's new text, its first node's kind or token, and its last brace. None if it is broken."""
    tree, problem = parse_line(line)
    if problem:
        return None
    leaves = list(_leaves(tree, tree))
    if not leaves:
        return line, "", ""
    spaced = line[: span_of(leaves[0][0]).end]
    for (before, _, before_parent), (after, grandparent, parent) in pairwise(leaves):
        gap = line[span_of(before).end : span_of(after).start]
        # LLVM 21 prints two spaces before a trailer.
        is_trailer = parent is not before_parent and parent.kind.endswith("trailer") and gap == "  "
        is_kept = gap.strip() or is_trailer or (parent is before_parent and parent.kind == "mnemonic")
        spaced += gap if is_kept else _gap(before, before_parent, after, parent, grandparent)
        spaced += after
    first = tree.children[0]
    braces = [token for token in tree.tokens if token in ("{", "}")]
    rest = line[span_of(leaves[-1][0]).end :]
    return (
        spaced + rest,
        first.kind if isinstance(first, Node) else str(first),
        str(braces[-1]) if braces else "",
    )


def _leaves(node: Node, parent: Node) -> Iterator[tuple[Token, Node, Node]]:
    """Each token with the two nodes above it, the nearer one last."""
    for child in node.children:
        if isinstance(child, Node):
            yield from _leaves(child, node)
        else:
            yield child, parent, node


def _gap(before: Token, before_parent: Node, after: Token, parent: Node, grandparent: Node) -> str:
    if before in ("(", "<") or after in (",", ")", ">", ":"):
        return ""
    if after == "(":
        is_size = (grandparent.kind, parent.kind) == ("memory_operand", "typed")
        return " " if is_size or parent.kind in _SPACED_BRACKETS else ""
    if before == "," and before_parent.kind == "custom_mask":
        return ""
    is_suffix = parent.kind in ("subregister", "annotation") or (
        before == ":" and before_parent.kind in ("livein", "asm_flag")
    )
    return "" if is_suffix else " "
