"""Not every opcode can name the general registers that APX adds, though the tables' classes have them."""

from mirls_backend.model import Operand, RegisterOperand
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.tables import Opcode, RegisterClass, Subtarget
from mirls_backend.targets.x86 import encoding


def class_for(tables: Subtarget, opcode: Opcode, register_class: RegisterClass) -> RegisterClass:
    """The part of the class that the opcode can name."""
    if "egpr" not in tables.features or encoding.reaches_r16(opcode):
        return register_class
    older = tables.register_class(f"gr{register_class.size_bits}_norex2")
    return (older and tables.common_subclass(register_class, older)) or register_class


def keep_below_r16(rewrite: Rewrite, opcode: Opcode, address: list[Operand]) -> None:
    """Lets the opcode name the address. A virtual register's class is narrowed if that is needed."""
    function = rewrite.function
    for operand in (address[0], address[encoding.INDEX]):
        if not isinstance(operand, RegisterOperand):
            continue
        if operand.physical and operand.physical.encoding >= 16 and not encoding.reaches_r16(opcode):
            raise Unsafe(f"`{opcode.name}` cannot name `{operand.text}`")
        own = function.virtuals[operand.text].register_class if operand.virtual else None
        if own and (fitting := class_for(function.target.tables, opcode, own)) is not own:
            rewrite.narrow(operand.text, fitting)
