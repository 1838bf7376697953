"""Turns the description of a new target into the sections of a table file, in memory."""

import re
from typing import Any

from mirls_backend.described.opcode_rows import OpcodeRows
from mirls_backend.described.opcodes import DescribedOpcode
from mirls_backend.described.registers import NAME, Registers
from mirls_backend.tables import Subtarget
from mirls_backend.tables.registers import REGISTER_FACETS
from mirls_backend.tables.storage import TableFile
from mirls_backend.toml.table import Table

_KEYS = """
    format llvm_version name triple extends data_layout stack_pointer frame_pointer stack_alignment reserved
    callee_saved operand_flags registers subregisters classes masks immediates opcodes selection
"""
_VARIANTS = (*REGISTER_FACETS, "operand_classes", "callee_saved", "largest_legal")
_LAYOUT_ITEM = r"[eE]|m:[a-z]|[SAPG]#|F[in]#|p(#)?:+#(:#){1,3}|[ifv]+#(:#){1,2}|a0?(:#){1,2}|n(i:)?#(:#)*"
_LAYOUT_ITEM = _LAYOUT_ITEM.replace("+#", r"[1-9]\d{0,2}").replace("#", r"\d{1,4}")


class _Sections(TableFile):
    def __init__(self, sections: dict[str, Any]) -> None:
        self._decoded = sections

    def __contains__(self, name: str) -> bool:
        return name in self._decoded

    def row(self, name: str, number: int) -> Any:
        return self._decoded[name][number]


def sections_of(file: Table, donor: Subtarget) -> tuple[TableFile, dict[str, DescribedOpcode]]:
    """With what the sections cannot hold. `donor` gives the target-independent opcodes."""
    file.allow(*_KEYS.split())
    registers = Registers(file)
    opcodes = OpcodeRows(file, registers, donor)
    stack, frame = (
        registers.number(file, key, file.get(key, str)) if key in file.data else 0
        for key in ("stack_pointer", "frame_pointer")
    )
    reserved = [stack] * bool(stack) + registers.numbers(file, "reserved", [])
    plain, framed = ([[f"{registers.overlapping(each):x}", True]] for each in (reserved, [*reserved, frame]))
    masks = file.table("masks")
    sections = {
        **registers.sections(),
        **opcodes.sections(),
        "decisions": {
            **_settings(file),
            **opcodes.call_frame,
            "stack_pointer": stack,
            "frame_pointer": frame,
        },
        "summary": _summary(file, opcodes.flag_names),
        "mask_names": " ".join(masks.keys(*NAME)),
        "masks": [f"{registers.covered_by(registers.numbers(masks, name)):x}" for name in masks.data],
        "callee_saved#0": registers.numbers(file, "callee_saved", []),
        "reserved": plain,
        "reserved_with_frame_pointer": framed if frame else plain,
        "reserved_with_any_frame": [],
        "system_reserved": {},
        "features": {"names": [], "implied": [], "cpus": {"generic": 0}}
        | {name: {} for name in ("defaults", "adjustments", "platforms")},
    }
    return _Sections(sections), opcodes.described


def layout_fault(layout: str) -> str:
    """Empty if it is a data layout."""
    for item in layout.split("-"):
        if not re.fullmatch(_LAYOUT_ITEM, item, re.ASCII):
            return f"`{item}` is not a part of a data layout such as `e-p:32:32-i64:64`"
    return ""


def _settings(file: Table) -> dict[str, Any]:
    layout = file.get("data_layout", str)
    if fault := layout_fault(layout):
        raise file.error("data_layout", fault)
    alignment = file.number("stack_alignment", 4096)
    if alignment.bit_count() != 1:
        raise file.error("stack_alignment", "expected a power of two")
    return {
        **dict.fromkeys(_VARIANTS, 0),
        "data_layout": layout,
        "stack_alignment": alignment,
        "exception_model": "dwarf",
        "requires_structured_cfg": False,
    }


def _summary(file: Table, opcode_flags: list[str]) -> dict[str, Any]:
    flags = file.strings("operand_flags", [])
    for flag in flags:
        file.check_word("operand_flags", flag, r"[a-z][a-z0-9_-]*", "lower-case letters, digits and `-`")
    return {
        "opcode_flags": opcode_flags,
        "direct_target_flags": {flag: number for number, flag in enumerate(flags, 1)},
        "bitmask_target_flags": {},
        "memory_operand_flags": {},
        "target_indices": {},
        "has_machine_function_info": False,
    }
