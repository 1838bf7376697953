"""Registers and lists of them."""

import re

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.model import FrameIndex, RegisterOperand
from mirls_backend.tables import Register
from mirls_backend.targets.aarch64.assembly.line import Line

_NUMBERED = {"fp": "x29", "lr": "x30"}
_TILE = r"za([bhsdq])(\d+)"


def plain_name(register: Register) -> str:
    if tile := re.fullmatch(_TILE, register.name):
        return f"za{tile[2]}.{tile[1]}"
    name = _NUMBERED.get(register.name, register.name)
    return name if re.fullmatch(r"([wxbhsdqzp]|pn|zt)\d+|[wx]zr|w?sp|za", name) else ""


def spelt(line: Line, index: int, example: str = "") -> str:
    """In the manner of `example`, which is another register as printed there; by default, as itself."""
    operand, allowed = line.operands[index], line.opcode.operands[index].register_class
    if isinstance(operand, FrameIndex) and allowed and allowed.name.startswith("gpr64"):
        return operand.text
    if not isinstance(operand, RegisterOperand):
        raise Unprintable
    if operand.virtual:
        return operand.virtual + (f".{operand.subregister.name}" if operand.subregister else "")
    if not (operand.physical and allowed and allowed.contains(operand.physical)):
        raise Unprintable
    names = [_like(_NUMBERED.get(part, part), example) for part in operand.physical.name.split("_")]
    if names[0].startswith("pn") and not example.startswith("pn") and not line.name.endswith("_PXI"):
        raise Unprintable  # The aliases take only a mask.
    if " " not in example:
        return names[0]
    # The last register's arrangement is in the template.
    arrangement = "".join(re.findall(r"\.\w+", example)[:1])
    if len(names) > 2 and names[0][0] == "z" and int(names[-1][1:]) - int(names[0][1:]) == len(names) - 1:
        return f"{names[0]}{arrangement} - {names[-1]}"
    return f"{arrangement}, ".join(names)


def _like(name: str, example: str) -> str:
    if tile := re.fullmatch(_TILE, name):
        return f"za{tile[2]}{example[-1].strip('0123456789')}"
    return example[0] + name[1:] if example.startswith(tuple("vwbhsdq")) else name
