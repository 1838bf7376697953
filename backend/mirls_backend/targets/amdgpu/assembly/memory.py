"""Loads, stores, atomics and exports."""

import re

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.tables.versions import AMDGPU_PRINTS_GFX13_SINCE
from mirls_backend.targets.amdgpu import isa
from mirls_backend.targets.amdgpu.assembly.line import Line
from mirls_backend.targets.amdgpu.assembly.vector import attribute
from mirls_backend.targets.amdgpu.constants import signed
from mirls_backend.targets.amdgpu.decoding.lanes import swizzle_text
from mirls_backend.targets.amdgpu.decoding.memory import (
    DIMENSION_NAMES,
    export_targets,
    format_text,
    policy_parts,
)

_ADDRESSING = {"ADDR64": "addr64", "BOTHEN": "idxen offen", "IDXEN": "idxen", "OFFEN": "offen"}
_OLD_POLICY_BITS = 0b10111


def _policy(line: Line) -> list[str]:
    value = line.value("cpol")
    if line.isa.generation < 12 and value & ~_OLD_POLICY_BITS:
        raise Unprintable
    return [*policy_parts(line.isa, line.opcode, value)]


def _offset(line: Line, signed_bits: int = 0) -> list[str]:
    value = line.value("offset") % 2**32
    return [f"offset:{signed(value, signed_bits) if signed_bits else value & 0xFFFF}"] if value else []


def _or_off(line: Line, name: str) -> str:
    return line.text(name) if name in line else "off"


def _scalar(line: Line) -> str:
    offset = ""
    if "offset" in line:
        is_unsigned = line.isa.generation < 8
        offset = hex(line.value("offset") % 2**32 if is_unsigned else line.value("offset"))
    if "PREFETCH" in line.stem:
        return line.joined([*line.texts("sbase"), offset, *line.texts("soffset", "sdata")], _policy(line))
    operands = line.texts("sdst" if "sdst" in line else "sdata", "sbase", "soffset")
    if offset and "soffset" in line:
        return line.joined(operands, [f"offset:{offset}", *_policy(line)])
    return line.joined([*operands, offset] if offset else operands, _policy(line))


def _buffer(line: Line) -> str:
    if "srsrc" not in line:
        return line.joined([], _policy(line) if line.opcode.name.endswith("_gfx940") else [])
    parts = line.stem.split("_")
    offset = _offset(line, 24 if line.isa.generation == 12 else 0)
    if line.stem == "BUFFER_STORE_LDS_DWORD":
        return line.joined(line.texts("srsrc", "soffset"), [*offset, "lds", *_policy(line)])
    operands = [*line.texts("vdata"), _or_off(line, "vaddr"), *line.texts("srsrc", "soffset")]
    has_format = "format" in line and line.value("format") != 1
    modifiers = [format_text(line.isa, line.value("format"))] if has_format else []
    modifiers += [_ADDRESSING[part] for part in parts if part in _ADDRESSING]
    endings = [word for word in ("lds", "tfe") if word.upper() in parts and word not in line.opcode.mnemonic]
    return line.joined(operands, [*modifiers, *offset, *_policy(line), *endings])


def _flat(line: Line) -> str:
    flags, generation = line.opcode.ts_flags, line.isa.generation
    is_segment = flags & (isa.GLOBAL | isa.SCRATCH)
    if "offset" not in line:
        return line.joined([], _policy(line))
    bits = 24 if generation >= 12 else 12 if generation == 10 else 13
    modifiers = [*_offset(line, bits if is_segment or generation >= 12 else 0), *_policy(line)]
    if "_LOAD_LDS_" in line.stem and "lds" not in line.opcode.mnemonic:
        modifiers.append("lds")
    address = [_or_off(line, "vaddr")] if flags & isa.SCRATCH else line.texts("vaddr")
    base = [_or_off(line, "saddr")] if is_segment else line.texts("saddr")
    return line.joined([*line.texts("vdst"), *address, *line.texts("vdata"), *base], modifiers)


def _data_share(line: Line) -> str:
    offset = _offset(line)
    if line.stem == "DS_SWIZZLE_B32":
        word = line.value("offset") & 0xFFFF
        offset = [f"offset:{swizzle_text(line.isa, word)}"] if word else []
    is_always_global = line.opcode.ts_flags & isa.GWS or "ORDERED_COUNT" in line.stem or "GS_REG" in line.stem
    modifiers = [
        *offset,
        *line.numbers("offset0", "offset1"),
        *(["gds"] if is_always_global else line.flags("gds")),
    ]
    operands = line.texts("vdst", "addr", "data0", "data1")
    if line.opcode.ts_flags & isa.GWS:
        # Where the register must be even, MIR has a pair.
        operands = [re.sub(r"\[(\d+):\d+]", r"\1", text) for text in operands]
    return line.joined(operands, modifiers)


def _direct(line: Line) -> str:
    operands = [line.text("vdst"), *([attribute(line)] if "attr" in line else [])]
    if "waitvsrc" in line:
        return line.joined(
            operands, [f"wait_va_vdst:{line.value('waitvdst')}", f"wait_vm_vsrc:{line.value('waitvsrc')}"]
        )
    return line.joined(operands, [f"wait_vdst:{line.value('waitvdst')}"])


def _image(line: Line) -> str:
    addresses = line.texts(*(name for name in line.names if name.startswith("vaddr")))
    address = f"[{', '.join(addresses)}]" if addresses[1:] else addresses[0]
    data = "vdst" if "vdst" in line else "vdata"
    operands = [_or_off(line, data), address, *line.texts("srsrc", "rsrc", "ssamp", "samp")]
    modifiers = [f"dmask:{line.value('dmask'):#x}"] if line.value("dmask") else []
    if "dim" in line:
        modifiers.append(f"dim:SQ_RSRC_IMG_{line.among('dim', DIMENSION_NAMES)}")
    modifiers += [*line.flags("unorm"), *_policy(line)]
    if line.value("r128"):
        modifiers.append("a16" if "r128-a16" in line.isa.features else "r128")
    return line.joined(operands, [*modifiers, *line.flags("a16", "tfe", "lwe", "da", "d16")])


def _tensor(line: Line) -> str:
    operands = line.texts("vaddr0", "vaddr1", "vaddr2", "vaddr3", "saddr")
    return line.joined(operands, [*line.flags("r128"), *_offset(line, 24), *_policy(line)])


def _export(line: Line) -> str:
    number = line.value("tgt") & 63
    target = export_targets(line.isa).get(number, (f"invalid_target_{number}",))[0]
    step = 2 if line.value("compr") else 1
    sources = [line.text(f"src{n // step}") if line.value("en") >> n & 1 else "off" for n in range(4)]
    modifiers = ["done"] * ("DONE" in line.stem) + ["row_en"] * ("ROW" in line.stem)
    if line.isa.generation < 11:
        modifiers += line.flags("compr", "vm")
    has_comma = line.isa.tables.llvm_version >= AMDGPU_PRINTS_GFX13_SINCE
    return line.joined(sources, modifiers, f" {target}{',' * has_comma}")


_TENSOR = 1 << 38
_KINDS = {
    _TENSOR: _tensor,
    isa.SMEM: _scalar,
    isa.BUFFER: _buffer,
    isa.FLAT: _flat,
    isa.DS: _data_share,
    isa.LDS_DIRECT: _direct,
    isa.IMAGE: _image,
    isa.EXPORT: _export,
}
MEMORY = sum(_KINDS)


def memory_text(line: Line) -> str:
    return next(spell for flags, spell in _KINDS.items() if line.opcode.ts_flags & flags)(line)
