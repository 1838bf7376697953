"""Rewrites generic instructions into those that the target has patterns for."""

from mirls_backend.described.file import DescriptionError
from mirls_backend.selector.code import Code, MemoryAccess, Node, Type, Value, common_alignment
from mirls_backend.selector.description.convention import Passed
from mirls_backend.selector.description.selection import Selection
from mirls_backend.selector.description.templates import CALL
from mirls_backend.selector.promotion import PROMOTABLE, promote
from mirls_grammar.llvm_ir.syntax import IrError

_AS_INTEGERS = {"G_PTR_ADD": "G_ADD", "G_PTRMASK": "G_AND", "G_PTRTOINT": "COPY", "G_INTTOPTR": "COPY"}
_RESIZES = ("G_ANYEXT", "G_ZEXT", "G_SEXT", "G_TRUNC")
_DEEPEST = 40


def legalize(nodes: list[Node], selection: Selection, depth: int = 0) -> list[Node]:
    legal = []
    for node in nodes:
        node.opcode = _AS_INTEGERS.get(node.opcode, node.opcode)
        if depth > _DEEPEST:
            raise DescriptionError(f"{node.origin or selection.tables.name}: legalising `{node}` never ends")
        code = Code(node.line)
        try:
            if (node.is_generic or node.opcode == CALL) and not _simplify(code, node, selection):
                _follow_rules(code, node, selection)
        except IrError as error:
            raise IrError(str(error), node.line) from None
        legal += legalize(code.nodes, selection, depth + 1) if code.nodes else [node]
    return legal


def _simplify(code: Code, node: Node, selection: Selection) -> bool:
    """What is done for every target."""
    opcode, inputs = node.opcode, node.inputs
    if opcode == CALL:
        result = node.result if node.results else None
        selection.convention.call(code, str(node.operands[0]), [Passed(each) for each in inputs], result)
    elif opcode == "G_BUILD_VECTOR" and {each.constant for each in inputs} == {inputs[0].constant} - {None}:
        code.value(
            "G_FCONSTANT" if node.type.kind == "f" else "G_CONSTANT", node.result, inputs[0].constant or 0
        )
    elif opcode in _RESIZES:
        _resize(code, node, selection)
    elif opcode in ("G_LOAD", "G_STORE") and node.type.kind == "i" and not node.type.lanes:
        _access(code, node, selection)
    return bool(code.nodes)


def _follow_rules(code: Code, node: Node, selection: Selection) -> None:
    key, holder = (node.opcode, str(node.type)), selection.holder(node.type)
    is_odd = holder not in (None, node.type)
    wide = holder if is_odd and node.opcode in PROMOTABLE else selection.promoted.get(key)
    if wide:
        promote(code, node, wide)
    elif is_odd or key in selection.expanded:
        replacements = (pattern.apply(node) for pattern in selection.expansions.get(node.opcode, ()))
        code.nodes += next(filter(None, replacements), [])


def _resize(code: Code, node: Node, selection: Selection) -> None:
    """An integer that has no class lives in the low bits of a wider one, with anything above them."""
    (source,), result = node.inputs, node.result
    before, after = selection.holder(source.type), selection.holder(result.type)
    is_promoted = ("G_CONSTANT", str(result.type)) in selection.promoted
    if source.type.bits == result.type.bits:
        code.value("COPY", result, source)
    elif source.constant is not None and after == result.type and not is_promoted:
        folded = Code().resized(source, result.type, node.opcode)
        code.value("G_CONSTANT", result, folded.constant or 0)
    elif before and after and (before, after) != (source.type, result.type):
        is_odd = before != source.type and node.opcode in ("G_ZEXT", "G_SEXT")
        held = code.value("COPY", before, source)
        value = code.resized(held, after, "G_ANYEXT" if is_odd else node.opcode)
        if is_odd and node.opcode == "G_ZEXT":
            value = code.value("G_AND", after, value, code.constant(after, (1 << source.type.bits) - 1))
        elif is_odd:
            spare = code.constant(after, after.bits - source.type.bits)
            value = code.value("G_ASHR", after, code.value("G_SHL", after, value, spare), spare)
        code.value("COPY", result, value)


def _access(code: Code, node: Node, selection: Selection) -> None:
    """Memory is accessed in whole bytes, and a power of two of them at a time."""
    type, address = node.type, node.inputs[-1]
    whole = Type("i", type.size * 8)
    if (type == whole and type.size.bit_count() == 1) or selection.holder(type) is None:
        return
    is_volatile = any(isinstance(each, MemoryAccess) and each.is_volatile for each in node.memory)
    is_big_endian = "E" in selection.tables.data_layout.split("-")
    stored = code.resized(node.inputs[0], whole, "G_ZEXT") if node.opcode == "G_STORE" else None
    loaded, offset = None, 0
    while offset < type.size:
        size = 1 << (type.size - offset).bit_length() - 1
        part, place = Type("i", size * 8), code.offset(address, offset)
        alignment = common_alignment(node.alignment, offset)
        shift = 8 * (type.size - offset - size if is_big_endian else offset)
        if stored:
            value = code.value("G_LSHR", whole, stored, code.constant(whole, shift)) if shift else stored
            code.access("store", code.resized(value, part, "G_ANYEXT"), place, alignment, is_volatile)
        else:
            code.access("load", value := Value(part), place, alignment, is_volatile)
            value = code.resized(value, whole, "G_ZEXT")
            value = code.value("G_SHL", whole, value, code.constant(whole, shift)) if shift else value
            loaded = code.value("G_OR", whole, loaded, value) if loaded else value
        offset += size
    if loaded:
        code.value("G_TRUNC", node.result, loaded)
