"""Does an operation on vectors one lane at a time."""

from functools import partial, reduce
from math import lcm

from mirls_backend.selector.code import Node, Type, Value
from mirls_backend.selector.splitting.parts import Splitter


class Lanes(Splitter):
    def split(self, node: Node) -> bool:
        """False if it cannot be."""
        opcode, inputs = node.opcode, node.inputs
        vectors = [value.type for value in node.values if value.type.lanes]
        if not all(map(self.selection.is_split, vectors)) or node.opcode.startswith("G_ATOMIC"):
            return False
        if opcode == "G_BUILD_VECTOR":
            self.define(node.result, inputs)
        elif opcode == "G_EXTRACT_VECTOR_ELT":
            self.copy(node.result, self._extracted(self.parts(inputs[0]), inputs[1]))
        elif opcode == "G_INSERT_VECTOR_ELT":
            self.define(node.result, self._inserted(self.parts(inputs[0]), *inputs[1:]))
        elif opcode == "G_BITCAST":
            self._cast(node.result, inputs[0])
        elif opcode in ("G_LOAD", "G_STORE"):
            self._access(node)
        elif node.results and all(isinstance(each, Value) and each.type.lanes for each in node.results):
            if len({type.lanes for type in vectors}) > 1 or not all(map(_is_virtual, node.operands)):
                return False
            self.part_by_part(node)
        else:
            return False
        return True

    def _extracted(self, lanes: list[Value], index: Value) -> Value:
        if index.constant is not None:
            return lanes[index.constant % len(lanes)]
        found = lanes[0]
        for number, lane in enumerate(lanes[1:], 1):
            found = self.code.choose(self.code.test("eq", index, number), lane, found)
        return found

    def _inserted(self, lanes: list[Value], element: Value, index: Value) -> list[Value]:
        code = self.code
        if index.constant is not None:
            return [element if number == index.constant else lane for number, lane in enumerate(lanes)]
        return [
            code.choose(code.test("eq", index, number), element, lane) for number, lane in enumerate(lanes)
        ]

    def _access(self, node: Node) -> None:
        code, type = self.code, node.type
        packed, place = (
            Type("i", type.bits * type.lanes),
            (node.inputs[-1], 0, node.alignment, node.is_volatile),
        )
        if type.bits % 8 == 0:
            self.access(node, is_reversed=False)
        elif node.opcode == "G_LOAD":
            self._cast(node.result, code.load(packed, *place))
        else:
            code.store(code.value("G_BITCAST", packed, node.inputs[0]), *place)

    def _cast(self, result: Value, source: Value) -> None:
        code, type = self.code, result.type
        pieces = [
            code.reinterpreted(each, "i") for each in (self.parts(source) if source.type.lanes else [source])
        ]
        common = lcm(source.type.bits, type.bits)
        count = common // source.type.bits
        joined = [self._joined(pieces[start : start + count]) for start in range(0, len(pieces), count)]
        lanes = [
            code.reinterpreted(lane, type.kind) for each in joined for lane in self._cut(each, type.bits)
        ]
        if type.lanes:
            self.define(result, lanes)
        else:
            self.copy(result, lanes[0])

    def _shifts(self, bits: int, count: int) -> range:
        """Where each lane lies in an integer that has the same bytes in memory."""
        return range(0, bits * count, bits)[:: -1 if self.selection.is_big_endian else 1]

    def _joined(self, pieces: list[Value]) -> Value:
        code, bits = self.code, pieces[0].type.bits
        wide = [code.resized(piece, Type("i", bits * len(pieces)), "G_ZEXT") for piece in pieces]
        shifts = self._shifts(bits, len(pieces))
        placed = [
            code.apply("G_SHL", each, by) if by else each for each, by in zip(wide, shifts, strict=True)
        ]
        return reduce(partial(code.apply, "G_OR"), placed)

    def _cut(self, whole: Value, bits: int) -> list[Value]:
        code, shifts = self.code, self._shifts(bits, whole.type.bits // bits)
        lowered = [code.apply("G_LSHR", whole, by) if by else whole for by in shifts]
        return [code.resized(each, Type("i", bits), "G_ANYEXT") for each in lowered]


def _is_virtual(operand: object) -> bool:
    return not (isinstance(operand, str) and operand.startswith("$"))
