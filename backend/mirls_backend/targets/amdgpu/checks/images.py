"""Image instructions, whose register sizes must agree with their immediates."""

from mirls_backend.checks.kinds import operation_check
from mirls_backend.model import Instruction, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.place import at_opcode
from mirls_backend.model.rule import Rule
from mirls_backend.targets.amdgpu.fields import DIMENSIONS, Dimension
from mirls_backend.targets.amdgpu.isa import GATHER4, IMAGE, VSAMPLE, Isa, encoded_as

IMAGE_OPERANDS = Rule(
    "amdgpu-image",
    "error",
    "An image instruction's result, address or memory operand does not match what it does.",
    """
    The result has a register for each bit of `dmask`, halved by `d16`, and one more with `tfe` or `lwe`. The
    address has one for each coordinate of `dim`, and for each extra that the opcode names. An opcode's
    `_V4_V2` gives these two sizes. A memory operand is needed too.
    """,
    """
    liveins: $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3_sgpr4_sgpr5_sgpr6_sgpr7
    $vgpr0 = IMAGE_LOAD_V1_V1 $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3_sgpr4_sgpr5_sgpr6_sgpr7, 3, 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s64))
    """,  # noqa: E501
    flags="-mtriple=amdgcn -mcpu=gfx900",
)


@operation_check(encoded_as(IMAGE))
def check_image(target: Target, instruction: Instruction, report: Report) -> None:
    opcode, isa = instruction.opcode, Isa.of(target)
    positions = isa.positions(opcode)
    if (opcode.may_load or opcode.may_store) and not instruction.memory_operands:
        action = "store" if opcode.may_store else "load"
        message = f"`{opcode.name}` needs a memory operand, such as `:: ({action} (s32))`"
        report.add(IMAGE_OPERANDS, at_opcode(instruction), message)
    if "dmask" in positions and "vdata" in positions and not opcode.may_store:
        _check_result(instruction, isa, report)
    if "dim" in positions and "vaddr0" in positions and isa.target.is_cpu_known:
        _check_address(instruction, isa, report)


def _words(instruction: Instruction, index: int) -> int:
    operand, described = instruction.register(index), instruction.opcode.operands[index].register_class
    if operand and operand.subregister:
        return operand.subregister.size_bits // 32
    return described.size_bits // 32 if described else 1


def _registers(count: int) -> str:
    return f"{count} register{'s' * (count != 1)}"


def _check_result(instruction: Instruction, isa: Isa, report: Report) -> None:
    opcode, mask = instruction.opcode, isa.value(instruction, "dmask")
    needed = 4 if opcode.ts_flags & GATHER4 else (mask % 2**64).bit_count()
    cause = "a gather" if opcode.ts_flags & GATHER4 else f"`dmask` {mask}"
    if isa.value(instruction, "d16") and not isa.has("unpacked-d16-vmem"):
        needed, cause = (needed + 1) // 2, f"{cause} in `d16`"
    if status := next((name for name in ("tfe", "lwe") if isa.value(instruction, name)), None):
        needed, cause = needed + 1, f"{cause} with `{status}`"
    index = isa.positions(opcode)["vdata"]
    described = opcode.operands[index].register_class
    if described and needed > (size := described.size_bits // 32):
        message = f"{cause} returns {_registers(needed)}, but the result of `{opcode.name}` has {size}"
        report.add(IMAGE_OPERANDS, (instruction, index), message)


def _address_words(name: str, dimension: Dimension, *, is_half: bool, has_g16: bool) -> int:
    """An opcode's name lists what its address holds, as in `IMAGE_SAMPLE_C_D_CL_O`."""
    parts = set(name.split("_"))
    coordinates = 1 if "RESINFO" in parts else dimension.coordinates + bool(parts & {"L", "CL", "MIP"})
    words = len(parts & {"O", "B", "C"}) + ((coordinates + 1) // 2 if is_half else coordinates)
    if parts & {"D", "CD"}:
        is_packed = "G16" in parts or (is_half and not has_g16)
        words += 2 * ((dimension.axes + 1) // 2 if is_packed else dimension.axes)
    return words


def _check_address(instruction: Instruction, isa: Isa, report: Report) -> None:
    opcode, number = instruction.opcode, isa.value(instruction, "dim") % 256
    if number >= len(DIMENSIONS):
        return
    half_flag = "r128" if isa.has("r128-a16") else "a16" if isa.has("a16") else ""
    is_half = isa.value(instruction, half_flag) != 0
    needed = _address_words(opcode.name, DIMENSIONS[number], is_half=is_half, has_g16=isa.has("g16"))
    first, end = isa.among(opcode, "vaddr0", "srsrc", "rsrc")[:2]
    if end - first == 1:
        size, needed = _words(instruction, first), 16 if needed > 12 else needed
    else:
        # When there are too few operands for one each, the last is a tuple of the rest.
        most = 4 if opcode.ts_flags & VSAMPLE and isa.generation >= 12 else 5
        has_tail = isa.has("partial-nsa-encoding") and needed > most
        size = end - first + (_words(instruction, end - 1) - 1 if has_tail else 0)
    if size != needed:
        cause = f"`dim` {number} ({DIMENSIONS[number].name}){f' with `{half_flag}`' * is_half}"
        message = (
            f"for {cause} the address takes {_registers(needed)}, but that of `{opcode.name}` has {size}"
        )
        report.add(IMAGE_OPERANDS, (instruction, first), message)
