"""The inputs that may change places, and the conditions, masks and forms that then change with them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from mirls_backend.facets.commuting import Commuted, Commuting, Pair, is_unused
from mirls_backend.facets.layouts import by_name
from mirls_backend.model import Function, Immediate, Instruction, Operand
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86.encoding import ADDRESS_LENGTH, address_start
from mirls_grammar.lazy_pattern import lazy_pattern

_Rule = Callable[[Function, Instruction, Pair], Commuted | str]

_MIRRORED_CONDITIONS = {2: 7, 3: 6, 4: 4, 5: 5, 6: 3, 7: 2, 12: 15, 13: 14, 14: 13, 15: 12}
_FMA3 = lazy_pattern(r"VFN?M(?:ADD|SUB)+(132|213|231)\w+")
_FMA3_FORMS = ("231", "132", "213")
"""By which of the three inputs is the addend."""
_UPPER_ELEMENTS = "the upper elements of the result come from the first input"


def _same(function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
    """Of the scalar forms on whole vectors, only those that give a mask have no upper elements."""
    result = instruction.opcode.operands[0].register_class
    has_upper_elements = "_Int" in instruction.opcode.name and not (result and result.name.startswith("vk"))
    return _UPPER_ELEMENTS if has_upper_elements else Commuted()


def _extremum(function: Function, instruction: Instruction, pair: Pair) -> str:
    return "the result is the second input if either is a NaN, or if both are zeros"


def _compare(function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
    if instruction.opcode.num_defs and not is_unused(function, instruction.register(0)):
        return "the difference is needed, and not just the flags"
    return Commuted(mirrors_flags=True)


def _with_immediate(instruction: Instruction, change: Callable[[int], int | None]) -> Commuted | str:
    index = len(instruction.opcode.operands) - 1
    written = instruction.immediate(index)
    changed = None if written is None else change(written % 256)
    if changed is None:
        return f"no value does for the other order what `{instruction.operands[index]}` does for this one"
    return Commuted(operands={index: Immediate(changed)})


def _selection(function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
    return _with_immediate(instruction, lambda condition: condition ^ 1 if condition < 16 else None)


def _float_comparison(function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
    if isinstance(obstacle := _same(function, instruction, pair), str):
        return obstacle

    def mirrored(predicate: int) -> int | None:
        # Those with an order have their two low bits different. Only VEX and EVEX encode their mirror images.
        if predicate % 4 in (0, 3):
            return predicate
        return predicate ^ 15 if instruction.opcode.name.startswith("V") else None

    return _with_immediate(instruction, mirrored)


def _integer_comparison(function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
    return _with_immediate(
        instruction, lambda predicate: predicate ^ 7 if predicate % 4 in (1, 2) else predicate
    )


def _blend(function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
    name = instruction.opcode.name
    elements = (2 if "PD" in name else 4) * (2 if "Y" in name or "BLENDW" in name else 1)
    return _with_immediate(instruction, lambda mask: ~mask % (1 << elements))


def _carryless_product(function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
    return _with_immediate(instruction, lambda halves: (halves & 1) << 4 | halves >> 4 & 1)


def _obstacle_to_moving_first(instruction: Instruction, pair: Pair) -> str | None:
    """Of three inputs, the first may also supply the elements that are not computed."""
    name = instruction.opcode.name
    if pair[0] == 1 and "_Int" in name:
        return _UPPER_ELEMENTS
    if pair[0] == 1 and name.endswith("k"):
        return "the elements that the mask leaves out come from the first input"
    return None


def _fused(function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
    name, inputs = instruction.opcode.name, _inputs(instruction.opcode)
    form = _FMA3.fullmatch(name)
    assert form is not None
    first, second = map(inputs.index, pair)
    addend = _FMA3_FORMS.index(form[1])
    moved = {first: second, second: first}.get(addend, addend)
    other = name.replace(form[1], _FMA3_FORMS[moved], 1)
    return _obstacle_to_moving_first(instruction, pair) or Commuted(other)


def _ternary_logic(function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
    # The first input gives the highest bit of a row's number.
    first, second = (4 >> _inputs(instruction.opcode).index(position) for position in pair)

    def exchanged(table: int) -> int:
        rows = (row ^ first ^ second if bool(row & first) != bool(row & second) else row for row in range(8))
        return sum((table >> row & 1) << place for place, row in enumerate(rows))

    return _obstacle_to_moving_first(instruction, pair) or _with_immediate(instruction, exchanged)


_OF_THREE: tuple[tuple[str, _Rule], ...] = (
    (r"VFN?M(ADD|SUB)+(132|213|231)\w+", _fused),
    (r"VPTERNLOG\w+", _ternary_logic),
)
_OF_TWO: tuple[tuple[str, _Rule], ...] = (
    (r"(ADD|ADC|AND|X?OR|IMUL|TEST)\d+rr\w*|K(ADD|AND|OR|XN?OR|ORTEST)[BWDQ](kk|rr)", _same),
    (r"V?(ADD|MUL|AND|X?OR|MAXC|MINC)([PS][SDH]|BF16)(Y|Z\d*)?rr\w*", _same),
    (r"(V|MMX_)?P(ADD(U?S)?[BWDQ]|AVG[BW]|CMPEQ[BWDQ]|M(AX|IN)[SU][BWDQ])(Y|Z\d*)?rr\w*", _same),
    (r"(V|MMX_)?P((AND|X?OR)[DQ]?|MUL(L[WDQ]|H(U|RS)?W|U?DQ)|MADDWD|SADBW)(Y|Z\d*)?rr\w*", _same),
    (r"VPTESTN?M[BWDQ]Z\d*rrk?|V?GF2P8MULB(Y|Z\d*)?rr\w*|VPMADD52[HL]UQ(Y|Z\d*)?r\w*", _same),
    (r"VPDP(BSS|BUU|WSS|WUU)DS?(Y|Z\d*)?r\w*", _same),
    (r"V?M(AX|IN)[PS][SDH](Y|Z\d*)?rr\w*", _extremum),
    (r"(CMP|SUB)\d+rr(_REV|_ND)?", _compare),
    (r"CMOV\d+rr(_ND)?|CMOV_\w+", _selection),
    (r"V?CMP([PS][SDH]|BF16)(Y|Z\d*)?rr\w*", _float_comparison),
    (r"VPCMPU?[BWDQ]Z\d*rrik?", _integer_comparison),
    (r"V?(BLENDP[SD]|PBLEND[WD])Y?rri", _blend),
    (r"V?PCLMULQDQ(Y|Z\d*)?rri?", _carryless_product),
)


def _inputs(opcode: Opcode) -> list[int]:
    """The registers besides results, addresses and the write mask."""
    start = address_start(opcode)
    address = () if start is None else range(start, start + ADDRESS_LENGTH)
    return [
        index
        for index, operand in enumerate(opcode.operands)
        if index >= opcode.num_defs
        and index not in address
        and operand.register_class
        and not operand.register_class.name.endswith("wm")
    ]


class X86Commuting(Commuting):
    flags_register = "eflags"

    def pairs(self, opcode: Opcode) -> Sequence[Pair]:
        inputs = _inputs(opcode)
        if len(inputs) < 2 or opcode.is_target_independent:
            return ()
        if by_name(opcode, _OF_THREE):
            return [*combinations(inputs, 2)][::-1]
        # One that comes before these two is an accumulator, or supplies what a mask leaves out.
        rule = None if opcode.may_load else by_name(opcode, _OF_TWO)
        return [(inputs[-2], inputs[-1])] if rule else ()

    def commuted(self, function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
        rule = by_name(instruction.opcode, _OF_THREE + _OF_TWO)
        assert rule is not None
        return rule(function, instruction, pair)

    def mirrored(self, compare: Instruction, reader: Instruction) -> Mapping[int, Operand] | None:
        index = len(reader.opcode.operands) - 1
        condition = (
            reader.immediate(index) if reader.opcode.name.startswith(("JCC", "SETCC", "CMOV")) else None
        )
        return (
            {index: Immediate(_MIRRORED_CONDITIONS[condition])} if condition in _MIRRORED_CONDITIONS else None
        )
