"""No action raises, whatever stands in the operands of the opcodes that it looks for."""

import re
from random import Random

import pytest

from mirls_backend.rewrites import Offer, Offers
from mirls_backend.rewrites.text import edits_of
from tests.support import analyze, function_of

_NUMBERS = (-(2**63), -257, -1, 0, 0, 0, 0, 1, 1, 2, 3, 7, 31, 32, 61, 63, 64, 255, 4096, 2**40)
_ODD = ("$noreg", "%stack.0", "&symbol", "%bb.1", "5", "undef {}", "killed {}")
_TARGETS = {
    "-mtriple=aarch64": (
        r"(LD|ST)(U?R|P)[WXQ](ui|i|ro.)|LDPSWi|PRFU?M.*|(ADD|SUB|AND|ORR)S?[WX]r.*|[SU]BFM.*|EXTR.rri|[CT]BZ.|Bcc",
        {
            "32": ("$w0", "$w1", "$wzr", "%0", "%1.sub_32"),
            "64": ("$x0", "$x1", "$xzr", "$sp", "%1"),
            "": ("$q0",),
        },
        "%0:gpr32 = IMPLICIT_DEF\n%1:gpr64 = IMPLICIT_DEF",
    ),
    "-mtriple=riscv64 -mattr=+c,+zcb": (
        r"C_.*|ADDI?W?|ANDI?|LUI|S[LR]LI|[LS][BHWD]|PREFETCH_R|BEQ|PseudoBR",
        {"": ("$x0", "$x2", "$x10", "$x10", "$x11", "$x16")},
        "",
    ),
}


def _line(random, opcode, registers):
    operands = []
    for index, operand in enumerate(opcode.operands):
        name = operand.register_class.name if operand.register_class else ""
        register = random.choice(next(each for width, each in registers.items() if width in name))
        usual = register if name else "%bb.1" if operand.kind == "pcrel" else str(random.choice(_NUMBERS))
        is_odd = index >= opcode.num_defs and random.random() < 0.08
        operands.append(random.choice(_ODD).format(register) if is_odd else usual)
    operands += [f"implicit-def ${each.name}" for each in opcode.implicit_defs]
    operands += [f"implicit ${each.name}" for each in opcode.implicit_uses]
    results = ", ".join(operands[: opcode.num_defs])
    return f"{results}{' = ' * bool(results)}{opcode.name} {', '.join(operands[opcode.num_defs :])}"


@pytest.mark.parametrize("llvm", [19, 22, 23])
@pytest.mark.parametrize("flags", _TARGETS)
def test_actions_bear_any_operands(flags, llvm):
    pattern, registers, start = _TARGETS[flags]
    tables, random = function_of("KILL", flags, llvm).target.tables, Random(llvm)
    opcodes = [tables.opcode(name) for name in tables.opcode_names if re.fullmatch(pattern, name)] * 3
    random.shuffle(opcodes)
    lines = "\n".join([start, *(_line(random, opcode, registers) for opcode in opcodes)]).replace(
        "\n", "\n    "
    )
    header = "tracksRegLiveness: false\nstack:\n  - { id: 0, size: 8 }"
    (_, source), *_ = analyze(f"{header}\nbody: |\n  bb.0:\n    {lines}\n  bb.1:", flags, llvm).functions
    offers = Offers(source.function, [])
    outcomes = [outcome for each in source.function.instructions() for _, outcome in offers.at(each)]
    edits = [edits_of(source, outcome.rewrite) for outcome in outcomes if isinstance(outcome, Offer)]
    assert len(edits) > 10 and all(edits)
