"""What the unwind directives say at each point: the table that an unwinder would build from them."""

from collections.abc import Iterator, Mapping
from typing import Final

from mirls_backend.analyses.dataflow import solve
from mirls_backend.analyses.frame.directives import Directive, directive_of
from mirls_backend.analyses.frame.flow import FrameFlow, frame_flow
from mirls_backend.analyses.frame.state import State
from mirls_backend.analyses.frame.values import UNKNOWN, Known, Value
from mirls_backend.analyses.stages import has_run
from mirls_backend.facets.frames import has_flag
from mirls_backend.model import Block, Function, Instruction, analysis
from mirls_backend.model.compilation import exception_model
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple


class Said(NamedTuple):
    """`register + distance` for the CFA. A saved value is in `register`, or else at `CFA + distance`."""

    register: Register | None
    distance: Known
    source: Instruction | None = None

    def agrees_with(self, other: "Said | None") -> bool:
        return other is not None and self[:2] == other[:2]


class Row(NamedTuple):
    """None stands for a rule that is not understood, or that differs between paths."""

    frame_address: Said | None
    saved: Mapping[Register, Said | None]
    """Any other register is said to hold its own entry value."""


@analysis
def unwind_table(function: Function) -> "UnwindTable | None":
    """None if the function has no directives about its frame, or one that is not understood."""
    flow = frame_flow(function)
    blocks = [block for block in function.blocks if "CFI_INSTRUCTION" in block.opcode_names]
    if flow is None or any(each.opcode.name == "CFI_INSTRUCTION" for each in function.broken.instructions):
        return None
    directives = {
        each: directive_of(each.operands[0].text, flow.code)
        for block in blocks
        for each in block.instructions
        if each.opcode.name == "CFI_INSTRUCTION" and each.operands
    }
    kinds = {directive.kind for directive in directives.values()}
    # LLVM also leaves directives in functions that get no table.
    is_emitted = exception_model(function) not in ("windows", "sjlj") and not has_flag(
        function, "hasEHFunclets"
    )
    has_table = is_emitted and not kinds.isdisjoint(("def_cfa", "def_cfa_offset", "offset"))
    return UnwindTable(flow, directives) if has_table and "obscure" not in kinds else None


