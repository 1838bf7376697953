"""The inputs that may change places, and the conditions that then change with them."""

from collections.abc import Mapping, Sequence

from mirls_backend.facets.commuting import Commuted, Commuting, Pair, is_unused
from mirls_backend.model import Function, Immediate, Instruction, Operand
from mirls_backend.tables import Opcode
from mirls_grammar.lazy_pattern import lazy_pattern

_SYMMETRIC = lazy_pattern(
    r"(ADDS?|ANDS?|ORR|EO[RN])[WX]r[rs]|ADCS?[WX]r|[SU]M(AX|IN)[WX]rr|M(ADD|SUB)[WX]rrr|[SU]M(ADD|SUB)Lrrr"
    r"|[SU]MULHrr|F(ADD|N?MUL|M(AX|IN)(NM)?)[HSD]rr|FN?M(ADD|SUB)[HSD]rrr|F(ABD|MULX|CMEQ)(16|32|64)"
    r"|(ADD|P?MUL|AND|ORR|EOR|CMEQ|CMTST|ML[AS]|SQR?DMULH|F(ADD|MULX?|M(AX|IN)(NM)?|ABD|CMEQ|ML[AS])"
    r"|[SU](M(AX|IN)|AB[DA]L?|R?HADD|QADD|ADDL|MULL|ML[AS]L|DOT)|PMULL)v\d+[if]\d+(_v\d+i\d+)?"
    r"|(ADD|MUL|AND|ORR|EOR|[SU]QADD|[SU]MULH|FADD|FMUL)_ZZZ(_[BHSD])?"
)
_SELECTION = lazy_pattern(r"CSEL[WX]r|FCSEL[HSD]rrr|F128CSEL")
_COMPARE = lazy_pattern(r"SUBS[WX]r[rs]|FCMPE?[HSD]rr")
_TESTS = lazy_pattern(r"BC?cc|CS(EL|INC|INV|NEG)[WX]r|FCSEL[HSD]rrr|F128CSEL|CCM[NP][WX][ri]|FCCMPE?[HSD]rr")

_CONDITIONS = ("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv")
_ALWAYS = _CONDITIONS.index("al")


def _mirror_images(*pairs: str) -> dict[int, int]:
    numbers = [
        [*map(_CONDITIONS.index, pair.split())] for pair in ("eq eq", "ne ne", "al al", "nv nv", *pairs)
    ]
    return {one: other for first, second in numbers for one, other in ((first, second), (second, first))}


_INTEGER_MIRRORS = _mirror_images("hs ls", "lo hi", "ge le", "lt gt")
# An unordered outcome sets C and V in either order, and each pair agrees on it.
_FLOAT_MIRRORS = _mirror_images("vs vs", "vc vc", "mi gt", "ls ge", "hi lt", "pl le")


class AArch64Commuting(Commuting):
    flags_register = "nzcv"

    def pairs(self, opcode: Opcode) -> Sequence[Pair]:
        if not any(pattern.fullmatch(opcode.name) for pattern in (_SYMMETRIC, _SELECTION, _COMPARE)):
            return ()
        # A tied input is an accumulator.
        inputs = [
            index
            for index, operand in enumerate(opcode.operands)
            if index >= opcode.num_defs and operand.register_class and operand.tied_to is None
        ]
        return [(inputs[0], inputs[1])] if len(inputs) > 1 else ()

    def commuted(self, function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
        name, last = instruction.opcode.name, instruction.immediate(3)
        if name.endswith(("Wrs", "Xrs")) and (last is None or last & 63):
            return "only the second input can be shifted"
        if _SELECTION.fullmatch(name):
            if last is None or not 0 <= last < _ALWAYS:
                return f"the condition `{instruction.operands[3]}` has no opposite"
            return Commuted(operands={3: Immediate(last ^ 1)})
        if name.startswith("SUBS") and not is_unused(function, instruction.register(0)):
            return "the difference is needed, and not just the flags"
        return Commuted(mirrors_flags=_COMPARE.fullmatch(name) is not None)

    def mirrored(self, compare: Instruction, reader: Instruction) -> Mapping[int, Operand] | None:
        if not _TESTS.fullmatch(reader.opcode.name):
            return None
        index = 0 if reader.opcode.is_branch else len(reader.opcode.operands) - 1
        mirrors = _FLOAT_MIRRORS if compare.opcode.name.startswith("F") else _INTEGER_MIRRORS
        condition = reader.immediate(index)
        return {index: Immediate(mirrors[condition])} if condition in mirrors else None
