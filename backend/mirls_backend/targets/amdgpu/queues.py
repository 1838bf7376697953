"""What each instruction starts, waits for and touches, as the wait counters see it."""

from collections.abc import Container, Sequence
from typing import Final

from mirls_backend.model import Block, Function, Instruction, RegisterOperand, analysis
from mirls_backend.model.compilation import attributes_of
from mirls_backend.model.memo import analysis_given
from mirls_backend.targets.amdgpu import isa as flags
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_backend.targets.amdgpu.waits import Counts, counts_of
from mirls_grammar.named_tuple import NamedTuple

_VECTOR_MEMORY = flags.BUFFER | flags.IMAGE | flags.FLAT
_STARTS_SOMETHING = _VECTOR_MEMORY | flags.DS | flags.SMEM | flags.EXPORT | flags.LDS_DIRECT
_ANSWERED_BY_MESSAGE = ("S_SENDMSG_RTN", "S_GET_BARRIER_STATE", "S_BARRIER_SIGNAL_ISFIRST")
_FLAT_SPACE, _LOCAL_SPACE = 0, 3


class Queue(NamedTuple):
    """The operations of one kind that a counter counts."""

    counter: str
    kind: str = ""
    """Empty if they finish in any order, so that only a wait for 0 tells of any one of them."""


class Transfer:
    """An operation that goes on after its instruction. A flat access is two, on two counters."""

    __slots__ = ("is_export", "lane", "queue", "start", "units")

    def __init__(
        self, start: Instruction | Block, queue: Queue, units: int, lane: str = "", *, is_export: bool = False
    ) -> None:
        self.start: Final = start
        """The entry block stands for whatever the caller has started."""
        self.queue: Final = queue
        self.units: Final = units
        """Of the registers that it has yet to write, or as an export to read."""
        self.lane: Final = lane
        """Loads in one lane write their results in turn, so they may share a register. Empty for none."""
        self.is_export: Final = is_export


class Step(NamedTuple):
    instruction: Instruction
    waits: Counts
    """Before it touches anything."""
    touched: Sequence[tuple[int, RegisterOperand]]
    units: int
    starts: Sequence[Transfer]
    ends_all: bool
    """Whether nothing is known to be in flight after it."""


class Gpu(NamedTuple):
    isa: Isa
    has_split_groups: bool
    """A work-group may span compute units, and then has no local memory."""

    def counter(self, since_gfx12: str, before: str) -> str:
        return since_gfx12 if self.isa.generation >= 12 else before


@analysis
def gpu_of(function: Function) -> Gpu:
    isa = Isa.of(function.target)
    return Gpu(isa, isa.has("tgsplit") or "amdgpu-tg-split" in attributes_of(function))


def steps_of(function: Function, block: Block) -> list[Step]:
    if block in function.broken.blocks:
        return _steps(block, gpu_of(function), function.broken.instructions)
    return _sound_steps(block, gpu_of(function))


@analysis_given
def _sound_steps(block: Block, gpu: Gpu) -> list[Step]:
    return _steps(block, gpu, ())


def _steps(block: Block, gpu: Gpu, broken: Container[Instruction]) -> list[Step]:
    steps = []
    for instruction in block.instructions:
        opcode = instruction.opcode
        if instruction in broken:
            steps.append(Step(instruction, {}, (), 0, (), ends_all=True))
        elif opcode.name.startswith("S_WAIT"):
            steps.append(Step(instruction, counts_of(gpu.isa, instruction), (), 0, (), ends_all=False))
        elif not opcode.is_meta:
            steps.append(_step(gpu, instruction))
    return steps


def _step(gpu: Gpu, instruction: Instruction) -> Step:
    opcode, touched, units = instruction.opcode, _touched(instruction), 0
    for _, operand in touched:
        units |= operand.physical.units if operand.physical else 0
    waits = {"expcnt": gpu.isa.value(instruction, "waitexp")} if opcode.ts_flags & flags.VINTERP else {}
    # A callee waits for everything as it starts, and again before it returns.
    ends_all = opcode.is_call or (
        instruction.is_inline_asm and "s_wait" in instruction.operands[0].text.lower()
    )
    return Step(instruction, waits, touched, units, _transfers(gpu, instruction), ends_all)


