"""Replaces generic instructions with the target's, and gives every register its class."""

from collections.abc import Iterator

from mirls_backend.described.file import DescriptionError
from mirls_backend.selector.code import Node, Operand, Routine, Use, Value
from mirls_backend.selector.description.patterns import first_match
from mirls_backend.selector.description.selection import Selection
from mirls_backend.selector.legalize import legalize
from mirls_grammar.llvm_ir.syntax import IrError

_DEEPEST = 40


def select(routine: Routine, selection: Selection) -> None:
    for block in routine.blocks:
        block.nodes = legalize(block.nodes, routine, selection)
    chosen = _choose(routine, selection)
    for block in routine.blocks:
        block.nodes = list(_flattened(block.nodes, chosen))
    nodes = [node for block in routine.blocks for node in block.nodes]
    for node in nodes:
        _give_classes(node, selection)
    copies = _needless_copies(nodes)
    for block in routine.blocks:
        block.nodes = [node for node in block.nodes if not (node.results and node.results[0] in copies)]
        for node in block.nodes:
            node.operands = [_original(operand, copies) for operand in node.operands]
            _narrow_classes(node, selection)


def _is_wanted_for_itself(node: Node) -> bool:
    if not (node.is_generic or node.opcode == "COPY"):
        return True
    return node.has_effects or not any(isinstance(result, Value) for result in node.results)


def _choose(routine: Routine, selection: Selection) -> dict[Node, list[Node] | None]:
    """The replacement of each instruction that is needed; None for one that stays.

    Users go before definitions, so that what every user has folded is never selected.
    """
    chosen: dict[Node, list[Node] | None] = {}
    depths: dict[Node, int] = {}
    refusals = []
    pending = [node for block in routine.blocks for node in block.nodes if _is_wanted_for_itself(node)]
    while pending:
        node = pending.pop()
        if node in chosen:
            continue
        if node.opcode == "G_PHI" or not node.is_generic:
            node.opcode = node.opcode.removeprefix("G_")
            chosen[node] = None
            pending += [value.definition for value in node.inputs if value.definition]
            continue
        depth = depths.get(node, 0)
        if depth > _DEEPEST:
            raise DescriptionError(f"{node.origin or selection.tables.name}: selecting `{node}` never ends")
        outer = {value: value.definition for value in node.results if isinstance(value, Value)}
        replacement = chosen[node] = _replacement(node, routine, selection)
        if replacement is None:
            refusals.append(node)
            pending += [value.definition for value in node.inputs if value.definition]
            continue
        depths.update(dict.fromkeys(replacement, depth + 1))
        pending += filter(_is_wanted_for_itself, replacement)
        # Other users must still find the generic definition, to fold it.
        for value, definition in outer.items():
            pending += [value.definition] if value.definition else []
            value.definition = definition
    if refusals:
        first = min(refusals, key=lambda node: node.line)
        raise IrError(f"{selection.tables.name} has no pattern for `{first}`", first.line)
    return chosen


def _replacement(node: Node, routine: Routine, selection: Selection) -> list[Node] | None:
    nodes = first_match(selection.patterns, node)
    return None if nodes is None else legalize(nodes, routine, selection)


def _flattened(nodes: list[Node], chosen: dict[Node, list[Node] | None]) -> Iterator[Node]:
    for node in nodes:
        if node in chosen:
            replacement = chosen[node]
            yield from [node] if replacement is None else _flattened(replacement, chosen)


def _give_classes(node: Node, selection: Selection) -> None:
    for value in node.results:
        if isinstance(value, Value) and value.register_class is None:
            holder = selection.holder(value.type)
            if holder is None:
                raise IrError(f"{selection.tables.name} has no register class for `{value.type}`", node.line)
            value.register_class = selection.classes[str(holder)]


def _needless_copies(nodes: list[Node]) -> dict[Value, Value]:
    """The source of each copy that stays within its class."""
    copies = {}
    for node in nodes:
        match node.opcode, node.results, node.operands:
            case "COPY", [Value() as copy], [Value() as source] if (
                copy.register_class is source.register_class
            ):
                copies[copy] = source
    return copies


def _original(operand: Operand, copies: dict[Value, Value]) -> Operand:
    value = operand.value if isinstance(operand, Use) else operand
    if not isinstance(value, Value):
        return operand
    while value in copies:
        value = copies[value]
    return operand._replace(value=value) if isinstance(operand, Use) else value


def _narrow_classes(node: Node, selection: Selection) -> None:
    """Where the classes have nothing in common, the builder will say so."""
    opcode = selection.tables.opcode(node.opcode)
    for value, described in zip(
        (*node.results, *node.operands), opcode.operands if opcode else (), strict=False
    ):
        if isinstance(value, Value) and value.register_class and described.register_class:
            common = selection.tables.common_subclass(value.register_class, described.register_class)
            value.register_class = common or value.register_class
