"""The parts of SystemZ addresses."""

from mirls_backend.checks.kinds import Phase, named, operation_check
from mirls_backend.checks.operands.wording import place, signature
from mirls_backend.facets.roles import Roles
from mirls_backend.model import FrameIndex, Immediate, Instruction, Operand, RegisterOperand, Target
from mirls_backend.model.changes import Replace
from mirls_backend.model.damage import broken_instruction
from mirls_backend.model.findings import Fix, Report
from mirls_backend.model.rule import Rule
from mirls_backend.targets.systemz.addresses import addresses_of

ADDRESS = Rule(
    "systemz-address",
    "error",
    "A part of an address is of the wrong kind.",
    """
    In MIR an address is base, displacement, and then the index or length if the opcode has one, which is not
    the order of assembly's `disp(index,base)`. A base is a register, `$noreg` or a stack slot; a displacement
    is a plain number. llc says "Addressing mode operands corrupt!".
    """,
    """
    liveins: $r2d
    $r2d = LG 8, $r2d, $noreg
    """,
)
PAIR_OVERWRITES_ADDRESS = Rule(
    "systemz-pair-overwrites-address",
    "warning",
    "A 128-bit load overwrites both its base and its index.",
    """
    `L128` becomes two loads. Whichever comes first destroys a register that the second still needs.
    Add the two registers with `LA` first, or load into another pair.
    """,
    """
    liveins: $r2d, $r3d
    $r2q = L128 $r2d, 0, $r3d
    """,
)
OVERLAPPING_MOVE = Rule(
    "systemz-overlapping-move",
    "hint",
    "The destination of an MVC starts inside its source.",
    """
    `MVC` copies a byte at a time from the left, so it reads what it has just written, and the start of the
    source repeats. That is how to fill memory, but it does not move it.
    """,
    """
    liveins: $r2d
    MVC $r2d, 1, 8, $r2d, 0
    """,
)


@operation_check(lambda opcode, _: addresses_of(opcode), Phase.STRUCTURE)
def check_address_parts(target: Target, instruction: Instruction, report: Report) -> None:
    opcode = instruction.opcode
    wrong = [
        index
        for address in addresses_of(opcode)
        for index in address.positions
        if not _fits(instruction, index, instruction.operands[index])
    ]
    if not wrong:
        return
    report.distrust(broken_instruction(instruction))
    if len(wrong) == 2 and _are_swapped(instruction, *wrong):
        _report_swap(target, instruction, *wrong, report=report)
    else:
        for index in wrong:
            _report_part(target, instruction, index, report)


def _fits(instruction: Instruction, index: int, operand: Operand) -> bool:
    if instruction.opcode.operands[index].register_class is None:
        return isinstance(operand, Immediate)
    return isinstance(operand, (RegisterOperand, FrameIndex))


def _are_swapped(instruction: Instruction, first: int, second: int) -> bool:
    operands = instruction.operands
    return _fits(instruction, first, operands[second]) and _fits(instruction, second, operands[first])


def _usage(target: Target, instruction: Instruction) -> str:
    return f"the form is `{signature(target, instruction.opcode)}`"


def _report_swap(
    target: Target, instruction: Instruction, first: int, second: int, *, report: Report
) -> None:
    roles, operands = Roles.of(target).roles(instruction.opcode), instruction.operands
    message = f"the {roles[first]} comes before the {roles[second]}, so `{operands[first].text}` and"
    message += f" `{operands[second].text}` are the wrong way round"
    swap = (
        Replace((instruction, first), operands[second]),
        Replace((instruction, second), operands[first]),
    )
    fix = Fix("swap-operands", f"Swap the {roles[first]} and the {roles[second]}", swap)
    report.add(ADDRESS, (instruction, first), message, help=_usage(target, instruction), fixes=[fix])


def _report_part(target: Target, instruction: Instruction, index: int, report: Report) -> None:
    opcode, operand = instruction.opcode, instruction.operands[index]
    role, fixes = Roles.of(target).roles(opcode)[index], []
    if opcode.operands[index].register_class is None:
        wanted, nothing, absent = "a number", "$noreg", "0" if role == "displacement" else ""
    else:
        wanted = {"base": "a register, `$noreg` or a stack slot", "index": "a register or `$noreg`"}.get(
            role, "a register"
        )
        nothing, absent = "0", "" if role == "length" else "$noreg"
    if absent and operand.text == nothing:
        edit = Replace((instruction, index), absent)
        fixes.append(Fix("respell-address", f"Change to `{absent}`", (edit,)))
    message = f"{place(target, opcode, index)} must be {wanted}, but `{operand.text}` is {operand.noun}"
    report.add(ADDRESS, (instruction, index), message, help=_usage(target, instruction), fixes=fixes)


@operation_check(named("L128"))
def check_pair_load(target: Target, instruction: Instruction, report: Report) -> None:
    pair, base, index = (operand and operand.physical for operand in map(instruction.register, (0, 1, 3)))
    if pair and base and index and base is not index and pair.units & base.units and pair.units & index.units:
        message = (
            f"`${pair.name}` holds both the base and the index, so loading either half breaks the address"
        )
        help = "add them with `LA` first, or load into another pair"
        report.add(PAIR_OVERWRITES_ADDRESS, (instruction, 0), message, help=help)


@operation_check(named("MVC"))
def check_overlap(target: Target, instruction: Instruction, report: Report) -> None:
    destination, length, source = map(instruction.immediate, (1, 2, 4))
    if destination is None or length is None or source is None:
        return
    distance = destination - source
    if 0 < distance < length <= 256 and instruction.operands[0].text == instruction.operands[3].text:
        repeated = "byte" if distance == 1 else f"{distance} bytes"
        message = f"the destination starts inside the source, so this repeats the first {repeated}"
        report.add(OVERLAPPING_MOVE, (instruction, 1), message)
