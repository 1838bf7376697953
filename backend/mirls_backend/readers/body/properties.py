"""The properties that llc works out from a body."""

from mirls_backend.analyses.opcodes import opcode_names
from mirls_backend.model import Function, RegisterOperand, Site, VirtualRegister


def infer_properties(function: Function) -> None:
    function.has_no_phis = has_no_phis(function)
    function.has_no_virtuals = has_no_virtuals(function)
    function.is_ssa = is_ssa(function)


def has_no_phis(function: Function) -> bool:
    return opcode_names(function).isdisjoint(("PHI", "G_PHI")) or not any(
        instruction.opcode.is_phi and not instruction.is_inside_bundle
        for instruction in function.instructions()
    )


def has_no_virtuals(function: Function) -> bool:
    return not function.virtuals


def is_ssa(function: Function) -> bool:
    return not any(map(definition_against_ssa, function.virtuals.values()))


def definition_against_ssa(virtual: VirtualRegister) -> Site | None:
    """Its second definition, or one that writes only a subregister."""
    if len(virtual.definitions) != 1:
        return virtual.definitions[1] if virtual.definitions else None
    instruction, index = virtual.definitions[0]
    operand = instruction.operands[index]
    return (instruction, index) if isinstance(operand, RegisterOperand) and operand.subregister else None
