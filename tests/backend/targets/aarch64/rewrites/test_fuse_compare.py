import pytest

from tests.backend.targets.aarch64.rewrites.support import check_refusal, check_rewrite

REST = "\n  bb.1:\n  RET_ReallyLR\n  bb.2:"


def branch(condition):
    return f"Bcc {condition}, %bb.2, implicit $nzcv"


@pytest.mark.parametrize(
    ("compare", "condition", "fused"),
    [
        ("$wzr = SUBSWri $w0, 0, 0", 0, "CBZW $w0"),
        ("$xzr = SUBSXri $x0, 0, 0", 8, "CBNZX $x0"),
        ("dead $x0 = SUBSXri $x0, 1, 0", 3, "CBZX $x0"),
        ("$xzr = SUBSXrr $x0, $xzr", 11, "TBNZX $x0, 63"),
        ("$wzr = ADDSWri $w0, 1, 0", 12, "TBZW $w0, 31"),
        ("$wzr = ANDSWrr $w0, $w0", 5, "TBZW $w0, 31"),
        ("$xzr = ANDSXri $x0, 8064", 1, "TBNZW $w0, 2"),
        ("$xzr = ANDSXri $x0, 6144", 0, "TBZX $x0, 32"),
    ],
)
def test_fusion(compare, condition, fused):
    check_rewrite("fuse-compare", f"- {compare}, FLAGS\n- {branch(condition)}\n+ {fused}, %bb.2{REST}")


def test_a_result_that_is_needed_is_what_the_branch_tests():
    drawing = f"""\
- $x0 = SUBSXri $x0, 1, 0, FLAGS
+ $x0 = SUBXri $x0, 1, 0
~ STRXui killed $x0, $x1, 0
+ STRXui $x0, $x1, 0
- {branch(1)}
+ CBNZX $x0, %bb.2{REST}"""
    check_rewrite("fuse-compare", drawing)


def test_a_low_bit_of_a_virtual_register_is_tested_in_a_copy():
    drawing = f"""\
  %0:gpr64 = COPY $x0
- %1:gpr64 = ANDSXri %0, 4096, FLAGS
- {branch(0)}
+ %2:gpr32common = COPY %0.sub_32
+ TBZW %2, 0, %bb.2{REST}"""
    check_rewrite("fuse-compare", drawing)


@pytest.mark.parametrize(
    ("reason", "compare", "between", "condition"),
    [
        ("neither for zero nor a single bit", "$xzr = SUBSXri $x0, 0, 0", "", 12),
        ("neither for zero nor a single bit", "$xzr = SUBSXri $x0, 1, 12", "", 3),
        ("neither for zero nor a single bit", "$xzr = ADDSXri $x0, 0, 0", "", 8),
        ("neither for zero nor a single bit", "$wzr = ANDSWri $w0, 1", "", 0),
        ("neither its sign", "$x3 = SUBSXri $x0, 5, 0", "STRXui $x3, $x1, 0", 11),
        ("cannot name `$sp`", "$xzr = SUBSXri $sp, 0, 0", "", 0),
        ("changes `$x0`", "$xzr = SUBSXri $x0, 0, 0", "$w0 = MOVi32imm 1", 0),
        (
            "tests the condition code too",
            "$xzr = SUBSXri $x0, 0, 0",
            "$x1 = CSELXr $x1, $x2, 0, implicit $nzcv",
            0,
        ),
    ],
)
def test_refused_fusion(reason, compare, between, condition):
    check_refusal("fuse-compare", reason, f"> {compare}, FLAGS\n  {between}\n> {branch(condition)}{REST}")


def test_flags_that_a_successor_needs():
    rest = f"{REST}\n  liveins: $nzcv"
    compare = "$xzr = SUBSXri $x0, 0, 0, FLAGS"
    check_refusal("fuse-compare", "another block", f"> {compare}\n> {branch(0)}{rest}")
    check_refusal("unfuse-compare", "still needed", f"  {compare}\n> CBZX $x1, %bb.2{rest}")


def test_a_hardened_function_keeps_its_flags():
    module = "--- |\n  define void @f() speculative_load_hardening { ret void }\n...\n---\nname: f\n"
    drawing = f"> $xzr = SUBSXri $x0, 0, 0, FLAGS\n> {branch(0)}{REST}"
    check_refusal("fuse-compare", "speculative_load_hardening", drawing, f"{module}tracksRegLiveness: true\n")


def test_a_bit_test_reaches_less_far_once_branches_are_relaxed():
    compare, filler = "$wzr = ANDSWri $w0, 0, FLAGS", "\n  bb.1:\n  $x0 = SPACE 40000, undef $xzr\n  bb.2:"
    check_refusal("fuse-compare", "too far away for `TBZW`", f"> {compare}\n> {branch(0)}{filler}")


@pytest.mark.parametrize(
    ("fused", "compare", "condition"),
    [("CBNZW $w0", "dead $wzr = SUBSWri $w0, 0, 0", 1), ("TBZX $x0, 32", "dead $xzr = ANDSXri $x0, 6144", 0)],
)
def test_unfusing(fused, compare, condition):
    check_rewrite("unfuse-compare", f"- {fused}, %bb.2\n+ {compare}, FLAGS\n+ {branch(condition)}{REST}")
