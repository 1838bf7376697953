import pytest

from tests.backend.rewrites.support import Drawings

RV64 = "-mtriple=riscv64 -mattr=+m,+d,+c,+zcb,+zba,+zbb,+zicbop"
RV32 = "-mtriple=riscv32 -mattr=+f,+zca,+zcf,+zcb,+zbb"
SLOT = "stack:\n  - { id: 0, size: 16, alignment: 8 }\n"
GLOBAL = "--- |\n  @g = global [4 x i64] zeroinitializer\n  define void @f() { ret void }\n...\n"
GLOBAL += "---\nname: f\ntracksRegLiveness: true\n"
HI, LO = "target-flags(riscv-hi) @g", "target-flags(riscv-lo) @g"

_DRAWINGS = Drawings(RV64, "$x10, $x11, $x16, $f10_d", "PseudoRET")
check_rewrite, check_refusal = _DRAWINGS.check_rewrite, _DRAWINGS.check_refusal


@pytest.mark.parametrize(
    ("drawing", "header"),
    [
        ("- $x10 = ADDI $x10, 2040\n- $x10 = LW $x10, 7\n+ $x10 = LW $x10, 2047", ""),
        ("- $x12 = ADDI $x10, -64\n- PREFETCH_R $x12, 32\n+ PREFETCH_R $x10, -32", ""),
        # The address is also what is stored.
        ("> $x12 = ADDI $x10, 8\n- SD $x12, $x12, 0\n+ SD $x12, $x10, 8", ""),
        ("- $x12 = ADDI %stack.0, 4\n- FSD $f10_d, $x12, 4\n+ FSD $f10_d, %stack.0, 8", SLOT),
        ("~ %0:gpr = ADDI %stack.0, 8\n  bb.1:\n- SD $x0, %0, 0\n+ SD $x0, %stack.0, 8", SLOT),
        (f"  $x12 = LUI {HI}\n- $x12 = ADDI $x12, {LO}\n- SB $x10, $x12, 0\n+ SB $x10, $x12, {LO}", GLOBAL),
        (
            f"~ $x12 = LUI {HI}\n+ $x12 = LUI {HI} + 8\n"
            f"- $x12 = ADDI $x12, {LO}\n- $x10 = LD $x12, 8\n+ $x10 = LD $x12, {LO} + 8",
            GLOBAL,
        ),
    ],
)
def test_folded_offsets(drawing, header):
    check_rewrite("fold-offset", drawing, header)


@pytest.mark.parametrize(
    ("reason", "drawing"),
    [
        ("to 2047, not 2048", "> $x12 = ADDI $x10, 2040\n> $x10 = LW $x12, 8"),
        ("multiples of 32", "> $x12 = ADDI $x10, 8\n> PREFETCH_R $x12, 32"),
        ("changes `$x10`", "> $x12 = ADDI $x10, 8\n  $x10 = ADDI $x0, 1\n> SW $x10, $x12, 0"),
        ("overwrites its own input", "> $x10 = ADDI $x10, 8\n> SW $x11, $x10, 0\n  PseudoRET implicit $x10"),
        ("may have changed", "  %0:gpr = ADDI $x10, 8\n  bb.1:\n> SD $x0, %0, 0"),
        ("could carry", f"> $x12 = ADDI $x10, {LO}\n> $x10 = LD $x12, 8"),
        (
            "reads `$x13` too",
            f"  $x13 = LUI {HI}\n  $x11 = LD $x13, {LO}\n> $x12 = ADDI $x13, {LO}\n> SD $x11, $x12, 8",
        ),
        ("is not a number", f"> $x12 = ADDI $x10, 8\n> $x10 = LD $x12, {LO}"),
    ],
)
def test_refused_offsets(reason, drawing):
    check_refusal("fold-offset", reason, drawing, GLOBAL)


def test_the_zero_register_holds_no_sum():
    _DRAWINGS.check_absent("fold-offset", "> $x0 = ADDI $x10, 8\n> $x10 = LW $x0, 0")


