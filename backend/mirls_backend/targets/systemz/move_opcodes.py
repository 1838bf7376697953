"""Loads, stores and copies: the plain ones, and what pseudos turn into."""

from functools import lru_cache

from mirls_backend.tables import Opcode, Register, Subtarget
from mirls_backend.tables.versions import SYSTEMZ_COPIES_BETWEEN_GR64_AND_FP64_SINCE
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_grammar.named_tuple import NamedTuple

_IS_PLAIN_LOAD = 1 << 0
_IS_PLAIN_STORE = 1 << 1


def plain_load_size(opcode: Opcode) -> int | None:
    """The width in bytes, if the opcode fills a whole register from memory and does nothing else."""
    return addresses_of(opcode)[0].size if opcode.ts_flags & _IS_PLAIN_LOAD else None


def plain_store_size(opcode: Opcode) -> int | None:
    return addresses_of(opcode)[0].size if opcode.ts_flags & _IS_PLAIN_STORE else None


def is_high_word(register: Register) -> bool:
    return register.name.startswith("r") and register.name.endswith("h")


def _members(tables: Subtarget, class_name: str) -> int:
    register_class = tables.register_class(class_name)
    return register_class.members if register_class else 0


# By the classes of destination and source; the first entry that holds both counts.
_COPIES = {
    ("gr64bit", "gr64bit"): ("LGR",),
    ("gr32bit", "gr32bit"): ("LR",),
    ("grh32bit", "grh32bit"): ("RISBHH",),
    ("grh32bit", "gr32bit"): ("RISBHL",),
    ("gr32bit", "grh32bit"): ("RISBLH",),
    ("gr128bit", "gr128bit"): ("LGR", "LGR"),
    ("fp16bit", "fp16bit"): ("LER16",),
    ("fp32bit", "fp32bit"): ("LER",),
    ("fp64bit", "fp64bit"): ("LDR",),
    ("fp128bit", "fp128bit"): ("LXR",),
    ("vr16bit", "vr16bit"): ("VLR16",),
    ("vr32bit", "vr32bit"): ("VLR32",),
    ("vr64bit", "vr64bit"): ("VLR64",),
    ("vr128bit", "vr128bit"): ("VLR",),
    ("ar32bit", "ar32bit"): ("CPYA",),
    ("gr64bit", "fp64bit"): ("LGDR",),
    ("fp64bit", "gr64bit"): ("LDGR",),
    ("fp128bit", "gr128bit"): ("LDGR", "LDGR"),
    ("vr128bit", "gr128bit"): ("VLVGP",),
    ("gr128bit", "vr128bit"): ("VLGVG", "VLGVG"),
    ("vr128bit", "fp128bit"): ("VMRHG",),
    ("fp128bit", "vr128bit"): ("VLR", "VREPG"),
    ("ccr", "gr32bit"): ("TMLH",),
    ("ccr", "grh32bit"): ("TMHH",),
}
_WITH_VECTORS = {"LER16": "LDR16", "LER": "LDR32"}


def _copies(tables: Subtarget) -> dict[tuple[str, str], tuple[str, ...]]:
    is_old = tables.llvm_version < SYSTEMZ_COPIES_BETWEEN_GR64_AND_FP64_SINCE
    return {
        classes: names
        for classes, names in _COPIES.items()
        if tables.opcode(names[0]) and not (is_old and set(classes) == {"gr64bit", "fp64bit"})
    }


def copy_opcodes(tables: Subtarget, destination: Register, source: Register) -> tuple[str, ...] | None:
    """What a COPY between two physical registers becomes; None if no instruction does that.

    The VLR before a VREPG is left out when the destination's high half is already in the source.
    """
    for (to_class, from_class), names in _copies(tables).items():
        if destination.bit & _members(tables, to_class) and source.bit & _members(tables, from_class):
            if names == ("VLR", "VREPG") and destination.encoding == source.encoding:
                return names[1:]
            if "vector" in tables.features:
                return tuple(_WITH_VECTORS.get(name, name) for name in names)
            return names
    return None


@lru_cache(maxsize=4096)
def can_copy(tables: Subtarget, destinations: int, sources: int) -> bool:
    """Whether some register of the second set can be copied to some register of the first."""
    return any(
        destinations & _members(tables, to_class) and sources & _members(tables, from_class)
        for to_class, from_class in _copies(tables)
    )


class WordChoice(NamedTuple):
    """What a Mux pseudo becomes when its register is a low word, and when it is a high word."""

    low: str
    high: str


WORD_CHOICES = {
    "LMux": WordChoice("L", "LFH"),
    "LBMux": WordChoice("LB", "LBH"),
    "LHMux": WordChoice("LH", "LHH"),
    "LLCMux": WordChoice("LLC", "LLCH"),
    "LLHMux": WordChoice("LLH", "LLHH"),
    "STMux": WordChoice("ST", "STFH"),
    "STCMux": WordChoice("STC", "STCH"),
    "STHMux": WordChoice("STH", "STHH"),
    "CMux": WordChoice("C", "CHF"),
    "CLMux": WordChoice("CL", "CLHF"),
    "LOCMux": WordChoice("LOC", "LOCFH"),
    "STOCMux": WordChoice("STOC", "STOCFH"),
    "LOCHIMux": WordChoice("LOCHI", "LOCHHI"),
    "LHIMux": WordChoice("LHI", "IIHF"),
    "AHIMux": WordChoice("AHI", "AIH"),
    "AFIMux": WordChoice("AFI", "AIH"),
    "CHIMux": WordChoice("CHI", "CIH"),
    "CFIMux": WordChoice("CFI", "CIH"),
    "CLFIMux": WordChoice("CLFI", "CLIH"),
    "TMLMux": WordChoice("TMLL", "TMHL"),
    "TMHMux": WordChoice("TMLH", "TMHH"),
    **{f"{kind}IFMux": WordChoice(f"{kind}ILF", f"{kind}IHF") for kind in "INOX"},
    **{
        f"{kind}I{half}Mux": WordChoice(f"{kind}IL{half}", f"{kind}IH{half}")
        for kind in "INO"
        for half in "LH"
    },
}
"""The operands stay, but for IIHF's immediate, which is unsigned. A memory form then takes its long twin
if the displacement needs that."""

HALVES = {"L128": "LG", "ST128": "STG", "LX": "LD", "STX": "STD"}
"""What moves each half of a pair: the high one at the displacement, the low one 8 bytes further."""

MIXED_WORD_CHOICES = {
    "LLCRMux": ("LLCR", "RISBHH", "RISBHL", "RISBLH"),
    "LLHRMux": ("LLHR", "RISBHH", "RISBHL", "RISBLH"),
    "RISBMux": ("RISBLL", "RISBHH", "RISBHL", "RISBLH"),
    "AHIMuxK": ("AHIK", "AHI", "AIH"),
    "LOCRMux": ("LOCR", "LOCFHR"),
    "SELRMux": ("SELR", "SELFHR"),
}
"""Pseudos whose two registers may be in different words. The first choice is for low words only."""
