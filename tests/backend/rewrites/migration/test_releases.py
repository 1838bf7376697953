"""Where the shipped releases disagree, mirls sides with each one's llc."""

import pytest

from mirls_backend.tables import SHIPPED_VERSIONS
from tests.support import analyze, can_ask_llc, llc_complaint

AARCH64, RISCV = "-mtriple=aarch64", "-mtriple=riscv64 -mattr=+v"
VECTORS = "%0:_(<8 x s32>) = G_IMPLICIT_DEF\n%1:_(<2 x s32>) = G_IMPLICIT_DEF\n"
WORD = "%0:_(s32) = G_IMPLICIT_DEF\n"


@pytest.mark.parametrize("llvm", SHIPPED_VERSIONS)
@pytest.mark.parametrize(
    ("snippet", "flags", "accepted_by"),
    [
        (VECTORS + "%2:_(<8 x s32>) = G_INSERT_SUBVECTOR %0, %1, 4", AARCH64, (20, 21, 22, 23)),
        (VECTORS + "%2:_(<8 x s32>) = G_INSERT_SUBVECTOR %0, %1, 1", AARCH64, (19,)),
        (VECTORS + "%2:_(<2 x s32>) = G_LROUND %1", AARCH64, (20, 21, 22, 23)),
        (WORD + "%1:_(s1) = G_SCMP %0, %0", AARCH64, (19,)),
        (WORD + "%1:_(s1) = samesign G_ICMP intpred(eq), %0, %0", AARCH64, (20, 21, 22, 23)),
        ("$x0 = LDRXui undef $x1, 0 :: (load (s64) from `ptr poison`)", AARCH64, (20, 21, 22, 23)),
        ("%0:_(s16) = COPY undef $xmm0", "-mtriple=x86_64", (22, 23)),
        ("%0:_(s8) = COPY undef $xmm0", "-mtriple=x86_64", ()),
        ("CFI_INSTRUCTION negate_ra_sign_state_with_pc", AARCH64, (20, 21, 22, 23)),
        ("machineFunctionInfo: { stackSizeSVE: 0 }\nbody: |\n  bb.0:\n", AARCH64, (21,)),
        ("$x1 = ADDI $x0, $x0", RISCV, (19,)),
        ("$v8 = PseudoVADD_VV_M1 undef $v8, undef $v9, undef $v10, 1, 9, 0", RISCV, ()),
    ],
)
def test_a_verdict(snippet, flags, accepted_by, llvm):
    analysis = analyze(snippet, flags, llvm)
    assert all(d.rule.severity != "error" for d in analysis.diagnostics) == (llvm in accepted_by)
    if can_ask_llc(llvm):
        assert (llc_complaint(analysis.text, flags, llvm) is None) == (llvm in accepted_by)