def test_unfolded_offset():
    check_rewrite(
        "unfold-offset", "- SD $x10, killed $x10, 8\n+ $x11 = ADDI $x10, 8\n+ SD $x10, killed $x11, 0"
    )
    check_refusal("unfold-offset", "cannot take", "> $x10 = LD $x10, target-flags(riscv-tlsdesc-load-lo) &g")
    check_refusal("unfold-offset", "prologue", "> frame-setup SD $x10, $x2, 8")


@pytest.mark.parametrize(
    ("long", "short", "flags"),
    [
        ("$x0 = ADDI $x0, 0", "C_NOP", RV64),
        ("$x16 = ADDI $x0, -32", "$x16 = C_LI -32", RV64),
        ("$x10 = ADDI $x2, 0", "$x10 = C_MV $x2", RV64),
        ("$x2 = ADDI $x2, -32", "$x2 = C_ADDI $x2, -32", RV64),
        ("$x2 = ADDI $x2, -48", "$x2 = C_ADDI16SP $x2, -48", RV64),
        ("$x10 = ADDI $x2, 1020", "$x10 = C_ADDI4SPN $x2, 1020, implicit $x2", RV64),
        ("$x10 = LUI 1048575", "$x10 = C_LUI 1048575", RV64),
        ("$x10 = ANDI $x10, 255", "$x10 = C_ZEXT_B $x10", RV64),
        ("$x10 = ZEXT_H_RV32 $x10", "$x10 = C_ZEXT_H $x10", RV32),
        ("$x10 = LHU $x11, 2 :: (load (s16))", "$x10 = C_LHU $x11, 2 :: (load (s16))", RV64),
        ("FSD $f10_d, $x2, 504", "C_FSDSP $f10_d, $x2, 504", RV64),
        ("$f10_f = FLW $x10, 124", "$f10_f = C_FLW $x10, 124", RV32),
    ],
)
def test_compression_and_back(long, short, flags):
    check_rewrite("compress", f"- {long}\n+ {short}", flags=flags)
    check_rewrite("expand-compressed", f"- {short}\n+ {long}", flags=flags)


def test_compression_commutes():
    check_rewrite("compress", "- $x10 = MUL $x11, $x10\n+ $x10 = C_MUL $x10, $x11")


@pytest.mark.parametrize(
    ("reason", "drawing"),
    [
        ("overwrites `$x11`, but the result is `$x10`", "> $x10 = SUB $x11, $x10"),
        ("cannot name `$x16`", "> $x16 = AND $x16, $x10"),
        ("`C_LW` takes multiples of 4 from 0 to 124, not 128", "> $x10 = LW $x10, 128"),
        ("`C_LWSP` takes multiples of 4 from 0 to 252, not 2", "> $x10 = LW $x2, 2"),
        ("`C_ADDI16SP` takes multiples of 16", "> $x2 = ADDI $x2, 40"),
        ("from 1 to 63, not 0", "> $x10 = SLLI $x10, 0"),
        ("would be a hint", "> $x0 = ADDI $x0, 1"),
        ("only on riscv32", "> $f10_f = FLW $x10, 0"),
        ("takes a number", "> $x10 = LUI target-flags(riscv-hi) &g"),
        ("yet to be allocated", "> %0:gpr = ADDI $x0, 1"),
        ("yet to give the slot", "> SD $x10, %stack.0, 0"),
        ("verifier", "> BEQ $x10, $x0, %bb.2\n  bb.1:\n  bb.2:"),
        ("branch relaxation", "> PseudoBR %bb.1\n  bb.1:"),
    ],
)
def test_refused_compression(reason, drawing):
    check_refusal("compress", reason, drawing, SLOT)


def test_compression_needs_its_feature():
    check_refusal("compress", "needs `zcb`", "> $x10 = XORI $x10, -1", flags="-mtriple=riscv64 -mattr=+c")


def test_a_jump_is_compressed_once_branches_are_relaxed():
    check_rewrite(
        "compress",
        "- PseudoBR %bb.1\n+ C_J %bb.1\n  bb.1:",
        f"# RUN: llc {RV64} -start-after=branch-relaxation %s\n",
    )
