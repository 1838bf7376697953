"""The machine instruction that a pseudo stands for."""

from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.targets.systemz.move_opcodes import HALVES, MIXED_WORD_CHOICES, WORD_CHOICES
from mirls_grammar.lazy_pattern import lazy_pattern

_REAL_NAMES = {
    **HALVES,
    **{name: choice.low for name, choice in WORD_CHOICES.items()},
    **{name: choices[0] for name, choices in MIXED_WORD_CHOICES.items()},
    "RISBMux": "RISBLG",
    "RISBLL": "RISBLG",
    "RISBLH": "RISBLG",
    "RISBHL": "RISBHG",
    "RISBHH": "RISBHG",
    "VL16": "VLREPH",
    "VL32": "VLREPF",
    "VL64": "VLREPG",
    "VST16": "VSTEH",
    "VST32": "VSTEF",
    "VST64": "VSTEG",
    "VLR16": "VLR",
    "VLR32": "VLR",
    "VLR64": "VLR",
    "LEFR": "VLVGF",
    "LEFR_16": "VLVGH",
    "LFER": "VLGVF",
    "LFER_16": "VLGVH",
    "VLVGP32": "VLVGP",
    "TBEGIN_nofloat": "TBEGIN",
    "GOT": "LARL",
    "CondTrap": "BRC",
    "CondReturn": "BCR",
    "CallBCR": "BCR",
    "CallBRCL": "BRCL",
    "CallBRASL": "BRASL",
    "CallBASR": "BASR",
    "CallJG": "JG",
    "CallBR": "BR",
    "Return": "BR",
}
_REAL_NAME_AND_SUFFIX = lazy_pattern(
    r"([INOX]I[LH][LHF]|TM[LH][LH])64|(CL?G?[RI]B)(?:Call|Return)|(.*)_MemFoldPseudo"
)


def real_opcode(tables: Subtarget, opcode: Opcode) -> Opcode | None:
    """For a Mux pseudo, the choice for low words. None if no one instruction does the pseudo's job."""
    name = _REAL_NAMES.get(opcode.name)
    if name is None and (match := _REAL_NAME_AND_SUFFIX.fullmatch(opcode.name)):
        name = next(filter(None, match.groups()))
    return tables.opcode(_REAL_NAMES.get(name, name)) if name else None