def _touched(instruction: Instruction) -> list[tuple[int, RegisterOperand]]:
    """Implicit operands that the opcode does not ask for are mostly there to keep a register alive."""
    opcode, operation = instruction.opcode, instruction.operation
    means_all = (
        (opcode.is_return and not opcode.is_call) or "MOVREL" in opcode.name or "_indirect" in opcode.name
    )
    asked = 0
    for register in (*opcode.implicit_uses, *opcode.implicit_defs):
        asked |= register.units
    unread = operation.ties if opcode.ts_flags & flags.TIED_SOURCE_NOT_READ else ()
    return [
        (index, operand)
        for index, operand in operation.physicals
        if (operand.is_def or not (operand.is_undef or index in unread))
        and (not operand.is_implicit or means_all or (operand.physical and operand.physical.units & asked))
    ]


def _transfers(gpu: Gpu, instruction: Instruction) -> list[Transfer]:
    opcode = instruction.opcode
    encoding, scalar = opcode.ts_flags, Queue(gpu.counter("kmcnt", "lgkmcnt"))
    if not (encoding & _STARTS_SOMETHING or opcode.name.startswith(_ANSWERED_BY_MESSAGE)):
        return []
    if encoding & flags.EXPORT:
        sources = _units(instruction, is_def=False)
        return [Transfer(instruction, Queue("expcnt", "export"), sources, is_export=True)]
    results = _units(instruction, is_def=True)
    if encoding & flags.LDS_DIRECT:
        return [Transfer(instruction, Queue("expcnt", "export"), results, "parameter")]
    if encoding & flags.DS:
        kind = "global share" if gpu.isa.value(instruction, "gds") else "local"
        queue = Queue(gpu.counter("dscnt", "lgkmcnt"), kind)
        return [Transfer(instruction, queue, results, kind)] if encoding & flags.COUNTS_ON_LGKM else []
    if encoding & _VECTOR_MEMORY:
        return _vector_transfers(gpu, instruction, results)
    return [Transfer(instruction, scalar, results)]


def _units(instruction: Instruction, *, is_def: bool) -> int:
    units = 0
    for _, operand in instruction.operation.physicals:
        if (
            operand.physical
            and operand.is_def == is_def
            and not operand.is_implicit
            and (is_def or operand.reads)
        ):
            units |= operand.physical.units
    return units


def _vector_transfers(gpu: Gpu, instruction: Instruction, results: int) -> list[Transfer]:
    opcode, generation = instruction.opcode, gpu.isa.generation
    is_flat = opcode.ts_flags & flags.FLAT and not opcode.ts_flags & (flags.GLOBAL | flags.SCRATCH)
    spaces = {each.address_space or _FLAT_SPACE for each in instruction.memory_operands} or {_FLAT_SPACE}
    may_be_local = is_flat and not gpu.has_split_groups and not spaces.isdisjoint((_FLAT_SPACE, _LOCAL_SPACE))
    may_be_other = not is_flat or spaces != {_LOCAL_SPACE}
    # Before gfx10, the half of a flat access that does not apply is counted off at once.
    is_ordered = generation >= 10 or not (may_be_local and may_be_other)
    transfers = []
    if may_be_local:
        queue = Queue(gpu.counter("dscnt", "lgkmcnt"), "local" * is_ordered)
        transfers.append(Transfer(instruction, queue, results))
    # From gfx10 on, stores have a counter of their own, on which no register depends.
    is_store = opcode.may_store and not results and "LDS" not in opcode.name and "_INV" not in opcode.name
    if may_be_other and not (is_store and generation >= 10):
        unit = _unit_for(gpu.isa, instruction)
        queue = Queue(gpu.counter(f"{unit}cnt", "vmcnt"), "memory" * is_ordered)
        transfers.append(Transfer(instruction, queue, results, unit * (generation < 12)))
    return transfers


def _unit_for(isa: Isa, instruction: Instruction) -> str:
    opcode = instruction.opcode
    if not opcode.ts_flags & flags.IMAGE:
        return "load"
    if "_BVH" in opcode.name:
        return "bvh"
    samples = opcode.ts_flags & flags.VSAMPLE or isa.among(opcode, "ssamp") or "_MSAA_" in opcode.name
    return "sample" if samples else "load"
