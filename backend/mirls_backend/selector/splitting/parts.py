"""What splitting into lanes and into halves have in common."""

from collections.abc import Sequence

from mirls_backend.selector.code import Code, Node, Operand, Type, Value
from mirls_backend.selector.description.selection import Selection


class Splitter:
    def __init__(self, code: Code, selection: Selection) -> None:
        self.code = code
        self.selection = selection

    def _part_types(self, type: Type) -> list[Type]:
        if type.lanes:
            return [type.element] * type.lanes
        return [Type("i", (self.selection.holder(type) or type).bits // 2)] * 2

    def parts(self, value: Value) -> list[Value]:
        """Where a use comes before the definition, they are made here, and defined later."""
        if value.parts is None:
            value.parts = [Value(type) for type in self._part_types(value.type)]
        return value.parts

    def define(self, result: Value, parts: Sequence[Value]) -> None:
        if result.parts is None:
            result.parts = list(parts)
            return
        for awaited, part in zip(result.parts, parts, strict=True):
            self.copy(awaited, part)

    def copy(self, result: Value, source: Value) -> None:
        """A constant stays one, for patterns to fold."""
        if source.constant is None:
            self.code.value("COPY", result, source)
        else:
            self.code.value(
                "G_FCONSTANT" if source.type.kind == "f" else "G_CONSTANT", result, source.constant
            )

    def part_by_part(self, node: Node) -> None:
        """An operand that is not split, such as a condition, serves every part."""
        if node.opcode == "COPY":
            self.define(node.result, self.parts(node.inputs[0]))
            return
        results = [self.parts(each) for each in node.results if isinstance(each, Value)]
        for index in range(len(results[0])):
            operands = [self._part(operand, node.result, index) for operand in node.operands]
            self.code.add(Node(node.opcode, [parts[index] for parts in results], operands, node.line))

    def _part(self, operand: Operand, result: Value, index: int) -> Operand:
        if not isinstance(operand, Value):
            return operand
        is_split = operand.type.lanes if result.type.lanes else self.selection.is_split(operand.type)
        return self.parts(operand)[index] if is_split else operand

    def access(self, node: Node, *, is_reversed: bool) -> None:
        """A load or a store of parts that are whole bytes."""
        is_load = node.opcode == "G_LOAD"
        whole = node.result if is_load else node.inputs[0]
        types, loaded = self._part_types(whole.type), []
        for index, type in enumerate(types):
            offset = type.size * (len(types) - 1 - index if is_reversed else index)
            place = (node.inputs[-1], offset, node.alignment, node.is_volatile)
            if is_load:
                loaded.append(self.code.load(type, *place))
            else:
                self.code.store(self.parts(whole)[index], *place)
        if is_load:
            self.define(whole, loaded)
