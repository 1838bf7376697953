"""COPY, and the instructions that put registers together from parts."""

from functools import lru_cache

from mirls_backend.checks.kinds import instruction_check, named, operation_check
from mirls_backend.checks.operands.shape import OPERAND_COUNT
from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.model import Function, Instruction, LaneMask, LowLevelType, RegisterOperand, Target
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Register, RegisterClass
from mirls_backend.tables.versions import COPIES_FIT_BY_TYPE_SINCE
from mirls_grammar.lazy_pattern import lazy_pattern

COPY_SIZE = Rule(
    "copy-size",
    "error",
    "A `COPY` to or from a typed register changes the type or the size.",
    "A copy converts nothing. Use `G_TRUNC`, an extension or a cast, or a register of the right size.",
    """
    liveins: $x0
    %0:_(s32) = COPY $x0
    """,
    "-mtriple=aarch64",
)
NON_REGISTER_INPUT = Rule(
    "non-register-input",
    "warning",
    "An input of `COPY`, or of a generic merge, is not a register.",
    """
    llc does not check these operands, and goes on with whatever register number it finds in memory.
    Put the value in a register first.
    """,
    "$r2d = COPY 1",
)
SUBREGISTER_PART = Rule(
    "subregister-part",
    "error",
    "`INSERT_SUBREG`, `REG_SEQUENCE` or `COPY_LANEMASK` has a part that does not fit.",
    """
    `REG_SEQUENCE` defines a whole virtual register from pairs of a register and a `%subreg.` index.
    The value that `INSERT_SUBREG` puts in is no larger than its subregister. `COPY_LANEMASK` copies
    some of its source's lanes, but not all.
    """,
    """
    %0:gr64bit = LGHI 0
    %1:gr64bit = INSERT_SUBREG %0, %0, %subreg.subreg_l32
    """,
)

_VALUE_TYPE = lazy_pattern(r"(?:(nx)?v(\d+))?(?:i|f|bf|ppcf)(\d+)")


@lru_cache(maxsize=512)
def _types_named(names: tuple[str, ...]) -> set[LowLevelType]:
    types = set()
    for parts in filter(None, map(_VALUE_TYPE.fullmatch, names)):
        lanes, is_scalable = int(parts[2] or 0), bool(parts[1])
        types.add(LowLevelType(int(parts[3]), None, lanes if lanes > 1 or is_scalable else 0, is_scalable))
    return types


def _holds(register_class: RegisterClass | None, type: LowLevelType) -> bool:
    names = register_class.value_types if register_class else ()
    # Only a described target names a pointer type.
    return type in _types_named(names) or "Untyped" in names or str(type) in names


@lru_cache(maxsize=4096)
def _sizing_class(register: Register, other: LowLevelType | None, is_lenient: bool) -> RegisterClass | None:
    """None if the register's size does not matter beside that type."""
    if other is None:
        return register.minimal_class
    found = _class_for_type(register, other.without_kind)
    return None if is_lenient and _holds(found, other.without_kind) else found


def _class_for_type(register: Register, type: LowLevelType) -> RegisterClass | None:
    """A register can be in classes of several sizes. The smallest that takes the type decides."""
    best = None
    for candidate in register.classes:
        if (best is None or best.has_subclass(candidate)) and _holds(candidate, type):
            best = candidate
    return best or register.minimal_class


def _size(
    function: Function, operand: RegisterOperand, other: LowLevelType | None = None
) -> tuple[int, bool]:
    """In bits, and whether that is scalable; 0 bits if there is no telling."""
    register_class = None
    if operand.virtual:
        virtual = function.virtuals[operand.virtual]
        if virtual.type:
            return virtual.type.bits, virtual.type.is_scalable
        register_class = virtual.register_class
    elif operand.physical:
        is_lenient = function.target.tables.llvm_version >= COPIES_FIT_BY_TYPE_SINCE
        register_class = _sizing_class(operand.physical, other, is_lenient)
    return (register_class.size_bits, register_class.is_scalable) if register_class else (0, False)


@operation_check(
    named("COPY", "G_MERGE_VALUES", "G_BUILD_VECTOR", "G_BUILD_VECTOR_TRUNC", "G_CONCAT_VECTORS")
)
def check_inputs_are_registers(target: Target, instruction: Instruction, report: Report) -> None:
    for index, operand in enumerate(instruction.operands):
        if not isinstance(operand, RegisterOperand):
            message = f"`{instruction.opcode.name}` takes registers, but `{operand.text}` is {operand.noun}"
            report.add(NON_REGISTER_INPUT, (instruction, index), message)


