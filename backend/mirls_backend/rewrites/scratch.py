"""A register for a value that a rewrite computes just before an instruction, and that only this needs."""

from mirls_backend.analyses.free_registers import free_register
from mirls_backend.analyses.stages import Milestone, command_past
from mirls_backend.model import Instruction, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import conditions
from mirls_backend.rewrites.operations import define
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe


def scratch_register(
    rewrite: Rewrite, instruction: Instruction, class_name: str, noun: str = "register"
) -> RegisterOperand:
    """Its definition. It is virtual as long as allocation is to come."""
    function = rewrite.function
    register_class = function.target.tables.register_class(class_name)
    assert register_class is not None
    if not (function.has_no_virtuals or command_past(function, Milestone.ALLOCATION)):
        conditions.no_errors(function)
        return rewrite.new_register(register_class)
    register = free_register(function, [instruction], register_class)
    if register is None:
        raise Unsafe(f"no {noun} is known to be free at {line_of(instruction)}")
    return define(register)
