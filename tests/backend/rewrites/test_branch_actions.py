import pytest

from mirls_backend.rewrites import Offer, Offers, Refusal
from mirls_backend.rewrites.text import edits_of
from mirls_backend.source.text_edits import apply_edits
from tests.support import SYSTEMZ, analyze, can_ask_llc, llc_complaint

X86, AARCH64, RISCV = "-mtriple=x86_64", "-mtriple=aarch64", "-mtriple=riscv64"
CC, FLAGS = "implicit $cc", "implicit $eflags"
COMPARE = "CGHI $r2d, 0, implicit-def $cc"


def outcome(name, lines, flags, label="bb.1:"):
    """Of the action at the line marked `*`: the block's new lines, or the reason for refusing."""
    body = "".join(f"    {line.strip('*')}\n" for line in lines)
    source = (
        analyze(f"tracksRegLiveness: false\nbody: |\n  bb.0:\n{body}  {label}\n  bb.2:\n  bb.3:", flags)
        .functions[0]
        .source
    )
    function = source.function
    instruction = function.blocks[0].instructions[[line[0] for line in lines].index("*")]
    [found] = [found for _, found in Offers(function, ()).at(instruction, name)]
    if isinstance(found, Refusal):
        return source.with_offsets(found.reason)
    assert isinstance(found, Offer)
    text = apply_edits(source.text, edits_of(source, found.rewrite))
    if can_ask_llc():
        assert llc_complaint(text, flags) is None
    return [line.strip() for line in text.partition("bb.0:\n")[2].partition("  bb.1")[0].splitlines()]


@pytest.mark.parametrize(
    ("flags", "before", "after"),
    [
        (SYSTEMZ, [COMPARE, f"*BRC 14, 8, %bb.1, {CC}", "J %bb.2"], [COMPARE, f"BRC 14, 6, %bb.2, {CC}"]),
        (SYSTEMZ, [f"*BRCL 15, 4, %bb.2, {CC}"], [f"BRCL 15, 11, %bb.1, {CC}", "JG %bb.2"]),
        (SYSTEMZ, [f"*BRCL 15, 4, %bb.2, {CC}", "J %bb.3"], [f"BRCL 15, 11, %bb.3, {CC}", "JG %bb.2"]),
        (SYSTEMZ, [f"*BRCL 15, 4, %bb.1, {CC}", "JG %bb.3"], [f"BRCL 15, 11, %bb.3, {CC}"]),
        (SYSTEMZ, [f"*BRC 15, 4, %bb.2, {CC} ; a"], [f"BRC 15, 11, %bb.1, {CC} ; a", "J %bb.2"]),
        (
            SYSTEMZ,
            ["*CLIJ $r2l, 1, 2, %bb.2, implicit-def $cc", "J %bb.3"],
            ["CLIJ $r2l, 1, 12, %bb.3, implicit-def $cc", "J %bb.2"],
        ),
        (X86, [f"*JCC_1 %bb.1, 12, {FLAGS}", "JMP_1 %bb.2"], [f"JCC_1 %bb.2, 13, {FLAGS}"]),
        (
            X86,
            [f"*JCC_1 %bb.2, 5, {FLAGS}", f"JCC_1 %bb.2, 10, {FLAGS}"],
            [f"JCC_1 %bb.2, 5, {FLAGS}", f"JCC_1 %bb.1, 11, {FLAGS}", "JMP_1 %bb.2"],
        ),
        (
            X86,
            [f"JCC_1 %bb.2, 5, {FLAGS}", f"*JCC_1 %bb.1, 11, {FLAGS}", "JMP_1 %bb.2"],
            [f"JCC_1 %bb.2, 5, {FLAGS}", f"JCC_1 %bb.2, 10, {FLAGS}"],
        ),
        (AARCH64, ["*Bcc 4, %bb.1, implicit $nzcv", "B %bb.2"], ["Bcc 5, %bb.2, implicit $nzcv"]),
        (AARCH64, ["*TBNZW $w0, 3, %bb.2"], ["TBZW $w0, 3, %bb.1", "B %bb.2"]),
        (AARCH64, ["*CBZX $x0, %bb.1", "B %bb.2"], ["CBNZX $x0, %bb.2"]),
        (RISCV, ["*BLTU $x10, $x11, %bb.2"], ["BGEU $x10, $x11, %bb.1", "PseudoBR %bb.2"]),
    ],
)
def test_reverse_branch(flags, before, after):
    assert outcome("reverse-branch", before, flags) == after


