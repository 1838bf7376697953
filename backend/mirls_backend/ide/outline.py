"""A file's structure: its symbols, what folds, and what a selection grows through."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.cursor import cursor_at
from mirls_backend.model import Block
from mirls_backend.model.place import at_declaration
from mirls_backend.readers.body.text import rest_of_line
from mirls_backend.source.map import SourceMap
from mirls_backend.source.words import block_text
from mirls_grammar import yaml
from mirls_grammar.body import parse_line, span_of
from mirls_grammar.text import Span

_COMMENTS = re.compile(r"(?:^[ \t]*[;#].*\n){2,}", re.MULTILINE)
_FUNCTION_NAME = re.compile(r"""^name:[ \t]+['"]?([^\s'"#]+)""", re.MULTILINE)


class Entry(NamedTuple):
    kind: str
    """`function`, `block`, `slot`, `constant` or `jump-table`; in a log, `pass`."""
    name: str
    detail: str
    span: Span
    name_span: Span
    children: tuple["Entry", ...] = ()


class Fold(NamedTuple):
    span: Span
    is_comment: bool = False


def outline(analysis: CheckedFile) -> list[Entry]:
    entries = []
    for base, document in zip(analysis.offsets, analysis.documents, strict=True):
        if document.name:
            parts = _parts(document.checked.source, base) if document.checked else ()
            span = trimmed(analysis.text, Span(base, base + len(document.text)))
            entries.append(
                Entry("function", document.name, "", span, document.name_span.shifted(base), tuple(parts))
            )
    return entries


def function_names(text: str) -> list[tuple[str, Span]]:
    """A quick look at a file that is not being checked."""
    return [(name[1], Span(*name.span(1))) for name in _FUNCTION_NAME.finditer(text)]


def _parts(source: SourceMap, base: int) -> Iterator[Entry]:
    function = source.function
    declared = [
        *(("slot", name, f"{slot.size} bytes") for name, slot in function.frame.objects.items()),
        *(("constant", name, "") for name in function.header.constants),
        *(("jump-table", name, "") for name in function.header.jump_tables),
    ]
    spans = {name: source.span(at_declaration(name)).shifted(base) for _, name, _ in declared}
    for kind, name, detail in sorted(declared, key=lambda row: spans[row[1]]):
        yield Entry(kind, name, detail, spans[name], spans[name])
    for block in function.blocks:
        if block.number >= 0:
            successors = function.successors[block]
            detail = f"→ {', '.join(map(str, successors))}" if successors else ""
            yield Entry(
                "block",
                block_title(block),
                detail,
                block_extent(source, block).shifted(base),
                source.span(block).shifted(base),
            )


def block_title(block: Block) -> str:
    return f"bb.{max(block.number, 0)}" + (f".{block.name}" if block.name else "")


def block_extent(source: SourceMap, block: Block) -> Span:
    """From its label to the end of its last line."""
    return trimmed(source.text, block_text(source, block))


def trimmed(text: str, span: Span) -> Span:
    """Without the space at its end."""
    end = span.end
    while end > span.start and text[end - 1].isspace():
        end -= 1
    return Span(span.start, end)


def folds(analysis: CheckedFile) -> list[Fold]:
    """Some are of one line only."""
    spans = []
    modules = {part.module.text for part in analysis.parts if part.module}
    for base, document in zip(analysis.offsets, analysis.documents, strict=True):
        if document.name is not None or document.text in modules:
            spans.append(Span(base, base + len(document.text)))
        if document.checked:
            spans += (span.shifted(base) for span in _function_folds(document.checked.source))
    text = analysis.text
    comments = [Fold(trimmed(text, Span(*run.span())), is_comment=True) for run in _COMMENTS.finditer(text)]
    return sorted([*(Fold(trimmed(text, span)) for span in spans), *comments])


def _function_folds(source: SourceMap) -> Iterator[Span]:
    for key, value in source.header.entries:
        yield Span(key.start, max(key.end, value.end))
    for block in source.function.blocks:
        yield block_extent(source, block)
        for instruction in block.instructions:
            if not instruction.is_inside_bundle and instruction.is_bundled:
                yield Span(
                    source.line_start(instruction),
                    source.line_span(source.line_start(instruction.bundle[-1])).end,
                )


def selections(analysis: CheckedFile, offset: int) -> list[Span]:
    """From the whole file inwards, each inside the one before."""
    chain = [Span(0, len(analysis.text))]
    if cursor := cursor_at(analysis, offset):
        source = cursor.source
        inner = [Span(0, len(source.text)), *_yaml_path(source.header, cursor.offset)]
        if block := source.block_at(cursor.offset):
            line = rest_of_line(source.text, cursor.line.start)
            path = parse_line(line).tree.path_to(cursor.offset - cursor.line.start)
            inner += [
                block_extent(source, block),
                *(span_of(part).shifted(cursor.line.start) for part in path),
            ]
        if cursor.word:
            inner.append(cursor.word.span)
        for span in map(cursor.placed, inner):
            outer = chain[-1]
            if span.touches(offset) and span != outer and outer.start <= span.start and span.end <= outer.end:
                chain.append(span)
    return chain


def _yaml_path(node: yaml.Node | None, offset: int) -> Iterator[Span]:
    if node is None or not node.span.touches(offset):
        return
    yield node.span
    if isinstance(node, yaml.Mapping):
        for key, value in node.entries:
            if key.start <= offset <= value.end:
                yield from (Span(key.start, value.end), key.span, *_yaml_path(value, offset))
    elif isinstance(node, yaml.Sequence):
        for item in node.items:
            yield from _yaml_path(item, offset)
