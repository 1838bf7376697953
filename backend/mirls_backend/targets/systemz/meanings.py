"""What a number means in its place in a SystemZ instruction."""

import re

from mirls_backend.facets.accesses import Accesses
from mirls_backend.model import FrameIndex, Function, Instruction
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_backend.targets.systemz.condition_codes import (
    COMPARISON,
    condition_of,
    is_fused_compare,
    mask_words,
    outcomes_of,
    producer_of,
    restores_cc,
)
from mirls_backend.targets.systemz.fields import FIELD_SHIFTS
from mirls_backend.targets.systemz.kinds import kinds_of
from mirls_backend.targets.systemz.pseudos import real_opcode

_ELF_REGISTER_SAVE_AREA = 160
_XPLINK_SAVE_AREA_AND_BIAS = 128 + 2048
_ELEMENT_BITS = {"B": 8, "H": 16, "F": 32, "G": 64}
_ROUNDINGS = {
    0: "the current rounding mode",
    1: "round to nearest, ties away from zero",
    3: "round to prepare for a shorter precision",
    4: "round to nearest, ties to even",
    5: "round toward zero",
    6: "round up",
    7: "round down",
}
BY_KIND = {
    "rounding mode": _ROUNDINGS,
    "alignment hint": {0: "no known alignment", 3: "8-byte aligned", 4: "16-byte aligned"},
    "element size": dict(enumerate(("bytes", "halfwords", "words", "doublewords", "quadwords"))),
    "format": {2: "32-bit numbers", 3: "64-bit numbers", 4: "128-bit numbers"},
    "exceptions": {0: "every exception is recognized", 4: "the inexact exception is suppressed"},
}
_DATA_CLASSES = ("zero", "normal", "subnormal", "infinity", "quiet NaN", "signaling NaN")


def meaning(function: Function, instruction: Instruction, index: int) -> str:
    opcode, value = instruction.opcode, instruction.immediate(index)
    if value is None or instruction in function.broken.instructions or index >= len(opcode.operands):
        return ""
    target = function.target
    name = (real_opcode(target.tables, opcode) or opcode).name
    role = kinds_of(opcode)[index]
    if role == "CC mask":
        return _mask(function, instruction, value)
    if role == "displacement" and addresses_of(opcode):
        return _displacement(function, instruction, index, value)
    if role in ("start bit", "end bit") and name[-1] in _ELEMENT_BITS and name.startswith("VGM"):
        return _generated_mask(instruction, _ELEMENT_BITS[name[-1]])
    if role in ("start bit", "end bit", "rotation") and name.startswith("R"):
        return _rotation_field(instruction, name, index, value)
    return _by_role(role, value) or _constant(name, value, is_mux="Mux" in opcode.name)


def _by_role(role: str, value: int) -> str:
    return {
        "CC valid": _valid(value),
        "length": _bytes(value),
        "length minus 1": _bytes(value + 1),
        "element index": f"element {value}, counting from the most significant",
        "call frame size": f"{_bytes(value)} of outgoing arguments",
        "classes": _data_classes(value),
    }.get(role) or BY_KIND.get(role, {}).get(value, "")


def _bytes(count: int) -> str:
    return "1 byte" if count == 1 else f"{count} bytes"


def _mask(function: Function, instruction: Instruction, mask: int) -> str:
    if not 0 <= mask <= 15:
        return ""
    if is_fused_compare(instruction.opcode):
        return mask_words(mask, COMPARISON)
    producer = producer_of(function, instruction)
    outcomes = outcomes_of(producer.opcode) if producer else None
    # This test puts a saved CC back, and says nothing of what that meant.
    if producer and restores_cc(producer):
        outcomes = None
    condition = condition_of(instruction.opcode)
    valid = instruction.immediate(condition.valid) if condition and condition.valid is not None else None
    return "always" if outcomes is None and mask and mask == valid else mask_words(mask, outcomes)


def _valid(valid: int) -> str:
    if not 0 < valid <= 15:
        return ""
    return "CC may have any value" if valid == 15 else f"only {mask_words(valid, None)} can occur"


