"""Repairs the errors that mirls finds in a candidate, so that fewer candidates are given up."""

from collections.abc import Sequence

from mirls_backend.analyses.physical_liveness import physical_liveness
from mirls_backend.engine import CheckedFile
from mirls_backend.model import Instruction
from mirls_backend.reduce.code import mend
from mirls_backend.reduce.draft import Draft, DraftBlock, Line, draft_of, with_drafts
from mirls_backend.reduce.values import Fillers
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.source.map import SourceMap


def repaired(checked: CheckedFile, errors: Sequence[Diagnostic]) -> str:
    offsets: dict[SourceMap, list[int]] = {}
    for error in errors:
        if placed := checked.function_at(error.span.start):
            offsets.setdefault(placed.source, []).append(error.span.start - placed.offset)
    return with_drafts(checked, [_repaired(source, own) for source, own in offsets.items()])


def _repaired(source: SourceMap, offsets: list[int]) -> Draft:
    """An instruction that cannot be repaired goes."""
    draft = draft_of(source)
    fillers = Fillers(draft)
    blocks = {block.origin: block for block in draft.blocks}
    undefined = _define_physical_registers(draft) if source.function.tracks_liveness else set()
    gone: set[Instruction] = set()
    for offset in offsets:
        block, instruction = source.block_at(offset), source.instruction_at(offset)
        if block and instruction is None:
            _drop_live_in(source, blocks[block], offset)
        elif instruction and instruction not in undefined:
            line = blocks[instruction.block].lines[instruction.index]
            if not _replace_read(source, line, offset, fillers):
                gone.add(instruction)
    for each in draft.blocks:
        each.keep(lambda line: line.origin not in gone)
    if draft.blocks:
        mend(draft, fillers)
    return draft


def _define_physical_registers(draft: Draft) -> set[Instruction]:
    """They become live-ins where no block comes before, and are otherwise `undef`. Gives their readers."""
    function = draft.source.function
    reads = physical_liveness(function).undefined
    for instruction, index, register in reads:
        block, operand = draft.blocks[function.positions[instruction.block]], instruction.register(index)
        is_listed = any(each.register is register for each in block.origin.live_ins)
        if block is draft.blocks[0] and not (is_listed or function.predecessors[block.origin]):
            block.live_ins = [*dict.fromkeys([*block.live_ins, f"${register.name}"])]
        elif operand:
            undefined = operand.with_flags(add=("undef",), remove=("killed",))
            block.lines[instruction.index].set_operand(index, undefined)
    return {read.instruction for read in reads}


def _drop_live_in(source: SourceMap, block: DraftBlock, offset: int) -> None:
    blamed = [span.of(source.text) for _, span in source.live_in_spans(block.origin) if span.touches(offset)]
    block.live_ins = [each for each in block.live_ins if each not in blamed]


def _replace_read(source: SourceMap, line: Line, offset: int, fillers: Fillers) -> bool:
    """Its definition may no longer be on every path."""
    index = source.operand_at(line.origin, offset)
    operand = None if index is None else line.origin.register(index)
    if index is None or not (operand and operand.virtual) or operand.is_def or not source.function.is_ssa:
        return False
    line.set_operand(index, operand.renamed(operand.text, fillers.like(operand.text).text) or operand)
    return True
