"""The properties that llc works out from a body."""

from mirls_backend.model import Function, Site, VirtualRegister


def infer_properties(function: Function) -> None:
    has_ties, has_unequal_ties, has_phis = False, False, False
    for block in function.blocks:
        for instruction in block.instructions:
            if instruction.is_inside_bundle:
                continue
            if instruction.opcode.is_variadic and instruction.is_phi:
                has_phis = True
            if instruction.form.ties and not has_unequal_ties and not instruction.is_broken:
                operands = instruction.operands
                for use, definition in instruction.form.ties.items():
                    if operands[use].text != "$noreg":
                        has_ties = True
                        has_unequal_ties |= operands[use].text != operands[definition].text
    function.has_no_phis = not has_phis
    function.has_ties_rewritten = has_ties and not has_unequal_ties
    function.has_no_virtuals = not function.virtuals
    function.is_ssa = not any(map(definition_against_ssa, function.virtuals.values()))


def definition_against_ssa(virtual: VirtualRegister) -> Site | None:
    """Its second definition, or one that writes only a subregister."""
    if len(virtual.definitions) != 1:
        return virtual.definitions[1] if virtual.definitions else None
    instruction, index = virtual.definitions[0]
    operand = instruction.register(index)
    return (instruction, index) if operand and operand.subregister else None
