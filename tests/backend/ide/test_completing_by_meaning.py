import pytest

from mirls_backend.ide.completion import completions
from tests.backend.ide.support import at

AARCH64 = "-mtriple=aarch64"
RISCV = "-mtriple=riscv64 -mattr=+v"
GFX900 = "-mtriple=amdgcn -mcpu=gfx900"


@pytest.mark.parametrize(
    ("flags", "typed", "label", "result"),
    [
        (AARCH64, "Bcc ‸", "eq", "Bcc 0"),
        (
            AARCH64,
            "$w0 = CSELWr $w1, $w2, lt‸, implicit $nzcv",
            "lt",
            "$w0 = CSELWr $w1, $w2, 11, implicit $nzcv",
        ),
        (AARCH64, "$w0 = ORRWrs $w1, $w2, lsr #4‸", "lsr #4", "$w0 = ORRWrs $w1, $w2, 68"),
        (AARCH64, "$w0 = ORRWrs $w1, $w2, lsr4‸", "lsr #4", "$w0 = ORRWrs $w1, $w2, 68"),
        (AARCH64, "$x0 = ORRXri $x1, 0xff‸", "#0xff", "$x0 = ORRXri $x1, 4103"),
        (AARCH64, "$x0 = MRS tpidr_el0‸", "TPIDR_EL0", "$x0 = MRS 56962"),
        (
            RISCV,
            "$x10 = PseudoVSETVLI $x11, e32, m2, ta, ma‸",
            "e32, m2, ta, ma",
            "$x10 = PseudoVSETVLI $x11, 209",
        ),
        (GFX900, "S_WAITCNT vmcnt(0)‸", "vmcnt(0)", "S_WAITCNT 3952"),
    ],
)
def test_a_meaning_inserts_its_number(flags, typed, label, result):
    analysis, offset = at(typed, flags)
    spot, items, _ = completions(analysis, offset)
    assert items[0].label == label
    text = analysis.text[: spot.span.start] + items[0].pieces[0] + analysis.text[spot.span.end :]
    assert f"    {result}\n" in text


@pytest.mark.parametrize("typed", ["Bcc 1‸", "Bcc 1, %bb.0 ; e‸", "Bcc‸", "$w0 = CSELWr $w1, e‸"])
def test_no_meaning_elsewhere(typed):
    assert "eq" not in [item.label for item in completions(*at(typed, AARCH64)).items]


@pytest.mark.parametrize(
    ("flags", "typed", "early", "late"),
    [
        (GFX900, "V_ADD‸", "V_ADD_U32_e32", "V_ADD_F64_vi"),
        (AARCH64, "cmp‸", "SUBSWri", "CMP_SWAP_8"),
        (RISCV, "vadd.vv‸", "PseudoVADD_VV_M1", "VADD_VV"),
        (RISCV, "li‸", "ADDI", "SLLI"),
        ("-mtriple=x86_64", "$eax = movl‸", "MOV32rr", "MOVLPDmr"),
    ],
)
def test_what_compilers_write_comes_first(flags, typed, early, late):
    items = completions(*at(typed, flags)).items
    labels = [*(item.label for item in items), late]
    assert labels.index(early) < labels.index(late)


def test_an_opcode_comes_with_its_form():
    first = completions(*at("$w0 = add‸", AARCH64)).items[0]
    assert (first.label, first.note) == ("ADDWri", "32-bit, immediate")
