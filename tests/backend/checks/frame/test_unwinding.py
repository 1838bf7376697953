"""Unwind directives against what the code does."""

import pytest

from mirls_backend.engine import Engine
from tests.snippets import complete

AARCH64 = "-mtriple=aarch64-linux-gnu -mattr=+sve"
PUSH, POP = "early-clobber $sp = STPXpre $x19, $lr, $sp, -2", "early-clobber $sp, $x19, $lr = LDPXpost $sp, 2"
CALL = "$x19 = MOVZXi 0, 0; BL &g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp"
SAVED = "CFI offset $w30, -8; CFI offset $w19, -16"
PROLOGUE = f"{PUSH}; CFI def_cfa_offset 16; {SAVED}"
EPILOGUE = f"{POP}; frame-destroy CFI def_cfa_offset 0; RET_ReallyLR"


def messages(lines, flags=AARCH64, after="prologepilog"):
    rows = (each.strip().replace("CFI ", "CFI_INSTRUCTION ") for each in f"bb.0:; {lines}".split(";"))
    body = "".join(f"{'  ' if row.startswith('bb.') else '    '}{row}\n" for row in rows)
    snippet = f"tracksRegLiveness: false\nframeInfo:\n  isCalleeSavedInfoValid: true\nbody: |\n{body}"
    found = Engine().analyze(f"# RUN: llc {flags} -start-after={after} %s\n{complete(snippet)}").diagnostics
    return [f"{each.rule}: {each.message}" for each in found if each.rule.severity != "hint"]


@pytest.mark.parametrize(
    "lines",
    [
        f"{PROLOGUE}; {CALL}; {EPILOGUE}",
        f"{PROLOGUE}; {CALL}; {POP}; RET_ReallyLR",
        f"{PUSH}; $sp = SUBXri $sp, 32, 0; CFI def_cfa_offset 48; {SAVED}; {CALL}",
        f"{PUSH}; $sp = SUBXri $sp, 32, 0; CFI def_cfa_offset 16; NOP; CFI adjust_cfa_offset 32; {SAVED}; {CALL}",
        f"CFI def_cfa_offset 16; {SAVED}; {PUSH}; {CALL}",
        f"{PUSH}; CFI def_cfa_offset 16; CFI rel_offset $w30, 8; CFI rel_offset $w19, 0; {CALL}",
        f"{PROLOGUE}; $fp = ADDXri $sp, 0, 0; CFI def_cfa_register $w29; $sp = SUBXri $sp, 32, 0; {CALL}",
        f"{PUSH}; CFI def_cfa_offset 99; CFI window_save; {CALL}",
    ],
    ids=["exact", "only at calls", "once", "late", "early", "relative", "frame pointer", "not understood"],
)
def test_a_table_may_lag_and_lead(lines):
    assert messages(lines.replace("NOP", "HINT 0")) == []


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            f"{PUSH}; CFI def_cfa_offset 32; {SAVED}; {CALL}; {CALL}",
            "wrong-cfa: this says that the CFA is `$sp + 32`, but it is `$sp + 16`",
        ),
        (
            f"{PROLOGUE}; $sp = SUBXri $sp, 32, 0; {CALL}",
            "wrong-cfa: at this call, the unwind directives say that the CFA is `$sp + 16`, but it is `$sp + 48`",
        ),
        (
            f"{PROLOGUE}; CFI def_cfa_register $w29; {CALL}",
            "wrong-cfa: this says that the CFA is `$fp + 16`, but `$fp` does not point into the stack",
        ),
        (
            f"{PROLOGUE}; CBZX $x0, %bb.2; bb.1:; {EPILOGUE}; bb.2:; {POP}; RET_ReallyLR",
            "wrong-cfa: at this return, the unwind directives say that the CFA is `$sp + 16`, but it is `$sp`",
        ),
        (
            f"{PUSH}; CFI def_cfa_offset 16; CFI offset $w30, -16; CFI offset $w19, -8; {CALL}",
            "wrong-unwind-place: this says that the return address is at `CFA - 16`, but line 9 saves it at `CFA - 8`",
        ),
        (
            f"{PROLOGUE}; CFI offset $w20, -24; {CALL}",
            "wrong-unwind-place: this says that `$x20` is at `CFA - 24`, but nothing saves it",
        ),
        (
            f"{PROLOGUE}; CFI restore $w19; {CALL}",
            "wrong-unwind-place: at this call, no unwind directive says where `$x19` has been saved",
        ),
        (
            f"{PROLOGUE}; CFI register $w19, $w9; {CALL}",
            "wrong-unwind-place: at this call, the unwind directives say that `$x19` is in `$x9`, but it is not",
        ),
    ],
)
def test_a_wrong_directive_is_one_finding(lines, message):
    (found,) = messages(lines)
    assert found.startswith(message)


@pytest.mark.parametrize(("vectors", "count"), [(2, 0), (3, 1)])
def test_an_expression_may_count_vectors(vectors, count):
    sp_plus_16_plus_16_vg = (
        "0x0f, 0x0c, 0x8f, 0x00, 0x11, 0x10, 0x22, 0x11, 0x10, 0x92, 0x2e, 0x00, 0x1e, 0x22"
    )
    lines = f"{PROLOGUE}; $sp = ADDVL_XXI $sp, -{vectors}, implicit $vg; CFI escape {sp_plus_16_plus_16_vg}; {CALL}"
    assert len(messages(lines)) == count


def test_directives_hold_along_edges_until_a_pass_mends_them():
    lines = f"{PROLOGUE}; {{}}CBZX $x0, %bb.2; bb.1:; {EPILOGUE}; bb.2:; {{}}{CALL}"
    assert messages(lines.format("", "")) == []
    (found,) = messages(lines.format("", ""), after="cfi-fixup")
    assert "say that the CFA is `$sp`, but it is `$sp + 16`" in found
    assert messages(lines.format("CFI remember_state; ", "CFI restore_state; "), after="cfi-fixup") == []
