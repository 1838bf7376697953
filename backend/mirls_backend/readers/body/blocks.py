"""Puts a body's lines together into blocks. Each block is read by itself, so an edit keeps the others."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from mirls_backend.model import (
    NO_DAMAGE,
    Block,
    Damage,
    Label,
    LiveIn,
    Operation,
    Reference,
    Successor,
    Target,
)
from mirls_backend.model.findings import Finding
from mirls_backend.model.place import at_characters
from mirls_backend.readers.body.lines import LineReader
from mirls_backend.readers.body.rules import BLOCK_STRUCTURE
from mirls_backend.readers.body.statements import LabelLine, LiveIns, Statement, Successors
from mirls_backend.readers.body.text import line_span, statement_lines
from mirls_backend.readers.body.whole_lines import Line
from mirls_backend.readers.places import BlockLines, shifted, span_in
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span, common_prefix, common_suffix
from mirls_grammar.yaml import BlockScalar

_NO_LABEL = LabelLine(Label(-1))


class ReadBlock(NamedTuple):
    block: Block
    lines: BlockLines
    references: Sequence[Reference]
    """Of its label and its list of successors."""
    findings: Sequence[Finding]
    """With spans from the start of its label."""
    damage: Damage
    lists_noreg: bool


class ReadBlocks(NamedTuple):
    text: str
    body: BlockScalar
    blocks: list[ReadBlock]
    starts: list[int]
    findings: list[Finding]
    """On lines above the first block."""


def read_blocks(text: str, body: BlockScalar, target: Target, earlier: ReadBlocks | None) -> ReadBlocks:
    """`earlier` is another version of the text, for the same target."""
    read = ReadBlocks(text, body, [], [], [])
    first, last = _unchanged_blocks(earlier, text, body) if earlier else (0, 0)
    if not (earlier and (first or last)):
        _read_lines(read, statement_lines(text, body), target)
        return read
    growth, kept = body.content.end - earlier.body.content.end, len(earlier.blocks) - last
    start = text.rfind("\n", 0, earlier.starts[first]) + 1 if first else body.content.start
    end = text.rfind("\n", 0, earlier.starts[kept] + growth) if last else body.content.end
    read.blocks.extend(earlier.blocks[:first])
    read.starts.extend(earlier.starts[:first])
    read.findings.extend(earlier.findings if first else ())
    _read_lines(read, statement_lines(text, BlockScalar(body.start, Span(start, end), body.indent)), target)
    read.blocks.extend(earlier.blocks[kept:])
    read.starts.extend(map(growth.__add__, earlier.starts[kept:]))
    return read


def _unchanged_blocks(earlier: ReadBlocks, text: str, body: BlockScalar) -> tuple[int, int]:
    """How many of the first and of the last blocks stand as they did."""
    old, new = earlier.body.content.of(earlier.text), body.content.of(text)
    if body.stray_lines or earlier.body.stray_lines or _has_long_comment(old) or _has_long_comment(new):
        return 0, 0
    same_start = common_prefix(old, new)
    same_end = min(common_suffix(old, new), min(len(old), len(new)) - same_start)
    content, starts = earlier.body.content, earlier.starts
    # A block ends only at the next label, so that label's whole line must be unchanged too.
    first = bisect_left(starts, content.start + old.rfind("\n", 0, same_start)) - 1
    line_end = old.find("\n", len(old) - same_end)
    last = len(starts) - max(bisect_left(starts, content.start + line_end), 1) if line_end >= 0 else 0
    return max(first, 0) if content.start == body.content.start else 0, max(last, 0)


def _has_long_comment(text: str) -> bool:
    """One that does not end on its line can hide labels."""
    return "*" in text and re.search(r"/\*(?![^\n]*\*/)", text) is not None


def _read_lines(read: ReadBlocks, matches: Iterator[re.Match[str]], target: Target) -> None:
    lines = LineReader.of(target)
    known = lines.known
    draft: _BlockDraft | None = None
    for match in matches:
        text = match[1]
        line = known.get(text) or lines.learn(text)
        if type(line) is Operation and draft and draft.open_brace is None:
            draft.operations.append(line)
            draft.instruction_lines.append(match.start(1) - draft.start)
            continue
        start = match.start(1)
        statements, findings = line if isinstance(line, Line) else ((line,), ())
        if not draft or (statements and type(statements[0]) is LabelLine):
            if not statements:
                read.findings.extend(shifted(finding, start) for finding in findings)
                continue
            if draft:
                read.blocks.append(draft.finished())
            draft = _BlockDraft(read.text, start)
            read.starts.append(start)
        if findings:
            draft.findings.extend(shifted(finding, start - draft.start) for finding in findings)
        for statement in statements:
            draft.add(statement, start - draft.start)
    if draft:
        read.blocks.append(draft.finished())


class _BlockDraft:
    """Offsets are from the start of the block."""

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.start = start
        self.label = _NO_LABEL
        self.operations: list[Operation] = []
        self.instruction_lines: list[int] = []
        self.bundled: set[int] = set()
        self.open_brace: int | None = None
        """The line that opened the bundle we are in."""
        self.references: list[Reference] = []
        self.successors: list[Successor] = []
        self.successor_lines: list[int] = []
        self.live_ins: list[LiveIn] = []
        self.live_in_lines: list[int] = []
        self.lists_noreg = False
        self.findings: list[Finding] = []
        self.broken: set[str] = set()
        """The fields of `Damage` that the block belongs in."""

    def add(self, statement: Statement, line: int) -> None:
        if isinstance(statement, LabelLine):
            self.label = statement
            self.references += statement.references
            if statement.is_broken:
                self.broken |= {"labels", "successors", "live_ins"}
            return
        if self.label is _NO_LABEL and not line:
            self._misplaced(line, "a body must start with a block's label, such as `bb.0:`")
            self.broken |= {"successors", "live_ins"}
        if isinstance(statement, Operation):
            self._add_operation(statement, line)
        elif isinstance(statement, Successors):
            self._add_list("successors", statement.is_broken, line)
            self.successor_lines.append(line)
            for successor, reference in statement.items:
                self.successors.append(successor)
                self.references.append(reference)
        elif isinstance(statement, LiveIns):
            self._add_list("live_ins", statement.is_broken, line)
            self.live_in_lines.append(line)
            self.live_ins += filter(None, statement.items)
            self.lists_noreg |= None in statement.items
        else:
            self._add_brace(statement, line)

    def _add_operation(self, operation: Operation, line: int) -> None:
        if self.open_brace is not None:
            self.bundled.add(len(self.operations))
        if operation.is_unread:
            self.broken.add("blocks")
        self.operations.append(operation)
        self.instruction_lines.append(line)

    def _add_list(self, field: str, is_broken: bool, line: int) -> None:
        if self.operations and not all(operation.is_unread for operation in self.operations):
            self._misplaced(
                line, f"`{field.replace('_', '')}:` must come before the block's first instruction"
            )
        if is_broken:
            self.broken.add(field)

    def _add_brace(self, brace: str, line: int) -> None:
        opening, is_sound = self.open_brace, "blocks" not in self.broken
        self.open_brace = line if brace == "{" else None
        if brace == "{" and opening is not None:
            self._misplaced(line, "a bundle cannot open inside another; close the first with `}`")
            self.broken.add("successors")
        elif brace == "}" and opening is None and is_sound:
            self._misplaced(line, "this `}` closes no bundle")
            self.broken.add("successors")
        elif (
            brace == "}" and opening is not None and is_sound and len(self.operations) - 1 not in self.bundled
        ):
            help = "put an instruction between the braces, or remove them"
            self.findings.append(Finding(BLOCK_STRUCTURE, self._span(opening), "this bundle is empty", help))

    def _misplaced(self, line: int, message: str) -> None:
        if not (self.findings and span_in(self.findings[-1].place).start >= line):
            self.findings.append(Finding(BLOCK_STRUCTURE, self._span(line), message))

    def _span(self, line: int) -> Span:
        return line_span(self.text, self.start + line).shifted(-self.start)

    def finished(self) -> ReadBlock:
        if self.open_brace is not None and "blocks" not in self.broken:
            end = self._span(self.open_brace).end
            self.findings.append(
                Finding(BLOCK_STRUCTURE, Span(end - 1, end), "this bundle has no `}` in its block")
            )
            self.broken.add("blocks")
        listed = self.successors if self.successor_lines else None
        block = Block(self.label.label, self.operations, self.bundled, self.live_ins, listed)
        damage = NO_DAMAGE
        if self.broken:
            unread = {each for each in block.instructions if each.operation.is_unread}
            damage = Damage(unread, **dict.fromkeys(self.broken, frozenset({block})))  # type: ignore[arg-type]
        lines = BlockLines(self.instruction_lines, self.successor_lines, self.live_in_lines)
        findings = self.findings and [self._on_its_instruction(block, finding) for finding in self.findings]
        return ReadBlock(block, lines, self.references, findings, damage, self.lists_noreg)

    def _on_its_instruction(self, block: Block, finding: Finding) -> Finding:
        span, lines = span_in(finding.place), self.instruction_lines
        index = bisect_right(lines, span.start) - 1
        if index < 0 or self.text.find("\n", self.start + lines[index], self.start + span.start) >= 0:
            return finding
        return finding._replace(place=at_characters(block.instructions[index], span.shifted(-lines[index])))
