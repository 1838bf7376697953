"""Rewrites generic instructions into those that the target has patterns for."""

from mirls_backend.described.file import DescriptionError
from mirls_backend.selector.code import CALL, REFINED, SLOT, Code, Node, Routine, Type
from mirls_backend.selector.description.convention import Passed, Returned
from mirls_backend.selector.description.patterns import first_match
from mirls_backend.selector.description.selection import Selection
from mirls_backend.selector.promotion import PROMOTABLE, promote
from mirls_backend.selector.splitting.halves import Halves
from mirls_backend.selector.splitting.lanes import Lanes
from mirls_grammar.llvm_ir.syntax import IrError

_AS_INTEGERS = {"G_PTR_ADD": "G_ADD", "G_PTRMASK": "G_AND", "G_PTRTOINT": "COPY", "G_INTTOPTR": "COPY"}
_RESIZES = ("G_ANYEXT", "G_ZEXT", "G_SEXT", "G_TRUNC")
_PLAIN_UNLESS_LOWERED = ("G_PREEMPTIBLE_VALUE", "G_FMULADD")
_DEEPEST = 100


def legalize(nodes: list[Node], routine: Routine, selection: Selection, depth: int = 0) -> list[Node]:
    legal = []
    for node in nodes:
        node.opcode = _AS_INTEGERS.get(node.opcode, node.opcode)
        if depth > _DEEPEST:
            raise DescriptionError(f"{node.origin or selection.tables.name}: legalising `{node}` never ends")
        code = Code(node.line)
        try:
            is_replaced = _replace(code, node, routine, selection)
        except IrError as error:
            raise IrError(str(error), node.line) from None
        legal += legalize(code.nodes, routine, selection, depth + 1) if is_replaced else [node]
    return legal


def _replace(code: Code, node: Node, routine: Routine, selection: Selection) -> bool:
    """False if it stays. What is only split may be replaced by nothing."""
    if node.opcode == CALL:
        results = [Returned(node.result)] if node.results else []
        arguments = [Passed(each) for each in node.inputs]
        selection.convention.call(code, routine, str(node.operands[0]), arguments, results)
    elif node.opcode == SLOT:
        slot = routine.add_slot(int(str(node.operands[0])), selection.tables.stack_alignment)
        code.value("G_FRAME_INDEX", node.result, slot)
    split = [value.type for value in node.values if selection.is_split(value.type)]
    if code.nodes or not (node.is_generic or split):
        return bool(code.nodes)
    if any(type.lanes for type in split):
        is_done = Lanes(code, selection).split(node)
    elif not node.is_generic:
        is_done = Halves(code, selection).split(node)
    else:
        is_done = _simplify(code, node, selection) or _follow_rules(code, node, selection)
        if split and not is_done:
            is_done = Halves(code, selection).split(node) or _expand(code, node, selection)
    if split and not is_done:
        raise IrError(f"{selection.tables.name} has no pattern for `{node}`")
    return is_done


def _simplify(code: Code, node: Node, selection: Selection) -> bool:
    """What the target lowers itself, and what is done for every target."""
    opcode, inputs = node.opcode, node.inputs
    constant = "G_FCONSTANT" if node.type.kind == "f" else "G_CONSTANT"
    if lowered := first_match(selection.lowerings, node):
        code.nodes += lowered
    elif opcode in _PLAIN_UNLESS_LOWERED:
        node.opcode = REFINED[opcode]
        code.add(node)
    elif opcode == "G_BUILD_VECTOR" and {each.constant for each in inputs} == {inputs[0].constant} - {None}:
        code.value(constant, node.result, inputs[0].constant or 0)
    elif opcode == "G_FREEZE" and inputs[0].definition and inputs[0].definition.opcode == "G_IMPLICIT_DEF":
        code.value(constant, node.result, 0)
    elif opcode in _RESIZES:
        _resize(code, node, selection)
    elif opcode in ("G_LOAD", "G_STORE") and node.type.kind == "i" and not node.type.lanes:
        _access(code, node, selection)
    return bool(code.nodes)


def _follow_rules(code: Code, node: Node, selection: Selection) -> bool:
    key, holder = (node.opcode, str(node.type)), selection.holder(node.type)
    is_odd = holder not in (None, node.type)
    wide = holder if is_odd and node.opcode in PROMOTABLE else selection.promoted.get(key)
    if wide:
        promote(code, node, wide)
    elif is_odd or key in selection.expanded:
        _expand(code, node, selection)
    return bool(code.nodes)


def _expand(code: Code, node: Node, selection: Selection) -> bool:
    code.nodes += first_match(selection.expansions, node) or []
    return bool(code.nodes)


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
    stored = code.resized(node.inputs[0], whole, "G_ZEXT") if node.opcode == "G_STORE" else None
    loaded, offset = None, 0
    while offset < type.size:
        size = 1 << (type.size - offset).bit_length() - 1
        part, place = Type("i", size * 8), (address, offset, node.alignment, node.is_volatile)
        shift = 8 * (type.size - offset - size if selection.is_big_endian else offset)
        if stored:
            value = code.apply("G_LSHR", stored, shift) if shift else stored
            code.store(code.resized(value, part, "G_ANYEXT"), *place)
        else:
            value = code.resized(code.load(part, *place), whole, "G_ZEXT")
            value = code.apply("G_SHL", value, shift) if shift else value
            loaded = code.apply("G_OR", loaded, value) if loaded else value
        offset += size
    if loaded:
        code.value("G_TRUNC", node.result, loaded)