@pytest.mark.parametrize(
    ("flags", "lines", "reason"),
    [
        (SYSTEMZ, [f"*BRC 14, 8, %bb.1, {CC}", f"BRC 14, 4, %bb.2, {CC}"], "one condition"),
        (SYSTEMZ, [f"*BRC 14, 9, %bb.2, {CC}"], "not within the valid mask"),
        (SYSTEMZ, [f"*BRC 14, 8, %bb.2, {CC}"], "CC 3 may arrive here"),
        (SYSTEMZ, [f"*BRC 15, 0, %bb.2, {CC}"], "never taken"),
        (
            SYSTEMZ,
            ["CDBR $f0d, $f2d, implicit-def $cc, implicit $fpc", f"*BRC 14, 4, %bb.2, {CC}"],
            "valid mask 14 leaves out",
        ),
        (SYSTEMZ, ["*$r2d = BRCTG $r2d, %bb.2, implicit-def $cc"], "no form with the opposite"),
        (SYSTEMZ, [f"*BRC 14, 8, %bb.2, {CC}", "JG %bb.3"], "only `J` may follow"),
        (X86, [f"*JCC_1 %bb.1, 4, {FLAGS}"], "both ways"),
        (AARCH64, ["*Bcc 14, %bb.2, implicit $nzcv"], "no opposite"),
    ],
)
def test_reverse_branch_is_refused(flags, lines, reason):
    assert reason in outcome("reverse-branch", lines, flags)


@pytest.mark.parametrize(
    ("flags", "jump"), [(SYSTEMZ, "J"), (X86, "JMP_1"), (AARCH64, "B"), (RISCV, "PseudoBR")]
)
def test_remove_jump(flags, jump):
    assert outcome("remove-jump", [f"*{jump} %bb.1 ; why"], flags) == ["; why"]
    assert "not the next block" in outcome("remove-jump", [f"*{jump} %bb.2"], flags)


@pytest.mark.parametrize(
    ("lines", "label", "reason"),
    [
        (["*J %bb.1"], "bb.1 (bbsections Cold):", "another section"),
        (["*J %bb.1"], "bb.1 (landing-pad):", "unwinding"),
        (["*J %bb.1, post-instr-symbol <mcsymbol end>"], "bb.1:", "would be lost"),
        (["Return", "*J %bb.1"], "bb.1:", "cannot fall past `Return`"),
    ],
)
def test_remove_jump_is_refused(lines, label, reason):
    assert reason in outcome("remove-jump", lines, SYSTEMZ, label)


@pytest.mark.parametrize(
    ("flags", "branch", "jump", "between"),
    [
        (AARCH64, "TBZW $w0, 3", "B", "$x0 = SPACE 40000, undef $x0"),
        (RISCV, "BEQ $x10, $x11", "PseudoBR", "$x5 = ADDI $x5, 1\n    " * 1024),
    ],
    ids=["aarch64", "riscv"],
)
def test_a_short_branch_does_not_take_over_a_far_destination(flags, branch, jump, between):
    lines, label = [f"*{branch}, %bb.1", f"{jump} %bb.3"], f"bb.1:\n    {between}"
    assert "too far away" in outcome("reverse-branch", lines, flags, label)
    relaxed_later = outcome("reverse-branch", ["%0:_(s32) = G_IMPLICIT_DEF", *lines], flags, label)
    assert relaxed_later[-1].endswith(", %bb.3")
