"""What the tests of ARM's and AArch64's hovers share."""

import re
import subprocess

from mirls_backend.facets.descriptions import Descriptions, Usage
from mirls_backend.facets.immediates import Immediates
from tests.support import function_of, require, source

_NOT_OPERANDS = {
    "memcpy",
    "memmove",
    "memset",
    "setjmp",
    "longjmp",
    "mcount",
    "nop",
    "yield",
    "bti",
    "ADRP",
    "ZT0",
}


def target_of(flags, llvm=22):
    return function_of("bb.0:", flags, llvm).target


def described(name, flags):
    """Its summary, and the names of its operands."""
    descriptions = Descriptions.of(target_of(flags))
    opcode = descriptions.tables.opcode(name)
    return descriptions.summary(opcode), ", ".join(each.name for each in descriptions.operands(opcode))


def undescribed(target, names):
    """The opcodes that have no summary. Those that have one must name and explain all that it mentions."""
    descriptions, lacking = Descriptions.of(target), []
    for opcode in map(target.tables.opcode, names):
        summary, operands = descriptions.summary(opcode), descriptions.operands(opcode)
        descriptions.form(opcode), descriptions.expansion(opcode), descriptions.mnemonics(opcode)
        assert len(operands) == len(opcode.operands)
        if not summary:
            lacking += [] if opcode.is_target_independent else [opcode.name]
        elif descriptions.usage(opcode) is not Usage.ASSEMBLED:
            mentioned = set(re.findall(r"`([A-Za-z][\w ]*)`", summary)) - _NOT_OPERANDS
            assert mentioned <= {each.name for each in operands}, (opcode, summary)
            assert all(each.name and each.purpose for each in operands), (opcode, operands)
            assert not re.search(r"[<>{}|]|  ", summary), (opcode, summary)
    return lacking


def choices_as_llc_prints(line, flags, most=40):
    """Pairs of a label and llc's assembly, for the choices at the `{}` in the line."""
    instruction = next(function_of(line.format(987654), flags).instructions())
    values = [*map(instruction.immediate, range(len(instruction.operands)))]
    index = values.index(987654)
    choices = [*Immediates.of(target_of(flags)).choices(instruction.opcode, index, values[:index])]
    choices = choices[:: len(choices) // most + 1]
    body = "".join(f"    {line.format(each.value)}\n" for each in choices)
    command = [require("llc-22"), "-x=mir", *flags.split(), "-start-after=livedebugvalues", "-O0", "-o", "-"]
    text = source(f"name: f\nbody: |\n  bb.0:\n{body}", flags)
    printed = subprocess.run(
        command, input=text, capture_output=True, text=True, check=True, timeout=60
    ).stdout
    lines = [
        " ".join(each.split()) for each in re.findall(r"^\t([a-z].*?)(?://.*|@.*)?$", printed, re.MULTILINE)
    ]
    assert choices
    return [(choice.label, assembly) for choice, assembly in zip(choices, lines, strict=True)]
