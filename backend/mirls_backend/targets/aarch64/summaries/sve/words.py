"""The pieces of SVE's names, and phrases that its families share."""

from mirls_backend.facets.arm_lanes import FLOATS
from mirls_backend.facets.arm_prose import Words
from mirls_backend.targets.aarch64.summaries.words import WORDS

_FORMATS = {"B": "8-bit", **FLOATS}
SVE_WORDS: Words = {
    **WORDS,
    "any": {r"_[BHSDQ]": ""},
    "f": _FORMATS,
    "format": {"F": "half precision", "BF": "bfloat16"},
    "m": {r"_ZP[mz]Z": ""},
    "end": {r"(?:_UNDEF)?": ""},
    "indexed": {"I": "the group `lane` in each 128-bit segment of {m}", "": "the same group of {m}"},
    "element": {"I": "element `lane` in each 128-bit segment of {m:by}", "": "those of {m:by}"},
    "fourth": {"BB": "first", "BT": "second", "TB": "third", "TT": "fourth"},
    "of": {"ZZZ": "elements", "PPP": "predicate elements"},
    "last": {"A": "the element after the last active one", "B": "the last active element"},
    "break": {"A": "up to and including", "B": "before"},
    "saturating": {"SQ": ", with signed saturation", "UQ": ", with unsigned saturation", "": ""},
    "scalar": {"X": "the 64-bit {n}", "W": "the 32-bit {n}", "Z": "each element of {n}"},
    "narrowed": {"Wd": ", in 32 bits that are then sign-extended", "": ""},
    "unpacked": {"LO": "low", "HI": "high"},
    "while": {
        "LT": ("upward", "signed less than"),
        "LE": ("upward", "signed less than or equal to"),
        "LO": ("upward", "unsigned lower (less) than"),
        "LS": ("upward", "unsigned lower than or the same as"),
        "GT": ("downward, from the last element,", "signed greater than"),
        "GE": ("downward, from the last element,", "signed greater than or equal to"),
        "HI": ("downward, from the last element,", "unsigned higher (greater) than"),
        "HS": ("downward, from the last element,", "unsigned higher than or the same as"),
    },
    "predicates": {"P": "a predicate", "2P": "a pair of predicates", "C": "a predicate-as-counter"},
    "predicate_logic": {
        "AND": "the AND of {n} and {m}",
        "ORR": "the OR of {n} and {m}",
        "EOR": "the exclusive OR (XOR) of {n} and {m}",
        "BIC": "the AND of {n} and the inverted {m:inverted}",
        "ORN": "the OR of {n} and the inverted {m:inverted}",
        "NAND": "the inverted AND of {n} and {m}",
        "NOR": "the inverted OR of {n} and {m}",
    },
    "saturated": {"SQ": "signed", "UQ": "unsigned"},
    "to_unsigned": {"U": ", saturating to the unsigned range", "": ", with saturation"},
    "interleaved": {"N": "interleaves", "": "concatenates"},
    "rounded": {"R": " with rounding", "": ""},
    "extended": {
        "LSL": "",
        "SXTW": ", sign-extended from 32 bits and",
        "UXTW": ", zero-extended from 32 bits and",
    },
    "digit": {digit: digit for digit in "012346"},
    "mixing": {
        "MC": " and MixColumns",
        "IMC": " and the inverse MixColumns",
        "MIC": " and the inverse MixColumns",
        "": "",
    },
}

ACTIVE = "each element of {n} that `Pg` makes active"
SEGMENTS = ", in each 128-bit segment"
