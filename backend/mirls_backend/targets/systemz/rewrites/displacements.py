"""Gives a displacement a shorter opcode, or moves the part that no opcode holds into a register."""

from collections.abc import Iterator

from mirls_backend.facets.moves import Step
from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions
from mirls_backend.rewrites.load_immediate import constant_steps
from mirls_backend.rewrites.operations import (
    NO_REGISTER,
    build_beside,
    build_like,
    explicit_operands,
    use,
    without_kill,
)
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.scratch import scratch_register
from mirls_backend.rewrites.values import read_at
from mirls_backend.targets.systemz.addresses import (
    LONG_DISPLACEMENTS,
    SHORT_DISPLACEMENTS,
    Address,
    addresses_of,
    opcode_for_offset,
)


@action("short-displacement", "Uses the opcode with a 12-bit displacement, which is two bytes shorter.")
def short_displacement(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    twin = function.target.tables.related(instruction.opcode, "short-displacement")
    if twin and twin is not instruction.opcode:
        title = f"Use the short form {twin.name}"
        displacement = instruction.immediate(addresses_of(twin)[0].displacement)
        if displacement is not None and displacement in SHORT_DISPLACEMENTS:
            rewrite = Rewrite(function, title)
            rewrite.set_opcode(instruction, twin.name)
            yield Offer(rewrite)
        else:
            yield Refusal(title, f"`{twin.name}` takes displacements from 0 to 4095")


@action(
    "address-register",
    "Moves the part of a displacement that is out of range into a register.",
    mends="immediate-range",
)
def address_register(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    opcode, tables = instruction.opcode, function.target.tables
    if opcode.uses_custom_inserter or opcode.name == "ADJDYNALLOC":
        return
    for address in addresses_of(opcode):
        displacement = instruction.immediate(address.displacement)
        if displacement is None or address.is_number or instruction.register(address.base) is None:
            continue
        if displacement not in address.displacements and not opcode_for_offset(tables, opcode, displacement):
            title = f"Put most of the displacement {displacement} in a register"
            yield attempt(title, _plan, function, title, instruction, address, displacement)


def _plan(
    function: Function, title: str, instruction: Instruction, address: Address, displacement: int
) -> Rewrite:
    opcode = instruction.opcode
    conditions.not_bundled(instruction)
    if instruction.index and instruction.block.instructions[instruction.index - 1].opcode.is_terminator:
        raise Unsafe(f"no instruction may stand between the terminators on and above {line_of(instruction)}")
    kept = displacement & 0xFFFF
    while not (reaching := opcode_for_offset(function.target.tables, opcode, kept)):
        kept &= (1 << kept.bit_length() - 1) - 1
    if len(addresses_of(opcode)) > 1:
        reaching = opcode
    excess = displacement - kept

    rewrite = Rewrite(function, title)
    scratch = _scratch_register(rewrite, instruction)
    operands = explicit_operands(instruction)
    operands[address.displacement] = Immediate(kept)
    if address.index is not None and operands[address.index].text == "$noreg":
        steps, position = constant_steps(rewrite, scratch, excess, 64), address.index
    else:
        steps, position = _nearer_base(rewrite, instruction, address, scratch, excess), address.base
    operands[position] = use(scratch.physical or scratch.virtual, "killed")
    operations = [build_beside(function, instruction, *step) for step in steps]
    rewrite.replace(instruction, *operations, build_like(instruction, reaching, operands))
    return rewrite


def _scratch_register(rewrite: Rewrite, instruction: Instruction) -> RegisterOperand:
    return scratch_register(rewrite, instruction, "addr64bit", "address register")


def _nearer_base(
    rewrite: Rewrite, instruction: Instruction, address: Address, scratch: RegisterOperand, excess: int
) -> list[Step]:
    old_base = instruction.register(address.base)
    assert old_base is not None
    base: Operand = old_base if len(read_at(instruction, old_base)) == 1 else without_kill(old_base)
    if excess in LONG_DISPLACEMENTS:
        name = "LA" if excess in SHORT_DISPLACEMENTS else "LAY"
        return [(name, [scratch, base, Immediate(excess), NO_REGISTER])]
    distance = _scratch_register(rewrite, instruction) if scratch.virtual else scratch
    total = [scratch, base, Immediate(0), use(distance.physical or distance.virtual, "killed")]
    return [*constant_steps(rewrite, distance, excess, 64), ("LA", total)]
