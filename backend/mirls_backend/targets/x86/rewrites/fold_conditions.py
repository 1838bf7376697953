"""What X86's folds must prove. They work like those in `mirls_backend.rewrites.conditions`."""

from collections.abc import Sequence

from mirls_backend.analyses.live_registers import may_be_live_after
from mirls_backend.analyses.memory import Location
from mirls_backend.model import Function, Instruction, Operand, Operation, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.cc_conditions import ConditionCode
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.values import between
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.rewrites.places import Load, address_of, is_constant, known_alignment
from mirls_backend.targets.x86.rewrites.twins import Twins, alignment_demanded

FLAGS = ConditionCode("eflags")

_ANY_OPCODE_FLAGS = (
    "got",
    "gotoff",
    "gotpcrel",
    "gotpcrel-norelax",
    "pic-base-offset",
    "dllimport",
    "coffstub",
)
_THREAD_OFFSET_FLAGS = ("tpoff", "ntpoff", "dtpoff", "secrel")
_LOW_PARTS = ("sub_8bit", "sub_16bit", "sub_32bit", "sub_xmm", "sub_ymm")


def bytes_loaded(load: Load, operand: RegisterOperand, twins: Twins) -> None:
    """The memory form finds at the address what the register form needs of `operand`."""
    name, whole = twins.memory_form.name, load.value.physical
    if whole and operand.physical and operand.physical is not whole:
        is_low = any(whole.subregisters.get(index) is operand.physical for index in _LOW_PARTS)
        is_wider = whole in operand.physical.subregisters.values() and whole.name not in encoding.HIGH_BYTES
        is_start = is_low or (is_wider and not twins.is_broadcast)
    else:
        is_start = operand.subregister is None or operand.subregister.name in _LOW_PARTS
    if not is_start:
        raise Unsafe(f"`{operand.text}` is not the low part of what {line_of(load.place.instruction)} loads")
    if twins.size > load.size or (twins.is_broadcast and twins.size != load.size):
        raise Unsafe(
            f"`{name}` reads {twins.size} bytes, but {line_of(load.place.instruction)} loads {load.size}"
        )


def aligned(load: Load, twins: Twins) -> None:
    wanted = alignment_demanded(twins.memory_form, twins.size)
    if known_alignment(load.place, load.size) < wanted:
        name = twins.memory_form.name
        raise Unsafe(f"`{name}` faults unless its address is a multiple of {wanted}, which is not known")


def all_readable(place: Location, size: int) -> None:
    """A plain load does not fault where the instruction would not."""
    if not place.instruction.opcode.ts_flags & encoding.MASKED or place.slot or is_constant(place):
        return
    memory = place.instruction.memory_operands
    if not any("dereferenceable" in each.flags and (each.size or 0) >= size for each in memory):
        raise Unsafe("the mask may leave out bytes that cannot be read")


def address_portable(instruction: Instruction, opcode: Opcode) -> None:
    """Its address means the same in an instruction with that opcode."""
    address = address_of(instruction)
    displacement = address[encoding.DISPLACEMENT]
    if address[0].text in ("$rip", "$eip") and displacement.text.lstrip("-").isdecimal():
        raise Unsafe(f"the address on {line_of(instruction)} is a distance from that very instruction")
    for flag in displacement.target_flags:
        is_plain = (
            flag.removeprefix("x86-") in (*_ANY_OPCODE_FLAGS, *_THREAD_OFFSET_FLAGS) or "nonlazy" in flag
        )
        # A linker replaces these accesses, and knows them only in a few opcodes.
        if not is_plain and not (flag == "x86-gottpoff" and opcode.name in ("MOV64rm", "ADD64rm")):
            raise Unsafe(f"a linker may not know `{flag}` in `{opcode.name}`")


def same_address(load: Instruction, store: Instruction) -> None:
    for own, other in zip(address_of(load), address_of(store), strict=True):
        if _spelling(own) != _spelling(other):
            raise Unsafe(f"{line_of(store)} stores at another address than {line_of(load)} reads")


def flags_unseen(function: Function, operation: Instruction, new_place: Instruction) -> None:
    """Nothing can tell that the flags are set at `new_place`, later in the block."""
    register = FLAGS.register(function)
    if register not in operation.opcode.implicit_defs:
        return
    is_needed = any(may_be_live_after(function, each, register) for each in (operation, new_place))
    for instruction in between(operation, new_place) if is_needed else ():
        if FLAGS.is_touched_by(function, instruction):
            raise Unsafe(f"{line_of(instruction)} reads or sets the flags in between")


def no_rex_conflict(function: Function, operation: Operation) -> None:
    """With a REX prefix, an instruction cannot name `$ah` to `$dh`."""
    registers = [
        each for each in operation.operands if isinstance(each, RegisterOperand) and not each.is_implicit
    ]
    high = high_byte_among(function, registers)
    for operand in registers if high and function.target.tables.arch == "x86_64" else ():
        if operand is not high and (
            operand.virtual or (operand.physical and encoding.needs_rex(operand.physical))
        ):
            raise Unsafe(f"`{operand.text}` may need a REX prefix, which rules out a high byte")


def high_byte_among(function: Function, operands: Sequence[Operand]) -> RegisterOperand | None:
    for operand in operands:
        if isinstance(operand, RegisterOperand):
            virtual = function.virtuals.get(operand.text)
            names = (operand.physical, operand.subregister, virtual and virtual.register_class)
            if any(
                each and each.name in (*encoding.HIGH_BYTES, "sub_8bit_hi", "gr8_abcd_h") for each in names
            ):
                return operand
    return None


def _spelling(operand: Operand) -> tuple[object, ...]:
    return operand.text, operand.subregister, operand.target_flags
