"""What AMDGPU's rewrites must prove. They work like those in `mirls_backend.rewrites.conditions`."""

from mirls_backend.analyses.live_registers import may_be_live_after
from mirls_backend.analyses.stages import has_run
from mirls_backend.model import Function, Immediate, Instruction, Operand, Operation, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.tables import Opcode, Register
from mirls_backend.targets.amdgpu.checks.constant_bus import Bus
from mirls_backend.targets.amdgpu.constants import Constants
from mirls_backend.targets.amdgpu.gpus import gpus_of, obstacle_to_encoding
from mirls_backend.targets.amdgpu.isa import Isa


def encoded(function: Function, old: Opcode, new: Opcode) -> None:
    if obstacle := obstacle_to_encoding(function, old, new):
        raise Unsafe(obstacle)


def no_modifier(name: str, operand: Operand) -> None:
    if not (isinstance(operand, Immediate) and operand.value == 0):
        raise Unsafe(f"`{name}` is {operand.text}, and the short encoding has no such field")


def literal_fits(function: Function, operation: Operation) -> None:
    """The long encoding can hold what is in its first source."""
    if not has_literal(function, operation):
        return
    gpus, index = gpus_of(function), Isa.of(function.target).sources(operation.opcode)[0]
    literal = operation.operands[index]
    if not gpus or any(gpu.lacks("vop3-literal") for gpu in gpus):
        raise Unsafe(f"before GFX10, the long encoding cannot hold the literal `{literal.text}`")
    source = Constants.of(function.target).source(operation.opcode.operands[index])
    if source and source.format.endswith("64") and any(gpu.has("64-bit-literals") for gpu in gpus):
        value = literal.value if isinstance(literal, Immediate) else None
        if value is None or (value & 0xFFFFFFFF if source.format == "f64" else value >> 31):
            raise Unsafe(f"the long encoding has 32 bits for the literal `{literal.text}`")


def bus_has_room(function: Function, short: Instruction, long: Operation, mask: RegisterOperand) -> None:
    """As an operand, the mask takes a place of its own, even if a source names a part of it."""
    scalars = {short.operands[index].text for index in Bus.of(function.target).readers(function, short)}
    widths = [Bus.of(gpu.target).width(long.opcode) for gpu in gpus_of(function)]
    if len(scalars | {mask.text}) + has_literal(function, long) > min(widths, default=1):
        raise Unsafe(f"`{mask.text}` would be one scalar value too many for the constant bus")


def vcc_is_free(function: Function, instruction: Instruction, vcc: Register) -> None:
    """The instruction may overwrite it, and no wait or padding has been worked out without that."""
    if may_be_live_after(function, instruction, vcc):
        raise Unsafe(
            f"the short encoding writes `${vcc.name}`, which may be needed after {line_of(instruction)}"
        )
    if function.has_no_virtuals and has_run(function, "si-insert-waitcnts") is not False:
        raise Unsafe(f"the short encoding writes `${vcc.name}`, and no pass may see to the hazards of that")


def has_literal(function: Function, operation: Operation) -> bool:
    """On some GPU. A slot or a symbol may become any number."""
    targets = [gpu.target for gpu in gpus_of(function)] or [function.target]
    for index in Isa.of(function.target).sources(operation.opcode):
        operand = operation.operands[index]
        if isinstance(operand, Immediate):
            if any(Constants.of(each).is_literal(operation.opcode, index, operand.value) for each in targets):
                return True
        elif not isinstance(operand, RegisterOperand):
            return True
    return False