@instruction_check(named("COPY"))
def check_copy(function: Function, instruction: Instruction, report: Report) -> None:
    result, source = instruction.operands[0], instruction.operands[1]
    if not (type(result) is RegisterOperand and type(source) is RegisterOperand):
        return
    result_type, source_type = function.type_of(result), function.type_of(source)
    if result_type == source_type:
        return
    if result_type and source_type:
        if not GenericTypes.of(function.target).agree(result_type, source_type):
            _report_copy(function, instruction, f"is `{result_type}`", f"is `{source_type}`", report)
    elif "$noreg" in (result.text, source.text):
        report.add(COPY_SIZE, instruction, "`$noreg` has no size, so it cannot be copied to or from a type")
    elif not (result.subregister or source.subregister):
        written, read = _size(function, result, source_type), _size(function, source, result_type)
        if written == read:
            return
        # A scalable value may live in a physical register whose class gives only its least size.
        is_excused = (source.physical and written[1] > read[1]) or (result.physical and read[1] > written[1])
        if written[0] and read[0] and not is_excused:
            words = [f"has {'vscale x ' * scalable}{bits} bits" for bits, scalable in (written, read)]
            _report_copy(function, instruction, words[0], words[1], report)


def _report_copy(
    function: Function, instruction: Instruction, result: str, source: str, report: Report
) -> None:
    from mirls_backend.checks.generic._repairs.conversions import copy_repairs

    registers = filter(None, map(instruction.register, (0, 1)))
    sizes = [_size(function, register)[0] for register in registers]
    names, virtual = [operand.text for operand in instruction.operands], function.virtual_at(instruction, 1)
    sites = virtual.definitions[:1] if virtual else []
    report.add(
        COPY_SIZE,
        (instruction, 1),
        f"`{names[1]}` {source}, but `{names[0]}` {result}",
        related=[Related(site, f"`{names[1]}` is defined here") for site in sites],
        fixes=copy_repairs(function, instruction, sizes),
    )


@instruction_check(named("INSERT_SUBREG"))
def check_insertion(function: Function, instruction: Instruction, report: Report) -> None:
    part, number = instruction.register(2), instruction.immediate(3)
    if part is None or part.text == "$noreg":
        report.add(SUBREGISTER_PART, (instruction, 2), "`INSERT_SUBREG` inserts a register")
        return
    index = function.target.tables.subregister_index_at(number) if number else None
    bits = part.subregister.size_bits if part.subregister else _size(function, part)[0]
    if index and bits > index.size_bits:
        message = f"`{part.text}` has {bits} bits, but `{index.name}` has only {index.size_bits}"
        report.add(SUBREGISTER_PART, (instruction, 2), message)


@operation_check(named("REG_SEQUENCE"))
def check_sequence(target: Target, instruction: Instruction, report: Report) -> None:
    operands, result = instruction.operands, instruction.register(0)
    if len(operands) % 2 == 0:
        message = "`REG_SEQUENCE` takes pairs of a register and a subregister index, and one is incomplete"
        report.add(OPERAND_COUNT, instruction, message)
        return
    if result and (result.physical or result.subregister):
        report.add(SUBREGISTER_PART, (instruction, 0), "`REG_SEQUENCE` defines a whole virtual register")
    for index in range(1, len(operands), 2):
        number = instruction.immediate(index + 1)
        if instruction.register(index) is None:
            report.add(SUBREGISTER_PART, (instruction, index), "each pair starts with a register")
        elif not number or number < 0 or not target.tables.subregister_index_at(number):
            message = "expected a subregister index, such as `%subreg.name`"
            report.add(SUBREGISTER_PART, (instruction, index + 1), message)


@instruction_check(named("COPY_LANEMASK"))
def check_lane_copy(function: Function, instruction: Instruction, report: Report) -> None:
    result, source, lanes = instruction.register(0), instruction.register(1), instruction.operands[2]
    if result is None or source is None or not isinstance(lanes, LaneMask):
        return
    if result.subregister or source.subregister:
        report.add(SUBREGISTER_PART, instruction, "`COPY_LANEMASK` takes whole registers")
        return
    virtual = function.virtual_at(instruction, 1)
    register_class = virtual.register_class if virtual else source.physical and source.physical.minimal_class
    available = register_class.lane_mask if register_class else 0
    if available and (lanes.mask in (0, available) or lanes.mask & ~available):
        message = f"the mask must have some of the lanes of `{source.text}` (0x{available:X}), but not all"
        report.add(SUBREGISTER_PART, (instruction, 2), message)
