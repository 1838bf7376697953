"""Demands on registers that their operand's class does not express."""

from functools import lru_cache

from mirls_backend.checks.kinds import instruction_check, named, operation_check
from mirls_backend.checks.operands.wording import place
from mirls_backend.model import Function, Instruction, RegisterOperand, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Opcode, OperandInfo, RegisterClass, SubregisterIndex, Subtarget
from mirls_backend.tables.versions import (
    AMDGPU_CHECKS_DPP_BY_FEATURE_SINCE,
    AMDGPU_CHECKS_EVERY_SOURCE_SINCE,
    AMDGPU_CHECKS_GFX1250_SINCE,
)
from mirls_backend.targets.amdgpu.constants import Constants
from mirls_backend.targets.amdgpu.isa import DPP, DS, MIMG, SALU, SMEM, SPILL, Isa
from mirls_backend.targets.amdgpu.register_files import AGPR, SGPR, VGPR, files_at, files_of_class

ALIGNMENT = Rule(
    "amdgpu-register-alignment",
    "error",
    "A tuple of vector registers may start at an odd register, on a GPU that needs an even one.",
    """
    On gfx90a, gfx94x, gfx950 and gfx125x a virtual tuple needs a class that ends in `_align2`, and a
    subregister of it must start at an even lane.
    """,
    """
    %0:vreg_64 = IMPLICIT_DEF
    %1:vreg_64_align2 = V_PK_MOV_B32 8, %0, 8, 0, 0, 0, 0, 0, 0, implicit $exec
    """,
    flags="-mtriple=amdgcn -mcpu=gfx90a",
)
REGISTER_FILE = Rule(
    "amdgpu-register-file",
    "error",
    "A register is scalar, vector or accumulator where this GPU needs another of these.",
    """
    A `COPY` cannot take a value from vector to scalar registers once the function has left SSA form, because
    the lanes may differ. Memory instructions reach accumulators only from gfx90a on, and cannot mix them with
    vector registers.
    """,
    """
    isSSA: false
    body: |
      bb.0:
        liveins: $vgpr0
        $sgpr0 = COPY $vgpr0
    """,
    flags="-mtriple=amdgcn -mcpu=gfx900",
)

_CLASS_PREFIXES = {VGPR: "vreg", AGPR: "areg", VGPR | AGPR: "av"}
_EVEN_DATA = ("DS_GWS_INIT", "DS_GWS_SEMA_BR", "DS_GWS_BARRIER")


def _needs_alignment(target: Target) -> bool:
    if target.tables.llvm_version >= AMDGPU_CHECKS_GFX1250_SINCE:
        return Isa.of(target).has("vgpr-align2")
    return Isa.of(target).has("gfx90a-insts", "gfx1250-insts")


def _aligned_class(tables: Subtarget, own: RegisterClass) -> RegisterClass | None:
    """None for what is no vector tuple."""
    return tables.register_class(f"{_CLASS_PREFIXES.get(files_of_class(own))}_{own.size_bits}_align2")


@lru_cache(maxsize=4096)
def _is_aligned(tables: Subtarget, own: RegisterClass, index: SubregisterIndex | None) -> bool:
    part = own.subregister_class(index) if index and files_of_class(own) & (VGPR | AGPR) else None
    if index and part:
        whole = tables.matching_super_class(own, part, index)
        if whole is None or not whole.has_subclass(own):
            return False
    aligned = _aligned_class(tables, part or own)
    return aligned is None or aligned.has_subclass(part or own)


def _is_alignment_verified(described: OperandInfo, target: Target) -> bool:
    if target.tables.llvm_version >= AMDGPU_CHECKS_EVERY_SOURCE_SINCE:
        return described.kind != "generic"
    source = Constants.of(target).source(described)
    if source is None:
        return described.kind == "register"
    return source.takes == "inline" or source.format == "b32"


@lru_cache(maxsize=4096)
def _aligned_places(opcode: Opcode, target: Target) -> tuple[int, ...]:
    if opcode.is_target_independent or opcode.name == "AV_MOV_B64_IMM_PSEUDO" or not _needs_alignment(target):
        return ()
    return tuple(
        index
        for index, described in enumerate(opcode.operands)
        if described.kind != "immediate" and _is_alignment_verified(described, target)
    )


