"""The condition code: who sets which values, who tests them, and what they mean.

A set of values is a mask, in which 8, 4, 2 and 1 stand for CC 0, 1, 2 and 3.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.tables import Opcode
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

ANY_VALUE = 15
INTEGER_COMPARISON = 14
SUFFIXES = dict(
    enumerate(("o", "h", "nle", "l", "nhe", "lh", "ne", "e", "nlh", "he", "nl", "le", "nh", "no"), 1)
)
"""What the assembler adds to a mnemonic for each mask."""

_CONDITION_IS_FIRST = 1 << 18
_CONDITION_IS_LAST = 1 << 19

_FUSED = lazy_pattern(r"CL?[GF]?[RI](J|B|T|BReturn|BCall)(Asm)?")


class Condition(NamedTuple):
    """Operand positions."""

    valid: int | None
    """None in the assembler's forms, and in compares that test their own result."""
    mask: int


class Outcomes(NamedTuple):
    """What CC 0 to 3 mean after some instruction; "" for a value that it never sets."""

    meanings: tuple[str, str, str, str]
    phrases: tuple[tuple[int, str], ...] = ()
    """Better words for some masks than a list of their values."""

    @property
    def values(self) -> int:
        return sum(8 >> code for code, meaning in enumerate(self.meanings) if meaning)


COMPARISON = Outcomes(
    ("equal", "less", "greater", ""), ((6, "not equal"), (12, "less or equal"), (10, "greater or equal"))
)
_FLOAT_COMPARISON = Outcomes(
    ("equal", "less", "greater", "unordered"),
    ((7, "not equal, or unordered"), (12, "less or equal"), (10, "greater or equal"), (14, "ordered")),
)
_SIGN = Outcomes(("zero", "negative", "positive", ""), ((6, "not zero"),))
_ARITHMETIC = Outcomes(("zero", "negative", "positive", "overflow"), ((14, "no overflow"),))
_FLOAT_SIGN = Outcomes(("zero", "negative", "positive", "NaN"), ((14, "not NaN"), (7, "not zero")))
_BITWISE = Outcomes(("zero", "not zero", "", ""))
_CARRY = Outcomes(
    ("zero with no carry", "not zero with no carry", "zero with carry", "not zero with carry"),
    ((3, "carry"), (12, "no carry"), (10, "zero"), (5, "not zero")),
)
_BORROW = Outcomes(
    ("zero with borrow", "not zero with borrow", "zero with no borrow", "not zero with no borrow"),
    ((12, "borrow"), (4, "borrow"), (3, "no borrow"), (10, "zero"), (2, "zero"), (5, "not zero")),
)
_BIT_TEST = (7, "some tested bit is 1"), (14, "some tested bit is 0"), (6, "the tested bits are mixed")
_REGISTER_BITS = Outcomes(
    (
        "all tested bits are 0",
        "mixed with the top one 0",
        "mixed with the top one 1",
        "all tested bits are 1",
    ),
    (*_BIT_TEST, (12, "the top tested bit is 0"), (3, "the top tested bit is 1")),
)
_MEMORY_BITS = Outcomes(
    ("all tested bits are 0", "the tested bits are mixed", "", "all tested bits are 1"),
    ((5, "some tested bit is 1"), (12, "some tested bit is 0")),
)
_ELEMENTS = Outcomes(
    ("true for all elements", "true for only some elements", "", "true for no element"),
    ((12, "true for some element"), (5, "false for some element")),
)
_ONE_ELEMENT = Outcomes(("true", "", "", "false"))

# The first pattern that matches the whole name decides.
_PRODUCERS = (
    (r"TM[LH][LH](64)?|TM[LH]Mux", _REGISTER_BITS),
    (r"TMY?|VTM", _MEMORY_BITS),
    (r"C(S|SY|SG|DS|DSY|DSG)", Outcomes(("swapped", "not swapped", "", ""))),
    (r"[CK][EDX]BR?|[CK][DX]TR|WF[CK]([SDX]B)?", _FLOAT_COMPARISON),
    (r"LT[EDX]BR(Compare_Pseudo)?|[AS][EDX]BR?|L[CPN][EDX]BR", _FLOAT_SIGN),
    (r"TC[EDX]B|TD[CG][EDX]T", Outcomes(("in no selected class", "in a selected class", "", ""))),
    (r"V(CEQ|CHL?)[BHFGQ]S|VF[CK](E|HE?)[SD]BS|VFTCI[SD]B", _ELEMENTS),
    (r"WF[CK](E|HE?)[SDX]BS|WFTCI[SDX]B", _ONE_ELEMENT),
    (r"VECL?[BHFGQ]?|CLC(Imm|Reg)?|CLSTLoop|CLM[HY]?", COMPARISON),
    (r"SRSTLoop", Outcomes(("", "found", "not found", ""))),
    (r"FLOGR", Outcomes(("no bit is 1", "", "some bit is 1", ""))),
    (r"TEND", Outcomes(("in a transaction", "", "in no transaction", ""))),
    (r"TBEGIN(_nofloat)?", Outcomes(("started", "aborted", "aborted for now", "aborted for good"))),
    (r"[NOX]I[LH][LHF](64)?|[NOX]I[LHF]Mux|[NOX](I|IY|C)|LA[NOX]G?|R[NOX]SBG", _BITWISE),
    (r"SLB(G?R?)", _BORROW),
    (r"LAALG?", _CARRY),
    (r"LAAG?|SLA[GK]?", _ARITHMETIC),
    (r"LNG?R", Outcomes(("zero", "negative", "", ""))),
)


