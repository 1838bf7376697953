"""The steps that remove blocks and instructions."""

from collections.abc import Container, Sequence

from mirls_backend.engine import CheckedFile
from mirls_backend.model import Block, BlockOperand, Function, Instruction, RegisterOperand
from mirls_backend.model.terminators import terminators
from mirls_backend.reduce.draft import Draft, draft_of, with_drafts
from mirls_backend.reduce.edges import mend_edges
from mirls_backend.reduce.parts import Parts
from mirls_backend.reduce.values import Fillers, is_filler, kind_of, mend_values
from mirls_backend.source.map import SourceMap


def blocks(checked: CheckedFile) -> Parts[Block]:
    functions = [each.function for each in checked.functions if len(each.function.blocks) > 1]
    items = [block for function in functions for block in function.blocks]
    return Parts(items, lambda gone: _without(checked, set(gone)), is_mended=True)


def instructions(checked: CheckedFile) -> Parts[Instruction]:
    items = [each for placed in checked.functions for each in placed.function.instructions()]
    items = [each for each in items if not is_filler(each.opcode)]
    return Parts(items, lambda gone: _without(checked, set(gone)), is_mended=True)


def fillers(checked: CheckedFile) -> Parts[Instruction]:
    """A generic register cannot be `undef`, so its definition stays for as long as it is read."""
    items = [
        each
        for placed in checked.functions
        for each in placed.function.instructions()
        if is_filler(each.opcode)
        and not ((virtual := placed.function.virtual_at(each, 0)) and virtual.is_generic and virtual.uses)
    ]
    return Parts(items, lambda gone: _without(checked, set(gone)), is_mended=True)


def _without(checked: CheckedFile, gone: set[Block] | set[Instruction]) -> str:
    touched = {each if isinstance(each, Block) else each.block for each in gone}
    sources = (source for _, source in checked.functions if not touched.isdisjoint(source.function.blocks))
    return with_drafts(checked, [_cut(source, gone) for source in sources])


def _cut(source: SourceMap, gone: Container[object]) -> Draft:
    draft = draft_of(source, gone)
    if not draft.blocks:
        first, *rest = source.function.blocks
        draft = draft_of(source, {*first.instructions, *rest})
    mend(draft, Fillers(draft))
    return draft


def mend(draft: Draft, fillers: Fillers) -> None:
    mend_edges(draft, fillers)
    mend_values(draft, fillers)


def labels(checked: CheckedFile) -> Parts[Block]:
    """Joins a block to the one before it, if that is the only way in."""

    def without(gone: Sequence[Block]) -> str:
        return with_drafts(checked, [_joined(source, set(gone)) for _, source in checked.functions])

    functions = [placed.function for placed in checked.functions]
    items = [block for each in functions for block in each.blocks[1:] if _can_join(each, block)]
    return Parts(items, without, is_mended=True)


def _can_join(function: Function, block: Block) -> bool:
    before = function.blocks[function.positions[block] - 1]
    return (
        set(function.predecessors[block]) <= {before}
        and set(function.successors[before]) <= {block}
        and not terminators(before)
        and not any(each.is_phi for each in block.instructions)
    )


def _joined(source: SourceMap, gone: set[Block]) -> Draft:
    draft = draft_of(source)
    kept = draft.blocks[:1]
    for block in draft.blocks[1:]:
        if block.origin not in gone:
            kept.append(block)
            continue
        kept[-1].lines += block.lines
        kept[-1].comments += block.comments
        kept[-1].successors = block.successors
        draft.replaced_blocks[block.number] = kept[-1].number
    draft.blocks = kept
    for line in draft.lines():
        for index, operand in enumerate(line.operation.operands):
            if isinstance(operand, BlockOperand) and operand.number in draft.replaced_blocks:
                line.set_operand(index, BlockOperand(draft.replaced_blocks[operand.number]))
    return draft


def twins(checked: CheckedFile) -> Parts[Instruction]:
    """Lets one `IMPLICIT_DEF` of the first block serve for the others of its kind."""
    firsts: dict[tuple[Function, str], str] = {}
    stand_ins: dict[Instruction, str] = {}
    for function in (placed.function for placed in checked.functions):
        for each in function.instructions():
            virtual = function.virtual_at(each, 0) if is_filler(each.opcode) else None
            if virtual and len(virtual.definitions) == 1:
                if first := firsts.get((function, kind_of(virtual))):
                    stand_ins[each] = first
                elif each.block is function.blocks[0]:
                    firsts[function, kind_of(virtual)] = virtual.name

    def shared(source: SourceMap, gone: Sequence[Instruction]) -> Draft:
        names = {i.operands[0].text: stand_ins[i] for i in gone if i.block in source.function.positions}
        draft = draft_of(source, set(gone))
        for line in draft.lines():
            for index, old in line.operation.virtuals:
                if old.text in names or old.text in names.values():
                    new = old.renamed(old.text, names.get(old.text, old.text))
                    assert isinstance(new, RegisterOperand)
                    line.set_operand(index, new.with_flags(remove=("killed", "dead")))
        return draft

    return Parts(
        list(stand_ins),
        lambda gone: with_drafts(checked, [shared(source, gone) for _, source in checked.functions]),
    )
