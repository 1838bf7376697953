"""Apple's syntax for NEON, which moves the arrangement from the registers to the mnemonic."""

import re

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.model import Function
from mirls_backend.model.compilation import llc_flag
from mirls_backend.targets.aarch64.assembly.line import Line
from mirls_backend.targets.aarch64.assembly.relocations import object_format

_ARRANGEMENT = r"\.(\d+[bhsdq]|[bhsd])\b"
_SAME_IN_BOTH = r"FCVT(L|N|XN)v.*|FCVTN_F(16|32)(_F8)?v.*|LDAP1|STL1|LUT.*|ZERO_M"
_NO_ARRANGEMENT = r"DUPi\d+|.*(DOT|FML[AS]L.*)lane.*"
# llc drops operands of these.
_GARBLED = r"BFMLAL[BT]Idx|FVDOT[BT]_.*|(LDAPUR|STLUR)[bhsdq]i|RMIF|SETF\d+"
_GARBLED_BEFORE_22 = r"(BF|F|S|U|US)DOTv.*|BFMLAL[BT]|[A-Z]+MMLA(v.*)?|FML[AS]L\w*v\d+f\d+|FCVTN_F32\w*2v.*"


def is_chosen(function: Function) -> bool:
    if llc_flag(function, "output-asm-variant") is not None:
        raise Unprintable
    chosen = llc_flag(function, "aarch64-neon-syntax")
    return chosen == "apple" if chosen else object_format(function.target.tables) == "macho"


def respelt(line: Line, text: str) -> str:
    is_old = line.tables.llvm_version < 22
    if re.fullmatch(_GARBLED, line.name) or (is_old and re.fullmatch(_GARBLED_BEFORE_22, line.name)):
        raise Unprintable
    classes = [operand.register_class.name for operand in line.opcode.operands if operand.register_class]
    is_neon = not any(name.startswith(("z", "p", "m", "tile")) for name in classes)
    first = re.search(_ARRANGEMENT, text)
    if not is_neon or not first or re.fullmatch(_SAME_IN_BOTH, line.name):
        return text
    mnemonic, operands = text.split(" ", 1)
    suffix = "" if re.fullmatch(_NO_ARRANGEMENT, line.name) else first[0]
    return f"{mnemonic}{suffix} {re.sub(_ARRANGEMENT, '', operands)}"
