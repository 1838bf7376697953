"""Builds the instructions that a rewrite puts in."""

from collections.abc import Sequence

from mirls_backend.model import (
    Function,
    Instruction,
    LowLevelType,
    MemoryOperand,
    Operand,
    Operation,
    RegisterOperand,
    Trailer,
)
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.tables import Opcode, Register

NO_REGISTER = RegisterOperand(None)


def opcode_named(function: Function, name: str) -> Opcode:
    opcode = function.target.tables.opcode(name)
    if opcode is None:
        raise Unsafe(f"this version of LLVM has no `{name}`")
    return opcode


def use(register: Register | str | None, *flags: str, is_implicit: bool = False) -> RegisterOperand:
    return RegisterOperand(register, is_implicit=is_implicit, flags=frozenset(flags))


def define(register: Register | str | None, *flags: str, is_implicit: bool = False) -> RegisterOperand:
    return RegisterOperand(register, is_def=True, is_implicit=is_implicit, flags=frozenset(flags))


def use_of(result: RegisterOperand, *flags: str) -> RegisterOperand:
    """An operand that reads what a definition writes."""
    register = result.physical or result.virtual
    return RegisterOperand(register, flags=frozenset(flags), subregister=result.subregister)


def without_kill(operand: Operand) -> Operand:
    return operand.with_flags(remove=("killed",)) if isinstance(operand, RegisterOperand) else operand


def explicit_operands(instruction: Instruction) -> list[Operand]:
    return list(instruction.operands[: instruction.operation.explicit_count])


def implicit_operands(instruction: Instruction) -> list[RegisterOperand]:
    implicit = instruction.operands[instruction.operation.explicit_count :]
    return [operand for operand in implicit if isinstance(operand, RegisterOperand)]


def extra_operands(instruction: Instruction) -> list[RegisterOperand]:
    """The implicit operands that its opcode does not bring."""
    opcode = instruction.opcode
    return [
        operand
        for operand in implicit_operands(instruction)
        if operand.physical not in (opcode.implicit_defs if operand.is_def else opcode.implicit_uses)
    ]


def location_of(*instructions: Instruction) -> list[Trailer]:
    """The first debug location among them."""
    trailers = [trailer for instruction in instructions for trailer in instruction.operation.trailers]
    return [trailer for trailer in trailers if trailer.keyword == "debug-location"][:1]


def slot_memory_operand(verb: str, slot: str, size: int, alignment: int, offset: int = 0) -> MemoryOperand:
    preposition = {"load": "from", "store": "into"}.get(verb, "on")
    alignment = min(alignment, offset & -offset or alignment)
    words = f"{verb} (s{size * 8}) {preposition} {slot}" + (f" + {offset}" if offset else "")
    words += f", align {alignment}" if alignment < size else ""
    return MemoryOperand(f"({words})", "load" in verb, "store" in verb, LowLevelType(size * 8), slot=slot)


def build(
    opcode: Opcode,
    operands: Sequence[Operand],
    memory_operands: Sequence[MemoryOperand] = (),
    flags: Sequence[str] = (),
    trailers: Sequence[Trailer] = (),
) -> Operation:
    """Adds the opcode's implicit operands that are not among `operands`; such a definition is dead."""
    explicit: list[Operand] = []
    given: list[RegisterOperand] = []
    for operand in map(_untied, operands):
        if isinstance(operand, RegisterOperand) and operand.is_implicit:
            given.append(operand)
        else:
            explicit.append(operand)
    own = [define(register, "dead", is_implicit=True) for register in opcode.implicit_defs]
    own += [use(register, is_implicit=True) for register in opcode.implicit_uses]
    for place, default in enumerate(own):
        for operand in given:
            if (operand.physical, operand.is_def) == (default.physical, default.is_def):
                own[place] = operand
                given.remove(operand)
                break
    return Operation.of(opcode, [*explicit, *own, *given], memory_operands, flags, trailers)


def build_like(
    original: Instruction,
    opcode: Opcode,
    operands: Sequence[Operand],
    memory_operands: Sequence[MemoryOperand] | None = None,
) -> Operation:
    """What takes the place of `original`: it keeps the flags, trailers and implicit operands."""
    operation = original.operation
    memory = operation.memory_operands if memory_operands is None else memory_operands
    return build(
        opcode, [*operands, *implicit_operands(original)], memory, operation.flags, operation.trailers
    )


def build_beside(
    function: Function,
    original: Instruction,
    name: str,
    operands: Sequence[Operand],
    memory_operands: Sequence[MemoryOperand] = (),
) -> Operation:
    """A further instruction that does a part of `original`'s job, and so shares its location."""
    flags = [flag for flag in original.operation.flags if flag.startswith("frame-")]
    opcode = opcode_named(function, name)
    return build(opcode, operands, memory_operands, flags, location_of(original))


def _untied(operand: Operand) -> Operand:
    # The new opcode brings its own ties.
    if isinstance(operand, RegisterOperand) and operand.tied_def is not None:
        operand = operand.copy()
        operand.tied_def = None
    return operand
