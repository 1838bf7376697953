"""The parts of names, and what each means in a sentence."""

ELEMENT_BITS = {
    **dict.fromkeys(("b", "bf8", "hf8", "ibs", "iubs"), 8),
    **dict.fromkeys(("w", "uw", "ph", "phx", "sh", "bf16"), 16),
    **dict.fromkeys(("d", "dq", "udq", "pi", "ps", "psx", "ss", "si", "usi"), 32),
    **dict.fromkeys(("q", "qq", "uqq", "pd", "sd"), 64),
}
_PRECISIONS = {
    "ps": "single-precision",
    "pd": "double-precision",
    "ph": "half-precision",
    "bf16": "bfloat16",
    "ss": "single-precision",
    "sd": "double-precision",
    "sh": "half-precision",
}


def _same(words: str) -> dict[str, str]:
    return {word: word for word in words.split()}


def _by_width(*words: str) -> dict[str, str]:
    return dict(zip(("8", "16", "32", "64"), words, strict=True))


def _by_string_letter(*words: str) -> dict[str, str]:
    """LLVM spells 32 bits both ways."""
    byte, word, double, quad = words
    return {"B": byte, "W": word, "L": double, "D": double, "Q": quad}


WORDS: dict[str, dict[str, str]] = {
    # General instructions.
    "w": _same("8 16 32 64"),
    "bytes": _by_width("1", "2", "4", "8"),
    "acc": _by_width("`$al`", "`$ax`", "`$eax`", "`$rax`"),
    "high": _by_width("`$ah`", "`$dx`", "`$edx`", "`$rdx`"),
    "pair": _by_width("`$ax`", "`$dx:$ax`", "`$edx:$eax`", "`$rdx:$rax`"),
    "form": dict.fromkeys(
        ("rr", "rm", "mr", "ri", "mi", "ri8", "mi8", "ri32", "mi32", "i8", "i16", "i32"), ""
    ),
    "logic": {"AND": "AND", "OR": "OR", "XOR": "exclusive OR (XOR)"},
    "count": {"1": "1", "CL": "the count in `$cl`", "i": "{x:count}", "i8": "{x:count}"},
    "shift": {
        "SHL": "left by <count>, filling with zeros",
        "SHR": "right logically by <count>, filling with zeros",
        "SAR": "right arithmetically by <count>, filling with copies of the sign bit",
    },
    "shifted": {"SHL": "left", "SHR": "right logically", "SAR": "right arithmetically"},
    "way": {"L": "left", "R": "right"},
    "bit": {"": "", "C": ", and then complements it", "R": ", and then clears it", "S": ", and then sets it"},
    "string": _by_string_letter("an 8-bit", "a 16-bit", "a 32-bit", "a 64-bit"),
    "held": _by_string_letter("`$al`", "`$ax`", "`$eax`", "`$rax`"),
    "segment": {name: f"`${name.lower()}`" for name in ("CS", "DS", "ES", "FS", "GS", "SS")},
    "special": {"c": "control", "d": "debug", "s": "segment"},
    "length": _same("128 256 512"),
    "alignment": {"A": "aligned", "U": "possibly unaligned"},
    "table": {"G": "global", "I": "interrupt"},
    "key": _same("128 256"),
    "crypt": {"ENC": "encrypts", "DEC": "decrypts", "enc": "encrypts", "dec": "decrypts"},
    # x87.
    "real": {"32": "single-precision", "64": "double-precision", "80": "80-bit extended-precision"},
    "arithmetic": {
        "ADD": "adds {y} and {x}",
        "MUL": "multiplies {y} by {x}",
        "SUB": "subtracts {x} from {y}",
        "SUBR": "subtracts {y} from {x}",
        "DIV": "divides {y} by {x}",
        "DIVR": "divides {x} by {y}",
    },
    "unary": {"ABS": "takes the absolute value of", "CHS": "negates", "SQRT": "takes the square root of"},
    "when": {
        "B": "below (CF is set)",
        "NB": "not below (CF is clear)",
        "E": "equal (ZF is set)",
        "NE": "not equal (ZF is clear)",
        "BE": "below or equal (CF or ZF is set)",
        "NBE": "above (CF and ZF are clear)",
        "P": "unordered (PF is set)",
        "NP": "ordered (PF is clear)",
    },
    "pop": {"": "", "P": ", and pops the x87 stack", "PP": ", and pops the x87 stack twice"},
    "quiet": {
        **dict.fromkeys(("", "com"), "any NaN raises the invalid exception"),
        **dict.fromkeys(("U", "ucom"), "a quiet NaN is unordered and raises no exception"),
    },
    # Tiles. The pseudos that end in V start with the tile's shape.
    "shaped": {"V": "{a:rows}{b:columns}", "": ""},
    "deep": {"V": "{a:rows}{b:columns}{c:depth}", "": ""},
    "signs": {
        "SS": "signed bytes",
        "SU": "signed and unsigned bytes",
        "US": "unsigned and signed bytes",
        "UU": "unsigned bytes",
    },
    "tiles": {
        "DPBF16": "bfloat16 pairs",
        "DPFP16": "half-precision pairs",
        "DPBF8": "BF8 values",
        "DPHF8": "HF8 values",
        "DPBHF8": "BF8 and HF8 values",
        "DPHBF8": "HF8 and BF8 values",
        "MMULTF32": "TF32 values",
        "CMMIMFP16": "half-precision complex numbers, keeping the imaginary parts",
        "CMMRLFP16": "half-precision complex numbers, keeping the real parts",
    },
    "hint": {
        "": "",
        "T1": ", hinting that it will not be reused soon",
        "RS": ", hinting that it is shared for reading",
        "RST1": ", hinting that it is shared for reading and will not be reused soon",
    },
    # Vectors.
    "e": {"b": "8", "w": "16", "d": "32", "q": "64"},
    "fp": _PRECISIONS,
    "format": {
        **{name: f"{precision} floating point" for name, precision in _PRECISIONS.items()},
        "psx": "single-precision floating point",
        "phx": "half-precision floating point",
        "bf8": "8-bit floating point (BF8, E5M2)",
        "hf8": "8-bit floating point (HF8, E4M3)",
        "w": "signed 16-bit integers",
        "uw": "unsigned 16-bit integers",
        "dq": "signed 32-bit integers",
        "udq": "unsigned 32-bit integers",
        "qq": "signed 64-bit integers",
        "uqq": "unsigned 64-bit integers",
        "si": "a signed {general}-bit integer",
        "usi": "an unsigned {general}-bit integer",
        "ibs": "signed 8-bit integers with saturation, each in the low byte of its element",
        "iubs": "unsigned 8-bit integers with saturation, each in the low byte of its element",
    },
    "precision": {"s": "single-precision", "d": "double-precision"},
    "truncating": {"": "", "t": ", truncating toward zero"},
    "saturating": {"": "", "s": ", with saturation"},
    "sign": {"s": "signed", "u": "unsigned"},
    "unsigned": {"": "signed", "u": "unsigned"},
    "narrowing": {"": "by truncation", "s": "with signed saturation", "us": "with unsigned saturation"},
    "extreme": {"min": "minimum", "max": "maximum"},
    "bitwise": {
        "and": "AND of {a} and {b}",
        "andn": "AND of the complement (NOT) of {a:inverted} and {b}",
        "or": "OR of {a} and {b}",
        "xor": "exclusive OR (XOR) of {a} and {b}",
        "xnor": "complement of the exclusive OR (XNOR) of {a} and {b}",
    },
    "order": {
        "132": "{a:factor} by {c:factor}<negated>, and <fused> {b:addend}",
        "213": "{b:factor} by {a:factor}<negated>, and <fused> {c:addend}",
        "231": "{b:factor} by {c:factor}<negated>, and <fused> {a:addend}",
        "": "{a:factor} by {b:factor}<negated>, and <fused> {c:addend}",
    },
    "negated": {"": "", "n": ", negates the product"},
    "fused": {
        "add": "adds",
        "sub": "subtracts",
        "addsub": "subtracts (in even elements) or adds (in odd ones)",
        "subadd": "adds (in even elements) or subtracts (in odd ones)",
    },
    "conjugate": {"": "", "c": "the complex conjugate of "},
    "accuracy": {"": "", "14": ", to 14 bits", "28": ", to 28 bits"},
    "half": {"l": "low", "h": "high"},
    "parity": {"e": "even", "o": "odd"},
    "side": {"l": "left", "r": "right"},
    "slide": {
        "ll": "left",
        "rl": "right logically, filling with zeros,",
        "ra": "right arithmetically, keeping the sign,",
    },
    "byteslide": {"ll": "left", "rl": "right"},
    "hash": _same("1 256 512"),
    "step": {"1": "first", "2": "second"},
    "typed": {
        "": " of integers",
        "ps": " of single-precision values",
        "pd": " of double-precision values",
        **{bits: f" of {bits}-bit integers" for bits in ("8", "16", "32", "64")},
    },
    "gathered": {
        "d": "32-bit integers",
        "q": "64-bit integers",
        "ps": "single-precision values",
        "pd": "double-precision values",
    },
    "aligned": {"a": "aligned", "u": "possibly unaligned"},
    "kind": {"f": "floating-point", "i": "integer"},
    "part": {"128": "128", "32x2": "64", "32x4": "128", "64x2": "128", "32x8": "256", "64x4": "256"},
    "level": {"0": "first", "1": "second"},
}
