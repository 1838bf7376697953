"""A function under construction, and the checks that guard each change to it."""

from collections import Counter

from mirls_backend.builder.ir_draft import IrDraft
from mirls_backend.builder.reading import read_virtual
from mirls_backend.builder.refusals import refusal_of
from mirls_backend.builder.undo import UndoLog
from mirls_backend.builder.values import BuildError
from mirls_backend.checks.operands.classes import check_classes_of
from mirls_backend.engine.runner import runner_for
from mirls_backend.model import (
    NO_DAMAGE,
    Block,
    Body,
    Function,
    Graph,
    Instruction,
    Label,
    LiveIn,
    Operation,
    Properties,
    StackObject,
    Successor,
    Surroundings,
    Target,
    VirtualRegister,
)
from mirls_backend.model.findings import Finding, Report
from mirls_backend.model.place import at_word
from mirls_backend.readers.body.graph import link_blocks
from mirls_backend.readers.body.references import References, Scope
from mirls_backend.readers.body.virtuals import VirtualsReader
from mirls_backend.readers.header.draft import HeaderDraft


class _GrowingBlock(Block):
    """What checks see of a draft: it borrows the draft's lists, so that appending copies nothing."""

    __slots__ = ()

    def __init__(self, number: int, instructions: list[Instruction], live_ins: list[LiveIn]) -> None:
        super().__init__(Label(number), (), live_ins=live_ins)
        self.instructions = instructions  # type: ignore[misc]


class BlockDraft:
    def __init__(self, number: int) -> None:
        self.number = number
        self.instructions: list[Instruction] = []
        self.live_ins: list[LiveIn] = []
        self.successors: list[Successor] | None = None
        """None leaves them for llc to infer."""
        self.ir_label = ""
        """It has one once its address is taken."""
        self.view = _GrowingBlock(number, self.instructions, self.live_ins)

    def finished(self) -> Block:
        attributes = (("ir-block-address-taken", f"%ir-block.{self.ir_label}"),) if self.ir_label else ()
        return Block(
            Label(self.number, attributes=attributes),
            [instruction.operation for instruction in self.instructions],
            live_ins=tuple(self.live_ins),
            listed_successors=None if self.successors is None else tuple(self.successors),
        )


class FunctionDraft(UndoLog):
    def __init__(self, name: str, target: Target, ir: IrDraft, *, tracks_liveness: bool) -> None:
        super().__init__()
        self.name = name
        self.target = target
        self.ir = ir
        self.header = HeaderDraft()
        self.header.switches["tracksRegLiveness"] = tracks_liveness
        self.blocks: list[BlockDraft] = []
        self.virtuals: dict[str, VirtualRegister] = {}
        self._slot_counts: Counter[str] = Counter()
        self._views: list[Block] = []
        self._views_by_number: dict[int, Block] = {}
        self._positions: dict[Block, int] = {}
        self._no_edges: dict[Block, tuple[()]] = {}

    def add_block(self) -> BlockDraft:
        block = BlockDraft(len(self.blocks))
        self.blocks.append(block)
        self._views.append(block.view)
        self._views_by_number[block.number] = block.view
        self._positions[block.view] = block.number
        self._no_edges[block.view] = ()
        self.on_failure(self._remove_last_block)
        return block

    def _remove_last_block(self) -> None:
        self.blocks.pop()
        view = self._views.pop()
        del self._views_by_number[view.number], self._positions[view], self._no_edges[view]

    def take_address(self, block: BlockDraft) -> None:
        if not block.ir_label:
            block.ir_label = f"b{block.number}"
            self.on_failure(lambda: setattr(block, "ir_label", ""))
            self.ir.add_label(self.name, block.ir_label, self)

    def add_virtual(self, kind: str) -> VirtualRegister:
        name = f"%{len(self.virtuals)}"
        self.virtuals[name] = read_virtual(self.target, kind, name)
        self.on_failure(lambda: self.virtuals.pop(name))
        return self.virtuals[name]

    def add_slot(self, prefix: str, size: int, kind: str, offset: int, alignment: int) -> str:
        if not 0 <= size < 2**64:
            raise BuildError(f"a slot cannot have {size} bytes")
        if not 0 < alignment < 2**32 or alignment.bit_count() != 1:
            raise BuildError(f"an alignment must be a power of two, not {alignment}")
        name = f"{prefix}.{self._slot_counts[prefix]}"
        self._slot_counts[prefix] += 1
        self.header.objects[name] = StackObject(name, size, kind, offset, alignment)
        return name

    def append(self, block: BlockDraft, operation: Operation) -> None:
        for index, operand in operation.virtuals:
            if operand.text not in self.virtuals:
                raise BuildError(
                    f"operand {index}: this function has no register `{operand.text}`", None, index
                )
        instruction = Instruction(operation, block.view, len(block.instructions), is_inside_bundle=False)
        # An operand may write a type, which its register then takes.
        types = {operand.text: self.virtuals[operand.text].type for _, operand in operation.virtuals}

        def take_back() -> None:
            block.instructions.pop()
            block.view.memo.clear()
            for name, type in types.items():
                virtual = self.virtuals[name]
                virtual.type = type
                for sites in (virtual.definitions, virtual.uses):
                    while sites and sites[-1][0] is instruction:
                        sites.pop()

        with self.atomically():
            block.instructions.append(instruction)
            block.view.memo.clear()
            self.on_failure(take_back)
            for finding in self._check(instruction):
                if finding.rule.severity != "hint":
                    raise refusal_of(finding, instruction)

    def _check(self, instruction: Instruction) -> list[Finding]:
        function, report = self._view_for(instruction.operation), Report()
        VirtualsReader(self.target, {}, self._positions, NO_DAMAGE, report).record(
            [instruction], self.virtuals
        )
        scope = Scope(function.surroundings, function.header, function.blocks_by_number, NO_DAMAGE)
        references = References(scope, report)
        for reference in instruction.operation.references:
            references.check_in_body(reference, at_word(instruction, reference.text))
        if report:
            return report
        verdict = runner_for(self.target).check_instructions(function, [instruction])
        check_classes_of(verdict.function, instruction, report)
        return [*verdict.findings, *report]

    def _view_for(self, operation: Operation) -> Function:
        """For one check, so its memo cannot go stale. Edges and properties wait for the whole function."""
        # The stubs and declarations are scanned only for an instruction that may name one.
        module = self.ir.module() if operation.references else self.ir.given
        graph = Graph(self._views, self._views_by_number, self._positions, self._no_edges, self._no_edges)
        body = Body(graph, self.virtuals, Properties())
        return Function(Surroundings(self.name, self.target, module), self.header.header(), body, NO_DAMAGE)

    def finished(self) -> Function:
        """As it stands, for printing."""
        report = Report()
        graph = link_blocks([block.finished() for block in self.blocks], report)
        declared = {name: virtual.annotation for name, virtual in self.virtuals.items()}
        virtuals = (
            VirtualsReader(self.target, declared, graph.positions, NO_DAMAGE, report).read(graph).virtuals
        )
        header = self.header.header()._replace(virtuals=declared)
        return Function(
            Surroundings(self.name, self.target), header, Body(graph, virtuals, Properties()), NO_DAMAGE
        )
