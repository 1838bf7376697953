"""Memory operands that do not describe their instruction's access."""

from mirls_backend.checks.kinds import operation_check
from mirls_backend.checks.operands.wording import signature
from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.model import FrameIndex, Instruction, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.place import at_memory_operand
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode

MEMORY_OPERAND_MISMATCH = Rule(
    "memory-operand-mismatch",
    "warning",
    "A memory operand names another slot than its instruction uses, or fewer bytes.",
    """
    Later passes believe the memory operand, not the instruction, when they decide which accesses may be
    reordered. One that covers more than the access is harmless, and so is having none.
    """,
    """
    liveins: $r2d, $r3d
    STG $r3d, $r2d, 0, $noreg :: (store (s32))
    """,
)


def _accesses_memory(opcode: Opcode, target: Target) -> bool:
    return opcode.may_load or opcode.may_store


@operation_check(_accesses_memory)
def check_memory_operands(target: Target, instruction: Instruction, report: Report) -> None:
    if not instruction.memory_operands:
        return
    accesses = Accesses.of(target).accesses(instruction)
    if len(accesses) == len(instruction.memory_operands) == 1 and _is_exact(instruction, accesses[0]):
        return
    for access in accesses:
        positions = [
            position
            for position, memory in enumerate(instruction.memory_operands)
            if (memory.is_store if access.is_store else memory.is_load)
        ]
        # Nothing says which operand belongs to which of two loads.
        is_ambiguous = sum(other.is_store == access.is_store for other in accesses) > 1
        if positions and not is_ambiguous and (problem := _problem(instruction, access, positions)):
            place = at_memory_operand(instruction, positions[0])
            help = (
                "later passes go by the memory operand, and may move this past an access that it depends on"
            )
            report.add(
                MEMORY_OPERAND_MISMATCH,
                place,
                problem,
                help=help + _layout(target, instruction, accesses),
            )
            return


def _is_exact(instruction: Instruction, access: Access) -> bool:
    base, memory = instruction.operands[access.base], instruction.memory_operands[0]
    return memory.size == access.size and (type(base) is not FrameIndex or memory.slot == base.slot)


def _problem(instruction: Instruction, access: Access, positions: list[int]) -> str:
    described = [instruction.memory_operands[position] for position in positions]
    action = f"`{instruction.opcode.name}` {'writes' if access.is_store else 'reads'}"
    base = instruction.operands[access.base]
    if isinstance(base, FrameIndex) and all(memory.slot not in (None, base.slot) for memory in described):
        return f"{action} `{base.slot}`, but its memory operand names `{described[0].slot}`"
    # LLVM may widen a load as far as the alignment goes.
    if not access.is_store and (described[0].alignment or 0) >= (access.size or 0):
        return ""
    sizes = [memory.size for memory in described]
    if access.size and all(sizes) and (total := sum(filter(None, sizes))) < access.size:
        return f"{action} {access.size} bytes, but its memory operand says {total}"
    return ""


def _layout(target: Target, instruction: Instruction, accesses: tuple[Access, ...]) -> str:
    """With two addresses, a likely cause is operands in the order of assembly."""
    if len(accesses) < 2:
        return ""
    return f"; the form is `{signature(target, instruction.opcode)}`"
