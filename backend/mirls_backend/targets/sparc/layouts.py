"""Sparc's addresses, constants and conditions."""

from mirls_backend.facets.layouts import (
    BASE,
    INDEX,
    Address,
    Field,
    Layout,
    Layouts,
    between,
    by_name,
    in_order,
    signed,
    unsigned,
)
from mirls_backend.facets.limits import Limit
from mirls_backend.tables import Opcode
from mirls_grammar.lazy_pattern import lazy_pattern

# In the order of their encodings. The second half of each list negates the first.
_INTEGER = (
    "never", "equal", "less or equal", "less", "unsigned less or equal", "carry set (unsigned less)",
    "negative", "overflow", "always", "not equal", "greater", "greater or equal", "unsigned greater",
    "carry clear (unsigned greater or equal)", "positive or zero", "no overflow",
)  # fmt: skip
_FLOAT = (
    "never", "not equal", "less or greater", "unordered or less", "less", "unordered or greater", "greater",
    "unordered", "always", "equal", "unordered or equal", "greater or equal",
    "unordered or greater or equal", "less or equal", "unordered or less or equal", "ordered",
)  # fmt: skip
_REGISTER = {1: "zero", 2: "zero or less", 3: "negative", 5: "not zero", 6: "above zero", 7: "zero or more"}


def _condition(first: int, names: dict[int, str]) -> Field:
    """LLVM numbers each kind of condition from its own `first`, and takes the bare encoding too."""
    meanings = names | {first + code: name for code, name in names.items()}
    least, most = first + min(names), first + max(names)
    words = f"from {least} to {most}" + "".join(
        f" except {n}" for n in range(least, most) if n not in meanings
    )
    return Field("condition", between(least, most), meanings, Limit(meanings.__contains__, words))


_ICC, _FCC = _condition(0, dict(enumerate(_INTEGER))), _condition(16, dict(enumerate(_FLOAT)))
_RCC = _condition(48, _REGISTER)
_CONSTANT = Field(allowed=signed(13))
# Frame lowering builds a large negative offset with an XOR whose constant it spells as 32 unsigned bits.
_XOR_LIMIT = Limit(lambda value: -4096 <= value < 4096 or 2**32 - 4096 <= value < 2**32, "from -4096 to 4095")

_FIELDS = (
    (r"(BCOND|BP[IX]CC)A?(NT)?|C[WX]BCONDr.|F?MOV._[IX]CC|MOV[IX]CCrr|SELECT_CC_\w+_[IX]CC", (_ICC,)),
    (r"(FBCOND|BPFCC).*|(V9)?(FMOV._FCC|MOVFCCrr)|SELECT_CC_\w+_FCC", (_FCC,)),
    (r"BPRA?(NT)?|FMOVR.|MOVRrr", (_RCC,)),
    (r"MOV[IX]CCri", (Field(allowed=signed(11)), _ICC)),
    (r"(V9)?MOVFCCri", (Field(allowed=signed(11)), _FCC)),
    (r"MOVRri", (Field(allowed=signed(10)), _RCC)),
    (r"(T[IX]CC|TRAP)ri", (Field("trap number"), _ICC)),
    (r"(T[IX]CC|TRAP)rr", (_ICC,)),
    (r"S(LL|RL|RA)ri", (Field("shift count", unsigned(5)),)),
    (r"S(LL|RL|RA)Xri", (Field("shift count", unsigned(6)),)),
    (r"(MUL|[SU]DIV)Xri", (_CONSTANT,)),
    (r"XORri", (_CONSTANT._replace(limit=_XOR_LIMIT),)),
    (r"SETHIi", (Field("high 22 bits"),)),
    (r"RETL?", (Field("return offset"),)),
    (r".*Arr", (Field("address space identifier"),)),
)
_MEMORY = lazy_pattern(r"(?:LD|ST)(?:[SU]|ST[U])?(B|H|W|X|D|F|DF|QF|)A?r[ri]|SWAPA?r[ri]")
_SIZES = {"B": 1, "H": 2, "X": 8, "D": 8, "DF": 8, "QF": 16}


class SparcLayouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        fields = in_order(opcode, by_name(opcode, _FIELDS))
        memory = _MEMORY.fullmatch(opcode.name)
        if memory is None:
            return Layout(fields)
        base, is_indexed = opcode.num_defs, opcode.name.endswith("rr")
        fields |= {base: BASE, base + 1: INDEX if is_indexed else Field("displacement", signed(13))}
        size, data = _SIZES.get(memory[1], 4), 0 if base else 2
        return Layout(fields, (Address(base, None if is_indexed else base + 1, size, data),))
