"""The pieces that ARM's names are made of, and what its operands are for."""

from mirls_backend.facets.arm_lanes import FLOATS, RELATIONS, VECTOR_WORDS
from mirls_backend.facets.arm_prose import Words

_SHIFTED = "the register {m}, shifted by `shift`,"
_BY_REGISTER = "{m}, shifted by the register {s} in the way that `shift` says,"
_SECOND_SOURCES = {
    **dict.fromkeys(("ri", "i", "i3", "i8", "spImm"), "the immediate `imm`"),
    **dict.fromkeys(("ri12", "spImm12"), "the 12-bit immediate `imm`"),
    **dict.fromkeys(("rr", "r", "hirr", "hir", "spr", "rSP", "r_TC", ""), "{m}"),
    **dict.fromkeys(("rsi", "rs", "si", "s"), _SHIFTED),
    **dict.fromkeys(("rsr", "sr"), _BY_REGISTER),
    **dict.fromkeys(("spi", "rSPi"), "4 times the immediate `imm`"),
    "i16": "the 16-bit immediate `imm`",
    "i32imm": "any 32-bit constant or address, `imm`,",
}
_ROLES = ("{m}", "{m:subtrahend}", "{m:minuend}", "{m:inverted}", "{m:right}", "{m:source}")
_AT_OFFSET = "the base plus an immediate offset"
_AT_INDEX = "the base plus or minus an immediate offset or an index register"
_PRE = "; pre-index: that address is written back to the base"
_POST = "; post-index: the offset is then applied to the base, which is written back"

WORDS: Words = {
    **VECTOR_WORDS,
    "f": FLOATS,
    "op": {
        form: tuple(words.replace("{m}", role) for role in _ROLES) for form, words in _SECOND_SOURCES.items()
    },
    "flags": {"S": ", and sets the condition flags", "": ""},
    "shift": {
        "LSL": ("shifts", "left"),
        "LSR": ("shifts", "right, logically (filling with zeros),"),
        "ASR": ("shifts", "right, arithmetically (copying the sign),"),
        "ROR": ("rotates", "right"),
    },
    "half": {"B": "bottom", "T": "top"},
    "dual": {"A": "adds the two products", "S": "subtracts the top product from the bottom one"},
    "exchanged": {"X": ", whose halves are swapped first", "": ""},
    "rounded": {"R": "rounded ", "": ""},
    "part": {"B": "the low byte", "H": "the low halfword", "B16": "bytes 0 and 2, each to 16 bits,"},
    "parallel": {
        "S": ("signed", ", and sets the GE flags"),
        "U": ("unsigned", ", and sets the GE flags"),
        "Q": ("signed", ", with saturation"),
        "UQ": ("unsigned", ", with saturation"),
        "SH": ("signed", ", and halves each result"),
        "UH": ("unsigned", ", and halves each result"),
    },
    "packed": {"8": "four bytes", "16": "two halfwords"},
    "size": {"B": "byte", "H": "halfword", "W": "word"},
    "loaded": {
        "": ("a 32-bit word", ""),
        "B": ("a byte", ", and zero-extends it"),
        "H": ("a 16-bit halfword", ", and zero-extends it"),
        "SB": ("a byte", ", and sign-extends it"),
        "SH": ("a 16-bit halfword", ", and sign-extends it"),
        "D": ("a doubleword, into a pair of registers,", ""),
    },
    "stored": {"": "the 32-bit word {t}", "B": "the low byte of {t}", "H": "the low 16-bit halfword of {t}"},
    "mode": {
        **dict.fromkeys(("i12", "i8", "cp"), (_AT_OFFSET, "")),
        "i": ("the base plus a scaled immediate offset", ""),
        "spi": ("`$sp` or a stack slot plus a scaled immediate offset", ""),
        "rs": ("the base plus or minus a shifted index register", ""),
        "s": ("the base plus an index register, shifted left", ""),
        "r": ("the base plus an index register", ""),
        "pci": ("a PC-relative literal", ""),
        "": (_AT_INDEX, ""),
        "_PRE_IMM": (_AT_OFFSET, _PRE),
        "_PRE_REG": ("the base plus or minus a shifted index register", _PRE),
        "_PRE": ("the base plus an offset", _PRE),
        **dict.fromkeys(("_POST_IMM", "_POST_REG", "_POST"), ("the base", _POST)),
    },
    "unprivileged": {"T": ", as an unprivileged access", "": ""},
    "run": {
        "IA": "upward from the base (increment after)",
        "IB": "upward from just above the base (increment before)",
        "DA": "downward from the base (decrement after)",
        "DB": "downward from just below the base (decrement before)",
    },
    "updating": {"_UPD": "; the base is written back", "": ""},
    "hinted": {"D": "data, for a load,", "DW": "data, for a store,", "I": "instructions"},
    "bits": {bits: bits for bits in ("8", "16", "32", "64")},
    "number": {"1": "one", "2": "two", "3": "three", "4": "four"},
    "sign": {"s": ("signed", "sign-extends"), "u": ("unsigned", "zero-extends")},
    "side": {"bh": "even (bottom)", "th": "odd (top)"},
    "relation": RELATIONS,
    "signal": {"E": "; even a quiet NaN signals an exception", "": ""},
    "extreme": {"MAX": "maximum", "MIN": "minimum"},
}