@instruction_check(_aligned_places)
def check_alignment(function: Function, instruction: Instruction, report: Report) -> None:
    for index in _aligned_places(instruction.opcode, function.target):
        operand = instruction.register(index)
        if operand is None:
            continue
        if operand.physical:
            if operand.physical.encoding & 1 and operand.text.count("gpr") > 1 and operand.text[1] in "va":
                _report_odd(function, instruction, index, operand, report)
        elif operand.virtual:
            own = function.virtuals[operand.virtual].register_class
            if own and not _is_aligned(function.target.tables, own, operand.subregister):
                _report_odd(function, instruction, index, operand, report)


def _even_places(opcode: Opcode, target: Target) -> tuple[int, ...]:
    """Where even a single register must be an even one."""
    name = "data0" if opcode.name in _EVEN_DATA else "vaddr" if opcode.ts_flags & MIMG else ""
    return Isa.of(target).among(opcode, name) if name and _needs_alignment(target) else ()


@instruction_check(_even_places)
def check_even_register(function: Function, instruction: Instruction, report: Report) -> None:
    target = function.target
    for index in _even_places(instruction.opcode, target):
        operand, virtual = instruction.register(index), function.virtual_at(instruction, index)
        if operand and operand.physical:
            is_even = not operand.physical.encoding & 1
        elif operand and virtual and (own := virtual.register_class):
            lane = (operand.subregister.offset_bits + 31) // 32 if operand.subregister else 0
            is_even = own.size_bits > 32 and _is_aligned(target.tables, own, None) and not lane & 1
        else:
            continue
        if not is_even:
            _report_odd(function, instruction, index, operand, report)


def _report_odd(
    function: Function, instruction: Instruction, index: int, operand: RegisterOperand, report: Report
) -> None:
    isa, virtual = Isa.of(function.target), function.virtual_at(instruction, index)
    own, help = virtual.register_class if virtual else None, ""
    if own is None:
        cause = f"`{operand.text}` starts at an odd one"
    elif operand.subregister and own.size_bits > 32 and _is_aligned(isa.tables, own, None):
        cause = f"`.{operand.subregister.name}` of `{operand.text}` starts at an odd one"
    else:
        cause = f"`{operand.text}` is `{own.name}`, which may start anywhere"
        aligned = _aligned_class(isa.tables, own)
        help = f"make it `{aligned.name}`" if aligned else "use `.sub0` of an aligned 64-bit register"
    where = place(isa.target, instruction.opcode, index)
    message = f"on {isa.gpu}, {where} must start at an even register, but {cause}"
    report.add(ALIGNMENT, (instruction, index), message, help=help)


@instruction_check(named("COPY"))
def check_copy(function: Function, instruction: Instruction, report: Report) -> None:
    if function.is_ssa:
        return
    if files_at(function, instruction, 1) in (VGPR, AGPR) and files_at(function, instruction, 0) == SGPR:
        result, source = instruction.operands[:2]
        report.add(
            REGISTER_FILE,
            (instruction, 1),
            f"`{source.text}` has a value for each lane, so it does not fit the scalar `{result.text}`",
            help="`V_READFIRSTLANE_B32` reads one lane",
        )


@lru_cache(maxsize=4096)
def _data_places(opcode: Opcode, target: Target) -> tuple[int, ...]:
    if not (opcode.may_load or opcode.may_store) or opcode.ts_flags & SPILL or not target.is_cpu_known:
        return ()
    isa = Isa.of(target)
    places = isa.among(opcode, "vdst", "data0" if opcode.ts_flags & DS else "vdata", "data1")
    if isa.has("gfx90a-insts"):
        return places if len(places) > 1 else ()
    # An operand whose class has no accumulators needs no second report.
    classes = (opcode.operands[index].register_class for index in places)
    return places if any(own is None or files_of_class(own) & AGPR for own in classes) else ()