def _displacement(function: Function, instruction: Instruction, index: int, value: int) -> str:
    opcode = instruction.opcode
    address = next(address for address in addresses_of(opcode) if address.displacement == index)
    base = instruction.operands[address.base]
    if opcode.name == "ADJDYNALLOC":
        fixed = _XPLINK_SAVE_AREA_AND_BIAS if function.target.tables.os == "zos" else _ELF_REGISTER_SAVE_AREA
        calls = function.frame.info.get("maxCallFrameSize")
        if not isinstance(calls, int) or calls == 0xFFFFFFFF:
            return f"becomes {value} + {fixed} + `maxCallFrameSize`, which is not known yet"
        return f"becomes {value + calls + fixed}: {value} + {fixed} + {calls} for outgoing arguments"
    for use in Accesses.of(function.target).slot_accesses(function.frame.objects, instruction):
        if use.access.offset_operand == index:
            return str(use)
    if isinstance(base, FrameIndex):
        return f"byte {value} of `{base.slot}`"
    if base.text != "$noreg":
        return ""
    if re.fullmatch(r"TC[EDX]B", opcode.name):
        return _data_classes(value)
    if address.is_number and re.match(r"VL(GV|VG)", opcode.name):
        return f"element {value}, counting from the most significant"
    if address.is_number and re.fullmatch(r"S[LR]D?[LA][KG]?|RLLG?", opcode.name):
        return f"by {value % 64} bit{'s' * (value % 64 != 1)}"
    return ""


def _data_classes(mask: int) -> str:
    signs = {2: "positive ", 1: "negative ", 3: ""}
    pairs = ((mask >> 10 - 2 * place & 3, name) for place, name in enumerate(_DATA_CLASSES))
    return ", ".join(signs[pair] + name for pair, name in pairs if pair) or "no class"


def _run_of_ones(start: int, end: int, bits: int) -> int:
    """Bit 0 is the most significant, and a run wraps around."""
    from_start, to_end = (1 << bits - start) - 1, (1 << bits) - (1 << bits - 1 - end)
    return from_start & to_end if start <= end else from_start | to_end


def _rotation_field(instruction: Instruction, name: str, index: int, value: int) -> str:
    start, end = instruction.immediate(3), instruction.immediate(4)
    if index == 5:
        return f"rotates the source left by {value % 64}"
    if start is None or end is None:
        return ""
    bits = 32 if name.startswith(("RISBL", "RISBH")) else 64
    words = f"bit {value % bits} from the left; selects `{_run_of_ones(start % bits, end % bits, bits):#x}`"
    if name.startswith("RISB") and index == 4:
        return f"{words}, and {'clears' if value & 128 or 'Z' in name else 'keeps'} the other bits"
    is_test = not name.startswith("RISB") and index == 3 and value & 128
    return f"{words}, and only sets CC" if is_test else words


def _generated_mask(instruction: Instruction, bits: int) -> str:
    start, end = instruction.immediate(1), instruction.immediate(2)
    if start is None or end is None:
        return ""
    return f"each element is `{_run_of_ones(start % bits, end % bits, bits):#x}`"


def _constant(name: str, value: int, *, is_mux: bool) -> str:
    if match := re.fullmatch(r"LLI([LH][LHF])", name):
        loaded = (value & (0xFFFFFFFF if name[-1] == "F" else 0xFFFF)) << FIELD_SHIFTS[match[1]]
        return f"loads {loaded} (`{loaded:#x}`)"
    if name in ("LHI", "LGHI", "LGFI"):
        width = 32 if name == "LGFI" else 16
        loaded = (value + (1 << width - 1)) % (1 << width) - (1 << width - 1)
        return f"loads {loaded} (`{loaded % (1 << (32 if name == 'LHI' else 64)):#x}`)"
    if match := re.fullmatch(r"([INOX]I|TM)([LH][LHF])", name):
        word = "the register" if is_mux else "the high word" if match[2][0] == "H" else "the low word"
        return _field(match[1], match[2], value, word)
    if name == "VGBM":
        return "loads `0x" + "".join("ff" if value >> bit & 1 else "00" for bit in range(15, -1, -1)) + "`"
    if name in ("TM", "TMY"):
        return f"tests the bits `{value & 0xFF:#010b}`"
    if re.fullmatch(r"(ICM|STCM|CLM)[HY]?", name):
        chosen = [str(byte) for byte in range(4) if value & 8 >> byte]
        return (
            f"byte{'s' * (len(chosen) > 1)} {', '.join(chosen)} of the word, from the left" if chosen else ""
        )
    return ""


def _field(operation: str, part: str, value: int, word: str) -> str:
    ones, shift = 0xFFFFFFFF if part[1] == "F" else 0xFFFF, FIELD_SHIFTS[part] % 32
    bits = (value & ones) << shift
    if operation == "NI":
        return f"keeps the bits `{bits | 0xFFFFFFFF ^ ones << shift:#010x}` of {word}"
    if operation == "II":
        return f"puts `{bits:#010x}` in {word}" + ("" if part[1] == "F" else ", and keeps its other half")
    verb = {"OI": "sets", "XI": "flips", "TM": "tests"}[operation]
    return f"{verb} the bits `{bits:#010x}` of {word}"
