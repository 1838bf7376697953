"""Does an integer operation in a wider type."""

from mirls_backend.selector.code import Code, Node, Type, Value

_EXTENSIONS = {
    **dict.fromkeys(("G_ADD", "G_SUB", "G_MUL", "G_AND", "G_OR", "G_XOR", "G_SHL"), "G_ANYEXT"),
    **dict.fromkeys(("G_SELECT", "G_CONSTANT", "G_FPTOSI", "G_FPTOUI", "G_BSWAP", "G_CTTZ"), "G_ANYEXT"),
    **dict.fromkeys(("G_SDIV", "G_SREM", "G_ASHR", "G_SMIN", "G_SMAX", "G_ABS", "G_SITOFP"), "G_SEXT"),
    **dict.fromkeys(("G_UDIV", "G_UREM", "G_LSHR", "G_UMIN", "G_UMAX", "G_UITOFP", "G_ICMP"), "G_ZEXT"),
    **dict.fromkeys(("G_CTPOP", "G_CTLZ", "G_UMULH"), "G_ZEXT"),
    "G_SMULH": "G_SEXT",
    "G_BITREVERSE": "G_ANYEXT",
}
PROMOTABLE = frozenset(_EXTENSIONS)
# Whatever these convert fits the wider type as a signed number, which targets handle more often.
_SIGNED_TWINS = {"G_UITOFP": "G_SITOFP", "G_FPTOUI": "G_FPTOSI"}


def promote(code: Code, node: Node, wide: Type) -> None:
    opcode, narrow = node.opcode, node.type
    operands = list(node.operands)
    for index, operand in enumerate(operands):
        is_condition = opcode == "G_SELECT" and index == 0
        if isinstance(operand, Value) and operand.type.kind != "f" and not is_condition:
            operands[index] = code.resized(operand, wide, _extension(node, index))
    opcode = _SIGNED_TWINS.get(opcode, opcode)
    if opcode == "G_ICMP" or node.result.type.kind == "f":
        code.value(opcode, node.result, *operands)
        return
    if opcode == "G_CTTZ":
        operands = [code.value("G_OR", wide, operands[0], code.constant(wide, 1 << narrow.bits))]
    if opcode in ("G_UMULH", "G_SMULH"):
        # With one factor at the top of the wide type, the product's upper half starts at the right bit.
        operands[0] = code.value("G_SHL", wide, operands[0], code.constant(wide, wide.bits - narrow.bits))
    value = code.value(opcode, wide, *operands)
    if correction := {"G_CTLZ": "G_SUB", "G_BSWAP": "G_LSHR", "G_BITREVERSE": "G_LSHR"}.get(opcode):
        value = code.value(correction, wide, value, code.constant(wide, wide.bits - narrow.bits))
    code.value("G_TRUNC", node.result, value)


def _extension(node: Node, index: int) -> str:
    if node.opcode in ("G_SHL", "G_LSHR", "G_ASHR") and index == 1:
        return "G_ZEXT"
    if node.opcode == "G_ICMP" and str(node.operands[0]).startswith("s"):
        return "G_SEXT"
    return _EXTENSIONS[node.opcode]
