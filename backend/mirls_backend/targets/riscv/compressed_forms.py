"""The 16-bit instructions of Zca, Zcb, Zcd and Zcf, each with the 32-bit ones that it stands for."""

from collections.abc import Container, Iterator
from functools import cache

from mirls_grammar.named_tuple import NamedTuple


class Numbers(NamedTuple):
    """What the immediate of a compressed instruction may be."""

    values: Container[int]
    words: str


class Form(NamedTuple):
    short: str
    long: str
    operands: tuple[int | str, ...]
    """Those of the long opcode: each is the position of the short one's, or a text that the short implies."""
    numbers: Numbers | None = None
    """Of the short one's last operand."""


def _between(least: int, most: int, step: int = 1) -> Numbers:
    kind = f"multiples of {step}" if step > 1 else "numbers"
    return Numbers(range(least, most + 1, step), f"{kind} from {least} to {most}")


def _but_zero(least: int, most: int, step: int = 1) -> Numbers:
    words = _between(least, most, step).words
    return Numbers(frozenset(range(least, most + 1, step)) - {0}, f"{words} except 0")


_SMALL = _between(-32, 31)
_UPPER = Numbers(frozenset((*range(1, 32), *range(0xFFFE0, 0x100000))), "1 to 31 or 1048544 to 1048575")
_SAME = 0, 1, 2


def _forms() -> Iterator[Form]:
    """Of the forms with one short opcode, the first is its expansion."""
    yield Form("C_NOP", "ADDI", ("$x0", "$x0", "0"))
    yield Form("C_LI", "ADDI", (0, "$x0", 1), _SMALL)
    yield Form("C_LI", "ADDIW", (0, "$x0", 1), _SMALL)
    yield Form("C_MV", "ADDI", (0, 1, "0"))
    yield Form("C_MV", "ADD", (0, "$x0", 1))
    yield Form("C_MV", "ADD", (0, 1, "$x0"))
    yield Form("C_ADDI", "ADDI", _SAME, _but_zero(-32, 31))
    yield Form("C_ADDI16SP", "ADDI", _SAME, _but_zero(-512, 496, 16))
    yield Form("C_ADDI4SPN", "ADDI", _SAME, _between(4, 1020, 4))
    yield Form("C_ADDIW", "ADDIW", _SAME, _SMALL)
    yield Form("C_LUI", "LUI", (0, 1), _UPPER)
    yield Form("C_ZEXT_B", "ANDI", (0, 1, "255"))
    yield Form("C_ANDI", "ANDI", _SAME, _SMALL)
    yield Form("C_NOT", "XORI", (0, 1, "-1"))
    yield Form("C_ZEXT_W", "ADD_UW", (0, 1, "$x0"))
    yield from (Form("C_ZEXT_H", f"ZEXT_H_RV{bits}", (0, 1)) for bits in (64, 32))
    yield from (Form(f"C_{name}", name, (0, 1)) for name in ("SEXT_B", "SEXT_H"))
    yield from (Form(f"C_{name}", name, ()) for name in ("EBREAK", "UNIMP"))
    yield from (Form(f"C_{name}", name, _SAME, _between(1, 63)) for name in ("SLLI", "SRLI", "SRAI"))
    yield from (Form(f"C_{name}", name, _SAME) for name in ("SUB", "SUBW"))
    for name in ("ADD", "ADDW", "AND", "OR", "XOR", "MUL"):
        yield Form(f"C_{name}", name, _SAME)
        yield Form(f"C_{name}", name, (0, 2, 1))
    for size, names in ((1, "LBU SB"), (2, "LH LHU SH LH_INX SH_INX")):
        yield from (Form(f"C_{name}", name, _SAME, _between(0, 4 - size, size)) for name in names.split())
    for size, names in ((4, "LW SW FLW FSW LW_INX SW_INX"), (8, "LD SD FLD FSD")):
        for name in names.split():
            stem, line, variant = name.partition("_")
            yield Form(f"C_{name}", name, _SAME, _between(0, 31 * size, size))
            yield Form(f"C_{stem}SP{line}{variant}", name, _SAME, _between(0, 63 * size, size))
    yield Form("C_J", "PseudoBR", (0,))
    yield Form("C_BEQZ", "BEQ", (0, "$x0", 1))
    yield Form("C_BNEZ", "BNE", (0, "$x0", 1))


@cache
def forms_by_name() -> dict[str, list[Form]]:
    """Each is under both of its opcodes."""
    forms: dict[str, list[Form]] = {}
    for form in _forms():
        forms.setdefault(form.short, []).append(form)
        forms.setdefault(form.long, []).append(form)
    return forms