@instruction_check(_data_places)
def check_accumulator_data(function: Function, instruction: Instruction, report: Report) -> None:
    isa = Isa.of(function.target)
    places = [
        index
        for index in _data_places(instruction.opcode, isa.target)
        if files_at(function, instruction, index)
    ]
    accumulators = [index for index in places if files_at(function, instruction, index) == AGPR]
    if not accumulators:
        return
    name = instruction.operands[accumulators[0]].text
    if not isa.has("gfx90a-insts"):
        message = f"`{name}` is an accumulator, which loads and stores cannot reach on {isa.gpu}"
    elif others := [instruction.operands[index].text for index in places if index not in accumulators]:
        message = f"`{name}` is an accumulator and `{others[0]}` is not, but both must be in one file"
    else:
        return
    report.add(REGISTER_FILE, (instruction, accumulators[0]), message)


@instruction_check(
    lambda op, target: op.name == "V_ACCVGPR_WRITE_B32_e64" and Isa.of(target).lacks("gfx90a-insts")
)
def check_accumulator_write(function: Function, instruction: Instruction, report: Report) -> None:
    if files_at(function, instruction, 1) == SGPR:
        message = f"on {Isa.of(function.target).gpu}, an accumulator cannot be written from a scalar register"
        report.add(REGISTER_FILE, (instruction, 1), message, help="copy it to a vector register first")


def _vector_only_sources(opcode: Opcode, target: Target) -> tuple[int, ...]:
    isa = Isa.of(target)
    is_checked = target.tables.llvm_version >= AMDGPU_CHECKS_DPP_BY_FEATURE_SINCE
    return (
        isa.among(opcode, "src1")
        if is_checked and opcode.ts_flags & DPP and isa.lacks("dpp-src1-sgpr")
        else ()
    )


@instruction_check(_vector_only_sources)
def check_dpp_source(function: Function, instruction: Instruction, report: Report) -> None:
    isa = Isa.of(function.target)
    for index in _vector_only_sources(instruction.opcode, isa.target):
        if instruction.immediate(index) is not None or files_at(function, instruction, index) == SGPR:
            where = place(isa.target, instruction.opcode, index)
            source = instruction.operands[index].text
            message = f"on {isa.gpu}, {where} must be a vector register, and `{source}` is not"
            report.add(
                REGISTER_FILE,
                (instruction, index),
                message,
                help="copy it to a vector register first",
            )


def _is_early_scalar_store(opcode: Opcode, target: Target) -> bool:
    return bool(opcode.ts_flags & SMEM and opcode.may_store and Isa.of(target).generation == 8)


@operation_check(_is_early_scalar_store)
def check_scalar_store(target: Target, instruction: Instruction, report: Report) -> None:
    isa = Isa.of(target)
    for index in isa.among(instruction.opcode, "soffset"):
        if instruction.operands[index].text != "$m0":
            message = f"on {isa.gpu}, a scalar store can take its offset from no register but `$m0`"
            report.add(REGISTER_FILE, (instruction, index), message)


def _is_wide_scalar(opcode: Opcode, target: Target) -> bool:
    is_checked = target.tables.llvm_version >= AMDGPU_CHECKS_GFX1250_SINCE
    return bool(is_checked and opcode.ts_flags & SALU and Isa.of(target).has("gfx1250-insts"))


@instruction_check(_is_wide_scalar)
def check_scratch_base(function: Function, instruction: Instruction, report: Report) -> None:
    for index, operand in instruction.operation.physicals:
        if (
            operand.text == "$src_flat_scratch_base_hi"
            and not operand.is_def
            and _is_64_bit(function, instruction)
        ):
            message = (
                f"on {Isa.of(function.target).gpu}, a 64-bit scalar instruction cannot read `{operand.text}`"
            )
            report.add(REGISTER_FILE, (instruction, index), message)


def _is_64_bit(function: Function, instruction: Instruction) -> bool:
    isa = Isa.of(function.target)
    wide = isa.tables.register_class("sreg_64")
    for index in isa.among(instruction.opcode, "sdst"):
        operand, virtual = instruction.register(index), function.virtual_at(instruction, index)
        if virtual:
            return virtual.register_class is wide
        return bool(wide and operand and operand.physical and wide.contains(operand.physical))
    return instruction.opcode.name in ("S_BITCMP0_B64", "S_BITCMP1_B64")
