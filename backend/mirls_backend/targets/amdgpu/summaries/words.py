"""The pieces that AMDGPU's names are made of."""

_KINDS = {
    "I": "signed {}-bit integer",
    "U": "unsigned {}-bit integer",
    "B": "{}-bit value",
    "F": "{}-bit float",
}
TYPES = {
    f"{letter}{bits}": words.format(bits)
    for letter, words in _KINDS.items()
    for bits in (4, 8, 16, 24, 32, 64)
} | {
    "BF16": "bfloat16 value",
    "XF32": "reduced-precision 32-bit float",
    "FP8": "8-bit E4M3 float",
    "BF8": "8-bit E5M2 float",
    "FP6": "6-bit E2M3 float",
    "BF6": "6-bit E3M2 float",
    "FP4": "4-bit E2M1 float",
    "IU8": "signed or unsigned 8-bit integer",
    "IU4": "signed or unsigned 4-bit integer",
    "F8F6F4": "8-bit, 6-bit or 4-bit float",
}
_FLOATS = {name: TYPES[name] for name in ("F16", "BF16", "F32", "F64")}
_INTEGERS = {name: words for name, words in TYPES.items() if name[0] in "IU"}
_RELATIONS = {
    "EQ": "equal to",
    "LT": "less than",
    "LE": "less than or equal to",
    "GT": "greater than",
    "GE": "greater than or equal to",
}
_OPPOSITES = {"NLT": "GE", "NLE": "GT", "NGT": "LE", "NGE": "LT", "NLG": "EQ"}

WORDS = {
    "type": TYPES,
    "other": TYPES,
    "float": _FLOATS,
    "integer": _INTEGERS,
    "bits": {f"{letter}{bits}": str(bits) for letter in "BIU" for bits in (16, 32, 64)},
    "relation": _RELATIONS | dict.fromkeys(("NE", "LG"), "not equal to"),
    "test": {
        **{name: f"src0 is {words} src1 (false for a NaN)" for name, words in _RELATIONS.items()},
        **{
            name: f"src0 is {_RELATIONS[other]} src1, or they are unordered (a NaN)"
            for name, other in _OPPOSITES.items()
        },
        "LG": "src0 is less or greater than src1 (ordered and not equal)",
        "NEQ": "src0 is not equal to src1, or they are unordered (a NaN)",
        "O": "they are ordered (neither is a NaN)",
        "U": "they are unordered (either is a NaN)",
    },
    "truth": {"F": "false", "T": "true", "TRU": "true"},
    "logic": {"AND": "AND", "OR": "OR", "XOR": "XOR", "NAND": "NAND", "NOR": "NOR", "XNOR": "XNOR"},
    "extreme": {"MIN": "minimum", "MAX": "maximum"},
    "second": {"MIN": "minimum", "MAX": "maximum"},
    "nans": {"": "", "_NUM": ", preferring a number to a NaN"},
    "rounding": {
        "CEIL": "up toward +infinity (the ceiling)",
        "FLOOR": "down toward -infinity (the floor)",
        "TRUNC": "toward zero (truncating)",
        "RNDNE": "the nearest, with ties to even",
    },
    "function": {
        "RCP": "the reciprocal of",
        "RSQ": "the reciprocal square root of",
        "SQRT": "the square root of",
        "LOG": "the base-2 logarithm of",
        "EXP": "2 to the power of",
        "TANH": "the hyperbolic tangent of",
        "SIN": "the sine of 2π times",
        "COS": "the cosine of 2π times",
    },
    "legacy": {"": "", **dict.fromkeys(("_LEGACY", "_DX9_ZERO"), ", where 0 times anything is 0")},
    "half": {"L": "low", "H": "high", "LO": "low", "HI": "high"},
    "upper": {"L": "low", "H": "high"},
    "bit": {"0": "clear", "1": "set"},
    "count": {"2": "two", "4": "four", "8": "eight", "16": "sixteen", "32": "thirty-two"},
}
