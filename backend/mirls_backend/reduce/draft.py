"""A body that can be changed, and printed again. Lines that are not changed keep their spelling."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from mirls_backend.engine import CheckedFile
from mirls_backend.model import Block, BlockOperand, Instruction, Operand, Operation, analysis
from mirls_backend.readers.body.text import statement_at
from mirls_backend.reduce.parts import whole_lines
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions.header import header_mentions
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.text import Span, line_around

_COMMENT_LINE = re.compile(r"^ *(;.*)", re.MULTILINE)


@dataclass(slots=True)
class Line:
    origin: Instruction
    operation: Operation
    is_inside_bundle: bool

    def set_operands(self, operands: Sequence[Operand]) -> None:
        old = self.operation
        if not old.is_unread and tuple(operands) != old.operands:
            self.operation = Operation.of(old.opcode, operands, old.memory_operands, old.flags, old.trailers)

    def set_operand(self, index: int, operand: Operand) -> None:
        operands = self.operation.operands
        self.set_operands([*operands[:index], operand, *operands[index + 1 :]])

    def named_blocks(self) -> list[int]:
        """Those that it may go to."""
        operands = () if self.origin.is_phi else self.operation.operands
        return [operand.number for operand in operands if isinstance(operand, BlockOperand)]


@dataclass(slots=True, eq=False)
class DraftBlock:
    origin: Block
    label: str
    successors: dict[int, int | None]
    """Each with its weight."""
    live_ins: list[str]
    lines: list[Line]
    comments: list[str]

    @property
    def number(self) -> int:
        return self.origin.number

    @property
    def ends_in_barrier(self) -> bool:
        for line in reversed(self.lines):
            if line.origin.opcode.is_barrier:
                return True
            if not (line.is_inside_bundle or line.origin.is_debug):
                break
        return False

    def keep(self, is_kept: Callable[[Line], bool]) -> None:
        """The members of a bundle whose head goes stand alone."""
        kept, has_head = [], False
        for line in self.lines:
            if not line.is_inside_bundle:
                has_head = is_kept(line)
            if is_kept(line):
                line.is_inside_bundle &= has_head
                kept.append(line)
        self.lines = kept


@dataclass
class Draft:
    source: SourceMap
    blocks: list[DraftBlock]
    fillers: list[str] = field(default_factory=list)
    """Definitions to put at the function's start."""
    replaced_blocks: dict[int, int] = field(default_factory=dict)
    """For the header: what stands in for each block that is gone."""

    def lines(self) -> Iterator[Line]:
        return (line for block in self.blocks for line in block.lines)

    def with_following(self) -> Iterator[tuple[DraftBlock, DraftBlock | None]]:
        return zip(self.blocks, [*self.blocks[1:], None], strict=False)


def draft_of(source: SourceMap, without: Container[object] = ()) -> Draft:
    """`without` has blocks and instructions."""
    blocks = []
    for block in source.function.blocks:
        if block not in without:
            label, successors, live_ins, comments = _heads(source)[block]
            lines = [Line(each, each.operation, each.is_inside_bundle) for each in block.instructions]
            blocks.append(DraftBlock(block, label, dict(successors), [*live_ins], lines, [*comments]))
            blocks[-1].keep(lambda line: line.origin not in without)
    return Draft(source, blocks)


def has_label(source: SourceMap, block: Block) -> bool:
    """One that can be read. The first block may have none at all."""
    return statement_at(source.text, source.line_start(block), "label") is not None


@analysis
def _heads(source: SourceMap) -> dict[Block, tuple[str, dict[int, int | None], list[str], list[str]]]:
    function, text, heads = source.function, source.text, {}
    starts = [*map(source.line_start, function.blocks), source.body_span.end]
    for position, block in enumerate(function.blocks):
        weights = dict(block.listed_successors or ())
        start = starts[position] if position else source.body_span.start
        label = line_around(text, starts[position]).of(text).strip()
        heads[block] = (
            label if has_label(source, block) else f"bb.{block.number}:",
            {each.number: weights.get(each.number) for each in function.successors[block]},
            [span.of(text) for _, span in source.live_in_spans(block)],
            _COMMENT_LINE.findall(text[start : starts[position + 1]]),
        )
    return heads


def with_drafts(checked: CheckedFile, drafts: Iterable[Draft]) -> str:
    offsets = {source: offset for offset, source in checked.functions}
    edits = (
        TextEdit(span.shifted(offsets[draft.source]), text)
        for draft in drafts
        for span, text in _edits(draft)
    )
    return apply_edits(checked.text, list(edits))


def _edits(draft: Draft) -> Iterator[TextEdit]:
    source = draft.source
    if not source.function.blocks:
        return
    for symbol, span, _, _ in header_mentions(source) if draft.replaced_blocks else ():
        if symbol.kind == "%bb" and int(symbol.name) in draft.replaced_blocks:
            name = re.compile(r"[\w.$%-]+").match(source.text, span.start)
            yield TextEdit(
                Span(*name.span()) if name else span, f"%bb.{draft.replaced_blocks[int(symbol.name)]}"
            )
    printed = ("\n".join(_block(draft, block, following)) for block, following in draft.with_following())
    yield TextEdit(whole_lines(source.text, *source.body_span), "\n\n".join(printed) + "\n")


def _block(draft: Draft, block: DraftBlock, following: DraftBlock | None) -> Iterator[str]:
    yield f"  {block.label}"
    if not _are_successors_inferred(block, following):
        successors = (
            f"%bb.{number}" + ("" if weight is None else f"({weight:#010x})")
            for number, weight in block.successors.items()
        )
        yield f"    successors: {', '.join(successors)}".rstrip()
    if block.live_ins:
        yield f"    liveins: {', '.join(block.live_ins)}"
    yield from (f"    {comment}" for comment in block.comments)
    fillers = [f"    {filler}" for filler in draft.fillers] if block is draft.blocks[0] else []
    for line, after in zip(block.lines, [*block.lines[1:], None], strict=False):
        if not line.origin.is_phi:
            yield from fillers
            fillers = []
        is_continued = after is not None and after.is_inside_bundle
        code, remark = _spelling(draft.source, line)
        if line.is_inside_bundle:
            yield f"      {code}{remark}" + "\n    }" * (not is_continued)
        else:
            yield f"    {code}{' {' * is_continued}{remark}"
    yield from fillers


def _are_successors_inferred(block: DraftBlock, following: DraftBlock | None) -> bool:
    """llc does not look inside bundles for them."""
    inferred = [number for line in block.lines if not line.is_inside_bundle for number in line.named_blocks()]
    if following and not block.ends_in_barrier:
        inferred.append(following.number)
    has_weights = any(weight is not None for weight in block.successors.values())
    return block.successors.keys() == set(inferred) and not has_weights


def _spelling(source: SourceMap, line: Line) -> tuple[str, str]:
    """The instruction, and the comment after it."""
    span = source.span(line.origin)
    rest = source.text[span.end : line_around(source.text, span.end).end]
    remark = f" {rest[rest.index(';') :].rstrip()}" if ";" in rest else ""
    code = span.of(source.text) if line.operation is line.origin.operation else str(line.operation)
    return code.rstrip(" {"), remark
