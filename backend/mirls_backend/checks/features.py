"""Opcodes against the CPU."""

from mirls_backend.checks.kinds import instruction_check
from mirls_backend.facets.features import Features
from mirls_backend.model import Function, Instruction, Target, analysis
from mirls_backend.model.findings import Report
from mirls_backend.model.place import at_opcode
from mirls_backend.model.rule import Rule
from mirls_backend.model.spelling import one_of
from mirls_backend.tables import Opcode

MISSING_FEATURE = Rule(
    "missing-feature",
    "warning",
    "The CPU does not have this instruction.",
    """
    llc's verifier does not look at features, and a release build may emit the instruction all the same.
    The CPU comes from the function's `target-cpu` and `target-features`, or from `-mcpu` and `-mattr`.
    On X86, a CPU must be named. Only the first use of each opcode in a function is reported.
    """,
    "$v24 = VGBM 0",
    flags="-mtriple=s390x-linux-gnu -mcpu=z10",
)


def _is_missing(opcode: Opcode, target: Target) -> bool:
    features = Features.of(target)
    return target.is_cpu_known and features.is_checked and bool(features.missing(opcode))


@analysis
def _firsts(function: Function) -> dict[Opcode, Instruction]:
    """Of the sound instructions with each opcode."""
    instructions = [each for each in function.instructions() if function.is_sound(each)]
    return {instruction.opcode: instruction for instruction in reversed(instructions)}


@instruction_check(_is_missing, reads_other_blocks=True)
def check_features(function: Function, instruction: Instruction, report: Report) -> None:
    opcode = instruction.opcode
    if _firsts(function)[opcode] is not instruction:
        return
    features, cpu = Features.of(function.target), function.target.tables.cpu
    missing = features.missing(opcode)
    names = " and ".join(one_of(need.split(" or ")) for need in missing)
    message = f"`{opcode.name}` needs the feature{'s' * (len(missing) > 1)} {names}, which "
    message += f"this function lacks on `{cpu}`" if cpu else "this function lacks"
    help = f"enable it with `-mattr={','.join('+' + need.split()[0] for need in missing)}`"
    if len(missing) == 1 and (first := features.first_cpu(missing[0])):
        help = f"`{first}` is the first CPU with it; or {help}"
    report.add(MISSING_FEATURE, at_opcode(instruction), message, help=help)
