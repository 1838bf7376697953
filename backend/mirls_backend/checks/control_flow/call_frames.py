"""The pseudos that open and close a call's frame, along every path."""

from mirls_backend.analyses.dominators import depth_first
from mirls_backend.analyses.opcodes import has_any_opcode
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.model import Block, Function, Instruction
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import Place, at_opcode, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.model.terminators import last_head, members
from mirls_grammar.named_tuple import NamedTuple

CALL_FRAME = Rule(
    "call-frame",
    "error",
    "The pseudos that set up and destroy a call frame do not pair up.",
    """
    On every path, a frame is set up, and then destroyed with the same size before the next set-up or a
    return. The set-up's size is the sum of its first two operands. A block that starts inside a frame says so
    in its label, as in `bb.1 (call-frame-size 16):`.
    """,
    """
    ADJCALLSTACKDOWN 16, 0, implicit-def $sp, implicit $sp
    ADJCALLSTACKUP 32, 0, implicit-def $sp, implicit $sp
    """,
    "-mtriple=aarch64",
)
ADJUSTS_STACK = Rule(
    "adjusts-stack",
    "error",
    "A function that is not in SSA form sets up a call frame without `adjustsStack: true`.",
    "Instruction selection sets this key of `frameInfo`, and frame lowering relies on it.",
    """
    isSSA: false
    body: |
      bb.0:
        ADJCALLSTACKDOWN 16, 0, implicit-def $sp, implicit $sp
        ADJCALLSTACKUP 16, 0, implicit-def $sp, implicit $sp
    """,
    "-mtriple=aarch64",
)


class _State(NamedTuple):
    """Where there is none, an error has left the state unknown."""

    setup: Instruction | None = None
    size: int = 0

    def __str__(self) -> str:
        if self.setup is None:
            return "with no call frame open"
        return f"inside the {self.size}-byte call frame from {line_of(self.setup)}"

    def differs_from(self, other: "_State") -> bool:
        return self.size != other.size or (self.setup is None) != (other.setup is None)


@function_check(Phase.FLOW)
def check_call_frames(function: Function, report: Report) -> None:
    tables = function.target.tables
    pseudos = tables.call_frame_setup, tables.call_frame_destroy
    is_relevant = has_any_opcode(function, pseudos)
    for block in function.blocks:
        is_relevant |= "call-frame-size" in block.attributes
    if is_relevant and any(pseudos):
        _FrameWalk(function, report).run()


class _FrameWalk:
    def __init__(self, function: Function, report: Report) -> None:
        self.function = function
        self.report = report
        tables = function.target.tables
        self.setup = tables.opcode(tables.call_frame_setup or "")
        self.destroy = tables.opcode(tables.call_frame_destroy or "")
        self.first_pseudo: Instruction | None = None

    def run(self) -> None:
        walk = depth_first(self.function)
        entries: dict[Block, _State | None] = {}
        exits: dict[Block, _State | None] = {}
        for block in walk.preorder:
            state = exits[walk.parents[block]] if self.function.positions[block] else _State()
            state = entries[block] = self._check_label(block, state)
            state = self._check_return(block, self._through(block, state))
            exits[block] = None if block in self.function.broken.successors else state
        if self.first_pseudo:
            self._check_adjusts_stack(self.first_pseudo)
            order = {block: number for number, block in enumerate(walk.preorder)}
            for block, state in entries.items():
                if state is not None:
                    self._check_edges(block, state, exits, order)

    def _check_label(self, block: Block, state: _State | None) -> _State | None:
        written = block.attributes.get("call-frame-size", "0")
        if (
            state is None
            or block in self.function.broken.labels
            or not written.isdecimal()
            or int(written) == state.size
        ):
            return state
        if "call-frame-size" in block.attributes:
            message = f"`{block}` has `call-frame-size {written}`, but is entered {state}"
        else:
            message = f"`{block}` is entered {state}, but its label has no `call-frame-size {state.size}`"
        self.report.add(CALL_FRAME, block, message, related=_related(state))
        return None

    def _through(self, block: Block, state: _State | None) -> _State | None:
        setup, destroy = self.setup, self.destroy
        for instruction in block.instructions:
            opcode = instruction.opcode
            if instruction in self.function.broken.instructions:
                state = None
            elif (opcode is setup or opcode is destroy) and not instruction.is_inside_bundle:
                self.first_pseudo = self.first_pseudo or instruction
                state = self._open(instruction, state) if opcode is setup else self._close(instruction, state)
        return state

    def _open(self, setup: Instruction, state: _State | None) -> _State | None:
        if state and state.setup:
            message = f"the call frame from {line_of(state.setup)} is still open"
            help = f"close it with `{self.function.target.tables.call_frame_destroy}` first"
            self.report.add(CALL_FRAME, at_opcode(setup), message, help=help, related=_related(state))
        own, earlier = setup.immediate(0), setup.immediate(1)
        if own is None or earlier is None or not 0 <= own + earlier < 1 << 31:
            return None
        return _State(setup, own + earlier)

    def _close(self, destroy: Instruction, state: _State | None) -> _State | None:
        size = destroy.immediate(0)
        if state and state.setup is None:
            help = f"open one with `{self.function.target.tables.call_frame_setup}` before the call"
            self.report.add(CALL_FRAME, at_opcode(destroy), "no call frame is open here", help=help)
        elif state and state.setup and size is not None and size & 0xFFFFFFFF != state.size:
            message = f"this releases {size} bytes, but {line_of(state.setup)} set up {state.size}"
            self.report.add(CALL_FRAME, (destroy, 0), message, related=_related(state))
        return _State()

    def _check_return(self, block: Block, state: _State | None) -> _State | None:
        last = last_head(block) if state and state.setup else None
        if state is None or last is None or not any(member.opcode.is_return for member in members(last)):
            return state
        help = f"close it with `{self.function.target.tables.call_frame_destroy}` first"
        message = f"the function returns {state}"
        self.report.add(CALL_FRAME, at_opcode(last), message, help=help, related=_related(state))
        return None

    def _check_edges(
        self, block: Block, entry: _State, exits: dict[Block, _State | None], order: dict[Block, int]
    ) -> None:
        """The end of the edge that the walk came to last is blamed, since all was well until then."""
        for predecessor in self.function.predecessors[block]:
            state = exits.get(predecessor)
            if not (state and state.differs_from(entry)):
                continue
            place: Place
            place, message = block, f"`{block}` is entered {entry}, but from `{predecessor}` {state}"
            if order[predecessor] > order[block]:
                last = last_head(predecessor)
                place = at_opcode(last) if last else predecessor
                message = f"`{predecessor}` ends {state}, but its successor `{block}` is entered {entry}"
            self.report.add(CALL_FRAME, place, message, related=_related(entry) + _related(state))
            return

    def _check_adjusts_stack(self, pseudo: Instruction) -> None:
        function = self.function
        if function.is_ssa or function.frame.info.get("adjustsStack") or function.broken.header:
            return
        message = f"`{pseudo.opcode.name}` needs `adjustsStack: true` in `frameInfo`"
        message += ", because the function is not in SSA form"
        self.report.add(ADJUSTS_STACK, at_opcode(pseudo), message)


def _related(state: _State) -> list[Related]:
    return [Related(state.setup, "the frame is set up here")] if state.setup else []
