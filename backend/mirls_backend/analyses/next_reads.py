"""Who reads next what a register holds at some point."""

from collections import deque
from collections.abc import Callable

from mirls_backend.analyses.live_registers import is_conditional, masks_of, parts_of
from mirls_backend.analyses.virtual_liveness import phi_inputs
from mirls_backend.model import Block, Function, Instruction, RegisterOperand, Site, analysis
from mirls_grammar.named_tuple import NamedTuple


class Value(NamedTuple):
    virtual: str | None
    """None for physical registers."""
    parts: int
    """Of physical registers, or the lanes of the virtual one."""

    @classmethod
    def of(cls, operand: RegisterOperand) -> "Value":
        if operand.virtual:
            return cls(operand.virtual, operand.lanes)
        return cls(None, parts_of(operand.physical) if operand.physical else 0)


class NextRead(NamedTuple):
    site: Site
    path: list[Block]


def any_read(site: Site) -> bool:
    return True


def next_read(
    function: Function, block: Block, start: int, value: Value, counts: Callable[[Site], object] = any_read
) -> NextRead | None:
    """The nearest one that `counts`, from the instruction at `start` on. Any write ends a path."""
    came_from: dict[Block, Block] = {}
    pending = deque([(block, start, value.parts)])
    while pending:
        current, first, parts = pending.popleft()
        site, parts = _scan(function, current, first, Value(value.virtual, parts), counts)
        site = site or (_read_by_phis(function).get((current, value.virtual)) if parts else None)
        if site:
            path = [current]
            while path[-1] is not block or (len(path) == 1 and first != start):
                path.append(came_from[path[-1]])
            return NextRead(site, path[::-1] + [site[0].block] * site[0].is_phi)
        for successor in function.successors[current] if parts else ():
            if successor not in came_from:
                came_from[successor] = current
                pending.append((successor, 0, parts))
    return None


def _scan(
    function: Function, block: Block, first: int, value: Value, counts: Callable[[Site], object]
) -> tuple[Site | None, int]:
    """The read, or else the parts that are left at the end."""
    virtual, parts = value
    for position in range(first, len(block.instructions)):
        instruction = block.instructions[position]
        if instruction in function.broken.instructions:
            return None, 0
        if instruction.is_debug or instruction.opcode.name in ("KILL", "BUNDLE"):
            continue
        written = 0
        for index, operand in instruction.operation.virtuals if virtual else instruction.operation.physicals:
            own = Value.of(operand).parts & parts if operand.virtual == virtual else 0
            if operand.is_def:
                written |= -1 if virtual and operand.virtual == virtual and operand.is_undef else own
            elif own and operand.reads and not instruction.is_phi and counts((instruction, index)):
                return (instruction, index), parts
        for preserved in () if virtual else masks_of(instruction.operation):
            written |= 0 if is_conditional(instruction) else ~preserved
        parts &= ~written
        if not parts:
            break
    return None, parts


@analysis
def _read_by_phis(function: Function) -> dict[tuple[Block, str | None], Site]:
    return {(source, name): site for site, name, source in phi_inputs(function)}


def is_computed_with(site: Site) -> bool:
    """Other implicit operands often name a register only to keep it alive."""
    instruction, index = site
    opcode, operand = instruction.opcode, instruction.register(index)
    if operand is None or not operand.is_implicit or opcode.is_call or opcode.is_return:
        return not opcode.is_meta
    return operand.physical in opcode.implicit_uses


def changes_value(instruction: Instruction) -> bool:
    """False for what emits no code, such as `KILL`, and for a copy of a register to itself."""
    opcode, operands = instruction.opcode, instruction.operands
    is_idle_copy = opcode.name == "COPY" and len(operands) > 1 and operands[0].text == operands[1].text
    return not (opcode.is_meta or opcode.is_phi or opcode.name == "BUNDLE" or is_idle_copy)
