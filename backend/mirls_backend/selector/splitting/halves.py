"""Does an operation on wide integers with their halves, which may be split in turn."""

from mirls_backend.selector.code import Node, Type, Value
from mirls_backend.selector.splitting.parts import Splitter

_PART_BY_PART = ("G_AND", "G_OR", "G_XOR", "G_SELECT", "G_PHI", "G_FREEZE", "G_IMPLICIT_DEF")
Pair = tuple[Value, Value]
"""The low half, and the high one."""


class Halves(Splitter):
    def split(self, node: Node) -> bool:
        """False if it cannot be."""
        code, opcode, inputs = self.code, node.opcode, node.inputs
        if opcode in _PART_BY_PART or (opcode == "COPY" and len(node.values) == 2):
            self.part_by_part(node)
        elif opcode in ("G_LOAD", "G_STORE"):
            self.access(node, is_reversed=self.selection.is_big_endian)
        elif opcode == "G_UNMERGE_VALUES" and len(node.results) == 2:
            for result, half in zip(node.values, self.parts(inputs[0]), strict=False):
                self.copy(result, half)
        elif opcode == "G_TRUNC":
            code.value("G_TRUNC", node.result, self.parts(inputs[0])[0])
        elif opcode == "G_ICMP":
            self.copy(node.result, self._compared(str(node.operands[0]), *inputs))
        elif halves := self._halves(node):
            self.define(node.result, halves)
        else:
            return False
        return True

    def _halves(self, node: Node) -> Pair | None:
        code, half = self.code, Type("i", node.type.bits // 2)
        match node.opcode, node.inputs:
            case "G_CONSTANT", []:
                number = node.result.constant or 0
                return code.constant(half, number), code.constant(half, number >> half.bits)
            case "G_MERGE_VALUES", [low, high]:
                return low, high
            case "G_ANYEXT" | "G_ZEXT" | "G_SEXT", [source]:
                low = code.resized(source, half, node.opcode)
                return low, self._above(low, is_signed=node.opcode == "G_SEXT")
            case "G_ADD" | "G_SUB" | "G_MUL", [left, right]:
                return self._arithmetic(node.opcode, left, right)
            case "G_SHL" | "G_LSHR" | "G_ASHR", [value, count]:
                return self._shifted(node.opcode, value, count)
            case "G_BSWAP" | "G_BITREVERSE", [value]:
                low, high = self.parts(value)
                return code.apply(node.opcode, high), code.apply(node.opcode, low)
            case "G_CTPOP" | "G_CTLZ" | "G_CTTZ", [value]:
                return self._counted(node.opcode, value), code.constant(half, 0)
        return None

    def _above(self, value: Value, *, is_signed: bool) -> Value:
        """The half that extends it."""
        code = self.code
        return code.apply("G_ASHR", value, value.type.bits - 1) if is_signed else code.constant(value.type, 0)

    def _arithmetic(self, opcode: str, left: Value, right: Value) -> Pair:
        code, (left_low, left_high), (right_low, right_high) = self.code, self.parts(left), self.parts(right)
        low = code.apply(opcode, left_low, right_low)
        if opcode == "G_MUL":
            high = code.apply("G_UMULH", left_low, right_low)
            for first, second in ((left_low, right_high), (left_high, right_low)):
                if first.constant != 0 and second.constant != 0:
                    high = code.apply("G_ADD", high, code.apply("G_MUL", first, second))
            return low, high
        carry = code.test("ult", low if opcode == "G_ADD" else left_low, right_low)
        high = code.apply(opcode, left_high, right_high)
        return low, code.apply(opcode, high, code.resized(carry, low.type, "G_ZEXT"))

    def _shifted(self, opcode: str, value: Value, count: Value) -> Pair:
        """Bits leave one half and enter the other. From half the width on, they pass all the way."""
        code, (low, high), bits = self.code, self.parts(value), value.type.bits // 2
        is_left, by = opcode == "G_SHL", self.parts(count)[0]
        within = code.apply("G_AND", by, bits - 1) if by.constant is None else by.constant % bits
        left = code.apply(opcode, low if is_left else high, within)
        entered = code.apply("G_FSHL" if is_left else "G_FSHR", high, low, within)
        emptied = self._above(high, is_signed=opcode == "G_ASHR")
        if by.constant is None:
            is_far = code.test("ne", code.apply("G_AND", by, bits), 0)
            left, entered = code.choose(is_far, emptied, left), code.choose(is_far, left, entered)
        elif by.constant & bits:
            left, entered = emptied, left
        return (left, entered) if is_left else (entered, left)

    def _counted(self, opcode: str, value: Value) -> Value:
        code = self.code
        first, second = self.parts(value)[:: -1 if opcode == "G_CTLZ" else 1]
        more = code.apply(opcode, second)
        if opcode != "G_CTPOP":
            more = code.choose(code.test("eq", first, 0), more, 0)
        return code.apply("G_ADD", code.apply(opcode, first), more)

    def _compared(self, predicate: str, left: Value, right: Value) -> Value:
        code, (left_low, left_high), (right_low, right_high) = self.code, self.parts(left), self.parts(right)
        if predicate in ("eq", "ne"):
            low, high = code.apply("G_XOR", left_low, right_low), code.apply("G_XOR", left_high, right_high)
            return code.test(predicate, code.apply("G_OR", low, high), 0)
        by_low = code.test(f"u{predicate[1:]}", left_low, right_low)
        by_high = code.test(predicate, left_high, right_high)
        return code.choose(code.test("eq", left_high, right_high), by_low, by_high)
