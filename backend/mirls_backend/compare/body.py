"""The rows of a function's body."""

from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.compare import spelling
from mirls_backend.compare.rows import Meaning, Row
from mirls_backend.compare.tokens import Metadata, meaning_of
from mirls_backend.model import Block, Function, Operation, Reference
from mirls_backend.readers.body.graph import inferred_successors
from mirls_backend.readers.body.lines import LineReader
from mirls_backend.readers.body.statements import LabelLine, LiveIns, Statement, SuccessorItem, Successors
from mirls_backend.readers.body.text import rest_of_line, statement_lines, without_comment
from mirls_backend.source.map import SourceMap
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span
from mirls_grammar.yaml import BlockScalar, Scalar

_LABEL = lazy_pattern(r"bb\.\d+[\w.$-]*")
_LIST = lazy_pattern(r"(successors|liveins)\s*:")


class _Written(NamedTuple):
    """A line that could not be read whole. All of its tokens count."""

    text: str


_Placed = tuple[Span, Statement | _Written]


def body_rows(source: SourceMap, metadata: Metadata) -> list[Row]:
    function, tables = source.function, source.function.target.tables
    rows: list[Row] = []
    meanings: dict[Operation, Meaning] = {}
    place, block = "", None
    for span, statement in _with_lists_joined(_statements(source)):
        key, is_implied = "", False
        if isinstance(statement, Operation):
            if statement not in meanings:
                text = spelling.spell_operation(statement, tables)
                meanings[statement] = meaning_of(text, metadata)
            rows.append(Row(meanings[statement], span, "body", place))
            continue
        if isinstance(statement, LabelLine):
            label, text = statement.label, spelling.spell_label(statement.label)
            place = f"bb.{label.number}{'.' * bool(label.name)}{label.name}"
            block = function.blocks_by_number.get(label.number)
        elif isinstance(statement, Successors):
            key, text = "successors", spelling.spell_successors([each.successor for each in statement.items])
            is_implied = "(" not in text and _is_inferred(statement, block, function)
        elif isinstance(statement, LiveIns):
            key, text, is_implied = "liveins", spelling.spell_live_ins(statement.items), not statement.items
        elif isinstance(statement, _Written):
            text = _with_live_ins_sorted(statement.text)
            if found := _LABEL.match(text):
                place, block = found[0], None
            key = found[1] if (found := _LIST.match(text)) else ""
        else:
            text = statement
        rows.append(Row(meaning_of(text, metadata), span, "body", place, key, is_implied))
        if key == "successors" and len(rows) > 1 and rows[-2].key == "liveins":
            rows[-2:] = rows[-1], rows[-2]
    return rows


def _is_inferred(listed: Successors, block: Block | None, function: Function) -> bool:
    if block is None or not spelling.is_known(function.target.tables):
        return False
    if any(each.operation.is_unread for each in block.instructions):
        return False
    inferred = [each.number for each in inferred_successors(function.body.graph, block)]
    is_whole = len(listed.items) == len(block.listed_successors or ())
    return is_whole and inferred == [each.successor.number for each in listed.items]


def _with_live_ins_sorted(line: str) -> str:
    keyword, _, items = line.partition(":")
    if keyword.rstrip() != "liveins" or "/*" in items:
        return line
    return "liveins: " + ", ".join(sorted(each.strip() for each in without_comment(items).split(",")))


def _with_lists_joined(statements: Iterator[_Placed]) -> list[_Placed]:
    """A block may have several lines of each list."""
    joined: list[_Placed] = []
    for span, statement in statements:
        if isinstance(statement, Successors | LiveIns):
            first, before = joined[-1] if joined else (span, None)
            if isinstance(before, Successors | LiveIns) and type(before) is type(statement):
                before.items.extend(statement.items)  # type: ignore[arg-type]
                joined[-1] = Span(first.start, span.end), before
                continue
            statement = type(statement)([*statement.items])
        joined.append((span, statement))
    return joined


def _statements(source: SourceMap) -> Iterator[_Placed]:
    """The text is followed where there is one, since the model leaves out what is misplaced or unread."""
    body = source.header.get("body")
    if isinstance(body, BlockScalar):
        return _in_text(source.text, body, source.function)
    if isinstance(body, Scalar):
        text = f"\n{body.value}\n"
        found = _in_text(text, BlockScalar(0, Span(1, len(text)), 0), source.function)
        return ((body.span, statement) for _, statement in found)
    return (placed for block in source.function.blocks for placed in _in_model(source, block))


def _in_text(text: str, body: BlockScalar, function: Function) -> Iterator[_Placed]:
    reader = LineReader.of(function.target)
    for match in statement_lines(text, body):
        span = Span(*match.span(1))
        statements, findings = reader.read(match[1])
        if findings:
            written = without_comment(match[1])
            yield span, _Written(written.removesuffix("{"))
            statements = ["{"] * written.endswith("{")
        for statement in statements:
            yield span, statement


def _in_model(source: SourceMap, block: Block) -> Iterator[_Placed]:
    def line(start: int) -> Span:
        return Span(start, start)

    label = source.line_start(block)
    yield line(label), LabelLine(block.label)
    if block.listed_successors:
        items = [SuccessorItem(each, Reference("BLOCK", "")) for each in block.listed_successors]
        yield line(next(iter(source.successor_lines(block)), label)), Successors(items)
    if block.live_ins:
        yield line(next(iter(source.live_in_lines(block)), label)), LiveIns([*block.live_ins])
    for instruction in block.instructions:
        start, operation = source.line_start(instruction), instruction.operation
        if instruction.is_inside_bundle:
            yield line(start), "{"
        yield line(start), _Written(rest_of_line(source.text, start)) if operation.is_unread else operation
