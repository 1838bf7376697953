"""A symbol, with the specifier that says which part of which address is meant."""

import re

from mirls_backend.facets.arm_family import is_darwin
from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import BlockOperand, ConstantIndex, GlobalAddress, JumpTableIndex, Operand, Symbolic
from mirls_backend.model.compilation import llc_flag, module_flag
from mirls_backend.tables import Subtarget
from mirls_backend.targets.aarch64.assembly.line import Line

_CHUNKS = ("g3", "g2", "g2 nc", "g1", "g1 nc", "g0", "g0 nc")
# By the kind of address and the operand's other target flags.
_PLAIN = {"abs": "", "abs page": "", "abs pageoff nc": ":lo12:"} | {
    f"abs {chunk}": f":abs_{chunk.replace(' ', '_')}:" for chunk in _CHUNKS
}
_ELF = _PLAIN | {
    **{f"prel {chunk}": f":prel_{chunk.replace(' ', '_')}:" for chunk in _CHUNKS},
    **{f"tprel {chunk}": f":tprel_{chunk.replace(' ', '_')}:" for chunk in _CHUNKS[1:] if chunk != "g2 nc"},
    "abs page nc": ":pg_hi21_nc:",
    "got": ":got:",
    "got page": ":got:",
    "got pageoff nc": ":got_lo12:",
    "tprel hi12": ":tprel_hi12:",
    "tprel pageoff": ":tprel_lo12:",
    "tprel pageoff nc": ":tprel_lo12_nc:",
    "gottprel page": ":gottprel:",
    "gottprel pageoff nc": ":gottprel_lo12:",
    "tlsdesc page": ":tlsdesc:",
    "tlsdesc pageoff": ":tlsdesc_lo12:",
}
_COFF = _PLAIN | {
    "abs pageoff": ":lo12:",
    "tls hi12": ":secrel_hi12:",
    "tls pageoff": ":secrel_lo12:",
    "tls pageoff nc": ":secrel_lo12:",
}
_PARTS = ("page", "pageoff", "hi12", "g3", "g2", "g1", "g0", "nc")


def object_format(tables: Subtarget) -> str:
    usual = "macho" if is_darwin(tables) else "coff" if tables.os in ("windows", "uefi") else "elf"
    return next((name for name in ("macho", "coff", "elf") if tables.triple.endswith(name)), usual)


def spelt(line: Line, index: int) -> str:
    operand, symbols = line.operands[index], line.symbols
    flags = {flag.removeprefix("aarch64-") for flag in operand.target_flags}
    if isinstance(operand, BlockOperand):
        return symbols.name(operand)
    if not isinstance(operand, Symbolic) or not flags.isdisjoint(("s", "arm64ec-callmangle")):
        raise Unprintable
    offset = f"{operand.offset:+}" if operand.offset and not isinstance(operand, JumpTableIndex) else ""
    parts = [part for part in _PARTS if part in flags]
    match object_format(line.tables):
        case "macho":
            return _macho(operand, symbols.name(operand), flags) + offset
        case "coff":
            name = _coff_name(line, operand, flags)
            specifier = _COFF.get(" ".join(["tls" if "tls" in flags else "abs", *parts]))
        case _:
            name = symbols.name(operand)
            specifier = _ELF.get(" ".join([_elf_kind(symbols, operand, flags), *parts]))
    if specifier is None:
        raise Unprintable
    return specifier + name + offset


def _coff_name(line: Line, operand: Symbolic, flags: set[str]) -> str:
    stub = "__imp_" if "dllimport" in flags else ".refptr." if "coffstub" in flags else ""
    if stub and (not isinstance(operand, GlobalAddress) or line.tables.triple.startswith("arm64ec")):
        raise Unprintable
    bare = operand.name[1:].strip('"')
    if isinstance(operand, GlobalAddress) and "private" not in line.symbols.declaration(bare).split():
        # The names of C++ and of Arm64EC need quotes.
        if re.fullmatch(r"[?#][\w?@$.#]*", bare, re.ASCII):
            return f'"{stub}{bare}"'
        if stub and re.fullmatch(r"[A-Za-z_]\w*", bare, re.ASCII):
            return stub + bare
    return stub + line.symbols.name(operand)


def _macho(operand: Operand, name: str, flags: set[str]) -> str:
    # The linker must see these symbols, so they take the prefix that the assembler keeps.
    if name.startswith("L") and isinstance(operand, ConstantIndex | GlobalAddress):
        name = "l" + name[1:]
    kind = "GOT" if "got" in flags else "TLVP" if "tls" in flags else ""
    part = "PAGE" if "page" in flags else "PAGEOFF" if "pageoff" in flags else ""
    if kind and not part:
        raise Unprintable
    return f"{name}@{kind}{part}" if part else name


def _elf_kind(symbols: Symbols, operand: Symbolic, flags: set[str]) -> str:
    if flags.isdisjoint(("got", "tls")):
        return "prel" if "prel" in flags else "abs"
    if module_flag(symbols.function, "ptrauth-elf-got") not in (None, "0", "i32 0"):
        raise Unprintable
    if "got" in flags:
        return "got"
    return _thread_local_kind(symbols, operand.name[1:]) if isinstance(operand, GlobalAddress) else "tlsdesc"


def _thread_local_kind(symbols: Symbols, name: str) -> str:
    """The cheaper of the model that the IR asks for and the one that the output allows."""
    found = re.match(r"(.*)\bthread_local(?:\((\w+)\))?", symbols.declaration(name))
    if not found or llc_flag(symbols.function, "aarch64-elf-ldtls-generation") is not None:
        raise Unprintable
    linkage, asked = found.groups()
    if "extern_weak" in linkage:
        raise Unprintable
    is_local = re.search(r"\b(dso_local|internal|private|hidden|protected)\b", linkage)
    if asked == "localexec" or (is_local and not symbols.is_shared_library):
        return "tprel"
    return "tlsdesc" if symbols.is_shared_library and asked != "initialexec" else "gottprel"