class UnwindTable:
    def __init__(self, flow: FrameFlow, directives: Mapping[Instruction, Directive]) -> None:
        self.flow: Final = flow
        self.directives: Final = directives
        self._registers: dict[int | None, Register] = {}
        for register in flow.followed.registers[::-1]:
            if register.bit:
                parts = (*register.subregisters.values(), register)
                self._registers |= {part.dwarf_number: register for part in parts}
        self._in_block: dict[Block, list[Instruction]] = {}
        for instruction in directives:
            self._in_block.setdefault(instruction.block, []).append(instruction)
        self._first = Row(Said(flow.code.stack_pointer, Known(None, flow.code.frame_address)), {})
        self._after: dict[Instruction, Row] = {}
        # The assembler reads directives from the top down. Until a late pass, they hold only along edges.
        repair = flow.code.unwind_repair
        self.is_in_text_order: Final = any(
            each.kind == "restore_state" for each in directives.values()
        ) or bool(repair and has_run(flow.function, repair) and self.describes_epilogues())
        self.starts: Final = self._in_text_order() if self.is_in_text_order else self._along_edges()

    def after(self, directive: Instruction) -> Row:
        return self._after[directive]

    def before(self, instruction: Instruction) -> Row | None:
        """None where no path gets."""
        earlier = [
            each for each in self._in_block.get(instruction.block, ()) if each.index < instruction.index
        ]
        return self._after.get(earlier[-1]) if earlier else self.starts.get(instruction.block)

    def sets_frame_address(self, instruction: Instruction) -> bool:
        return instruction in self.directives and self.directives[instruction].is_of_the_cfa

    def describes_epilogues(self) -> bool:
        """Such a table is meant to be right at every instruction, and not just at calls."""
        return any(
            "frame-destroy" in each.operation.flags
            for each in filter(self.sets_frame_address, self.directives)
        )

    def _in_text_order(self) -> dict[Block, Row]:
        starts: dict[Block, Row] = {}
        row, remembered = self._first, []
        for block in self.flow.function.blocks:
            # Each section has a table of its own, which starts afresh.
            if starts and block.attributes.get("bbsections") != next(reversed(starts)).attributes.get(
                "bbsections"
            ):
                row = Row(None, dict.fromkeys(self.flow.followed.entry_values))
            starts[block] = row
            for instruction in self._in_block.get(block, ()):
                kind = self.directives[instruction].kind
                if kind == "remember_state":
                    remembered.append(row)
                row = (
                    remembered.pop()
                    if kind == "restore_state" and remembered
                    else self._applied(row, instruction)
                )
                self._after[instruction] = row
        return starts

    def _along_edges(self) -> dict[Block, Row]:
        flow = self.flow

        def through(block: Block, row: Row | None) -> Row | None:
            for instruction in self._in_block.get(block, ()) if row else ():
                assert row is not None
                row = self._after[instruction] = self._applied(row, instruction)
            return row

        entries = {block for block, state in flow.starts.items() if state.entry is block}
        initial = {block: self._first if block in entries else None for block in flow.successors}
        rows = solve([*flow.successors], flow.successors, initial, through, _common)
        return {block: row for block, row in rows.items() if row}

    def _applied(self, row: Row, instruction: Instruction) -> Row:
        kind, number, offset, scaled = self.directives[instruction]
        register, cfa = self._registers.get(number), row.frame_address
        if self.sets_frame_address(instruction):
            return Row(
                _new_frame_address(cfa, self.directives[instruction], register, instruction), row.saved
            )
        if register is None or kind in ("remember_state", "restore_state", "other"):
            return row
        if kind == "restore":
            return Row(cfa, {each: said for each, said in row.saved.items() if each is not register})
        said = None
        if kind == "offset":
            said = Said(None, Known(None, offset, scaled), instruction)
        elif kind == "rel_offset" and cfa:
            said = Said(None, Known(None, offset - cfa.distance.offset, -cfa.distance.scaled), instruction)
        elif kind == "register" and offset in self._registers:
            said = Said(self._registers[offset], Known(None), instruction)
        return Row(cfa, {**row.saved, register: said})

    def rows_at_stops(self) -> Iterator[tuple[Instruction, State, Row]]:
        """Each call with the row that holds for it, and each directive with the row that it gives."""
        for block, trace in self.flow.traces.items():
            row = self.starts[block]
            for instruction, state in trace.stops:
                row = self._after.get(instruction, row)
                yield instruction, state, row


def frame_address_in(state: State, said: Said) -> Value:
    """Where an unwinder would take the CFA to be."""
    base = state.value_of(said.register) if said.register else UNKNOWN
    return base.plus(said.distance.offset, said.distance.scaled) if type(base) is Known else base


def _new_frame_address(
    old: Said | None, directive: Directive, register: Register | None, source: Instruction
) -> Said | None:
    distance = Known(None, directive.offset, directive.scaled)
    match directive.kind:
        case "def_cfa" if register:
            return Said(register, distance, source)
        case "def_cfa_register" if register and old:
            return Said(register, old.distance, source)
        case "def_cfa_offset" if old:
            return Said(old.register, distance, source)
        case "adjust_cfa_offset" if old:
            return Said(old.register, old.distance.plus(directive.offset), source)
    return None


def _common(known: Row | None, arriving: Row | None) -> Row | None:
    if known is None or arriving is None or known is arriving:
        return known or arriving
    cfa = known.frame_address
    saved = {
        register: said if said and said.agrees_with(arriving.saved.get(register)) else None
        for register, said in (dict.fromkeys(arriving.saved) | dict(known.saved)).items()
    }
    return Row(cfa if cfa and cfa.agrees_with(arriving.frame_address) else None, saved)