@lru_cache(maxsize=8192)
def condition_of(opcode: Opcode) -> Condition | None:
    """The operands that say when the opcode branches, selects, loads or traps."""
    name, count = opcode.name, len(opcode.operands)
    if opcode.ts_flags & _CONDITION_IS_FIRST or name == "CondTrap":
        return Condition(0, 1)
    if opcode.ts_flags & _CONDITION_IS_LAST or re.match(r"Select|CondStore|LOC.*_MemFold", name):
        return Condition(count - 2, count - 1)
    if is_fused_compare(opcode):
        return Condition(None, 3 if name.removesuffix("Asm") in ("CLT", "CLGT") else 2)
    if re.fullmatch(r"(BRCL?|BCR?|BIC)Asm", name):
        return Condition(None, 0)
    if re.fullmatch(r"(LOC|STOC|SEL).*Asm", name):
        return Condition(None, count - 1)
    return None


def is_fused_compare(opcode: Opcode) -> bool:
    """Whether it compares and then branches, calls, returns or traps, as CRJ does."""
    return bool(_FUSED.fullmatch(opcode.name) or re.fullmatch(r"CLG?T(Asm)?", opcode.name))


@lru_cache(maxsize=8192)
def outcomes_of(producer: Opcode) -> Outcomes | None:
    """None for an opcode whose condition codes mirls does not know."""
    name = producer.name.removesuffix("_MemFoldPseudo")
    for pattern, outcomes in _PRODUCERS:
        if re.fullmatch(pattern, name):
            return outcomes
    values = producer.ts_flags >> 10 & ANY_VALUE
    if values == INTEGER_COMPARISON:
        return COMPARISON if name.startswith("C") else _SIGN
    if values == 7:
        return _BORROW._replace(meanings=("", *_BORROW.meanings[1:]))
    if values == ANY_VALUE:
        return _CARRY if name.startswith("AL") else _ARITHMETIC
    return _BITWISE if values == 12 else None


def values_set_by(producer: Opcode) -> int | None:
    outcomes = outcomes_of(producer)
    return outcomes.values if outcomes else None


def mask_words(mask: int, outcomes: Outcomes | None) -> str:
    """Such as "less or equal", or "CC 0 or 1" when the producer is not known."""
    possible = outcomes.values if outcomes else ANY_VALUE
    mask &= possible
    if mask in (0, possible):
        return "always" if mask else "never"
    codes = [code for code in range(4) if mask & 8 >> code]
    if outcomes is None:
        return "CC " + _either([str(code) for code in codes])
    return dict(outcomes.phrases).get(mask) or _either([outcomes.meanings[code] for code in codes])


def _either(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}" if len(words) > 1 else words[0]


def writes_cc(instruction: Instruction) -> bool:
    for _, operand in instruction.operation.physicals:
        if operand.is_def and operand.text == "$cc":
            return True
    return instruction.operation.template.has_masks


def restores_cc(instruction: Instruction) -> bool:
    """Whether it is the test that turns the two bits that IPM saved back into a condition code."""
    return instruction.opcode.name in ("TMLH", "TMHH", "TMHMux") and instruction.immediate(1) == 0x3000


@analysis
def _known_producers(function: Function) -> dict[Instruction, Instruction | None]:
    """By reader, so that each search stops at the reader before it."""
    return {}


def producer_of(function: Function, reader: Instruction) -> Instruction | None:
    """The instruction whose CC `reader` tests, if one straight path leads back to it."""
    known = _known_producers(function)
    producer = None
    for earlier in _path_back_from(function, reader):
        producer = earlier if writes_cc(earlier) else known.get(earlier)
        if producer or earlier in known:
            break
    known[reader] = producer
    return producer


def _path_back_from(function: Function, start: Instruction) -> Iterator[Instruction]:
    block, end = start.block, start.index
    seen = {block}
    while block not in function.broken.blocks:
        yield from map(block.instructions.__getitem__, range(end - 1, -1, -1))
        if (
            len(function.predecessors[block]) != 1
            or function.predecessors[block][0] in seen
            or function.positions[block] == 0
        ):
            return
        block = function.predecessors[block][0]
        end = len(block.instructions)
        seen.add(block)