GLOSSARY = {
    "predicate": "`$cpsr`, the flags that the condition reads; `$noreg` if it is always run",
    "flags set": "`$cpsr` if it sets the condition flags (the `S` suffix), otherwise `$noreg`",
    "vector condition": "whether it is the `then` or the `else` of a VPT block",
    "lane mask": "the predicate that says which lanes are active, or `$noreg`",
    "loop counter": "the counter of the tail-predicated loop, or `$noreg`",
    "alignment": "the alignment of the address, in bytes",
    "distance": "the shift amount, in bits",
    "rotation": "the rotation",
    "inverted mask": "the bit field, as a mask that is clear in the field's bits",
    "lowest bit": "`lsb`, the lowest bit of the field",
    "width less one": "the width of the bit field, less one",
    "bits": "the width that it saturates to",
    "bits less one": "the width that it saturates to, less one",
    "integer bits": "the width of the fixed-point number, less its fraction bits",
    "encoded constant": "the constant: a byte, and how it is spread over a lane",
    "mask": "which instructions of the block are `then` and which `else`",
    "hint": "which hint it is",
    "accumulator": "the accumulator, the minuend that the product is subtracted from",
    "dLo": "the low word of the 64-bit value",
    "dHi": "the high word of the 64-bit value",
    "low": "the low word of the 64-bit accumulator",
    "high": "the high word of the 64-bit accumulator",
    "otherwise": "the value that is kept if the condition is false",
    "registers": "the first register of the list; the others follow",
    "checksum": "the running checksum",
    "data": "the data",
    "value": "the value",
    "label": "the number of the label that the PC is read at",
    "stack change": "the bytes by which the callee's stack arguments are moved",
    "pushed": "the bytes that were pushed before the sequence",
    "entry": "the index into the table",
    "counter": "the loop counter",
    "elements": "the number of elements that the loop works on",
    "increment": "`Rm`, the offset that is added to the base afterwards; `$noreg` means the size of the "
    "transfer",
    "offset": "the offset from the base",
    "pointer": "the address",
    "coprocessor": "the number of the coprocessor",
    "opcode": "the coprocessor's own operation code",
    "coprocessor register": "the number of a register of the coprocessor",
    "special register": "the special register, and which of its fields",
    "state": "the state that is updated",
    "round key": "the round key",
    "carry": "the carry, in FPSCR",
    "step": "the step between lanes",
    "limit": "the value at which the sequence wraps",
    "mode": "the processor mode",
    "wide": "whether the instruction is 32 bits long",
    "updated": "the register after write-back",
}
