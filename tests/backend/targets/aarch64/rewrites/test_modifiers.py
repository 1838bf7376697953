import pytest

from tests.backend.targets.aarch64.rewrites.support import AARCH64, check_absent, check_refusal, check_rewrite

LSL_3, SXTW = "$x3 = UBFMXri $x1, 61, 60", "$x3 = SBFMXri $x1, 0, 31"


@pytest.mark.parametrize(
    ("kind", "step", "user", "folded"),
    [
        ("shift", LSL_3, "$x0 = ADDXrr $x3, $x0", "$x0 = ADDXrs $x0, $x1, 3"),
        ("shift", LSL_3, "$xzr = SUBSXrs $x0, $x3, 2, FLAGS", "$xzr = SUBSXrs $x0, $x1, 5, FLAGS"),
        ("shift", LSL_3, "$x0 = ADDXrx64 $sp, $x3, 24", "$x0 = ADDXrx64 $sp, $x1, 27"),
        ("shift", LSL_3, "$x0 = LDRXroX $x3, $x0, 0, 0", "$x0 = LDRXroX $x0, $x1, 0, 1"),
        ("shift", "$w3 = SBFMWri $w1, 5, 31", "$w0 = BICWrr $w0, $w3", "$w0 = BICWrs $w0, $w1, 133"),
        ("shift", "$w3 = EXTRWrri $w1, $w1, 7", "$w0 = EORWrr $w0, $w3", "$w0 = EORWrs $w0, $w1, 199"),
        ("shift", "$x1 = UBFMXri $x1, 4, 63", "$x0 = ANDXrr $x0, $x1", "$x0 = ANDXrs $x0, $x1, 68"),
        ("extension", SXTW, "$x0 = SUBXrs $x0, $x3, 2", "$x0 = SUBXrx $x0, $w1, 50"),
        ("extension", SXTW, "STRHHroX $w2, $x0, $x3, 0, 1", "STRHHroW $w2, $x0, $w1, 1, 1"),
        ("extension", "$w3 = ANDWri $w1, 15", "$w0 = ADDWrr $w0, $w3", "$w0 = ADDWrx $w0, $w1, 8"),
        (
            "extension",
            "$x3 = UBFMXri $x1, 60, 31",
            "$q0 = LDRQroX $x0, $x3, 0, 0",
            "$q0 = LDRQroW $x0, $w1, 0, 1",
        ),
        (
            "extension",
            "$w3 = ORRWrs $wzr, $w1, 0, implicit-def $x3",
            "$x0 = ADDXrr $x0, $x3",
            "$x0 = ADDXrx $x0, $w1, 16",
        ),
    ],
)
def test_folds(kind, step, user, folded):
    check_rewrite(f"fold-{kind}", f"- {step}\n- {user}\n+ {folded}")


def test_a_shift_that_is_still_needed_stays():
    drawing = """
    - $x3 = UBFMXri killed $x1, 61, 60
    - $x0 = ADDXrr $x0, $x3
    + $x3 = UBFMXri $x1, 61, 60
    + $x0 = ADDXrs $x0, killed $x1, 3
      RET_ReallyLR implicit $x3
    """
    check_rewrite("fold-shift", drawing)


def test_the_callers_of_outlined_code_may_need_the_shift():
    drawing = f"""
      name: OUTLINED_FUNCTION_0
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $x0, $x1, $lr
    >     {LSL_3}
    -     $x0 = ADDXrr $x0, $x3
    +     $x0 = ADDXrs $x0, $x1, 3
          RET $lr
    """
    check_rewrite("fold-shift", drawing)


def test_an_extension_in_ssa_form_copies_the_low_word_and_narrows_the_base():
    drawing = """
    ~ %0:gpr64 = COPY $x0
    + %0:gpr64common = COPY $x0
      %1:gpr64 = COPY $x1
    - %2:gpr64 = SBFMXri %1, 0, 7
    - %3:gpr64common = ADDXrr %0, %2
    + %4:gpr32common = COPY %1.sub_32
    + %3:gpr64common = ADDXrx %0, %4, 32
    """
    check_rewrite("fold-extension", drawing)


def test_ssa_form_allows_a_fold_from_another_block():
    drawing = """
      %0:gpr64common = COPY $x0
      %1:gpr32 = COPY $w1
    ~ %2:gpr64 = SUBREG_TO_REG 0, killed %1, %subreg.sub_32
      bb.1:
    - %3:gpr32 = LDRBBroX %0, %2, 0, 0
    + %3:gpr32 = LDRBBroW %0, %1, 0, 0
    """
    check_rewrite("fold-extension", drawing)


@pytest.mark.parametrize(
    ("kind", "reason", "step", "user"),
    [
        ("shift", "only its second input", LSL_3, "$x0 = SUBXrr $x3, $x0"),
        ("shift", "its other register", LSL_3, "$x0 = ADDXrs $x3, $x0, 1"),
        ("shift", "already applies `lsr #1`", LSL_3, "$x0 = ADDXrs $x0, $x3, 65"),
        ("shift", "at most 63, not 64", LSL_3, "$x0 = ADDXrs $x0, $x3, 61"),
        ("shift", "the access, 4, but not by 8", LSL_3, "$w0 = LDRWroX $x0, $x3, 0, 0"),
        ("shift", "only a logical", "$x3 = EXTRXrri $x1, $x1, 7", "$x0 = ADDXrr $x0, $x3"),
        (
            "shift",
            "overwrites its own input",
            "$x1 = UBFMXri $x1, 4, 63",
            "$x0 = SUBXrr $x0, $x1, implicit $x1",
        ),
        ("shift", "undefined", "$x3 = UBFMXri undef $x1, 4, 63, implicit $w1", "$x0 = ADDXrr $x0, $x3"),
        ("extension", "only an addition", SXTW, "$x0 = ORRXrr $x0, $x3"),
        ("extension", "cannot name `$xzr`", SXTW, "$x0 = SUBXrr $xzr, $x3"),
        ("extension", "not `sxtb`", "$x3 = SBFMXri $x1, 0, 7", "$w0 = LDRWroX $x0, $x3, 0, 0"),
    ],
)
def test_refused_folds(kind, reason, step, user):
    check_refusal(f"fold-{kind}", reason, f"> {step}\n> {user}")


def test_what_is_not_the_result_of_a_shift_or_extension():
    check_absent("fold-shift", "> $xzr = UBFMXri $x1, 61, 60\n> $x0 = ADDXrr $x0, $xzr")
    check_absent("fold-extension", "> $w3 = SBFMWri $w1, 0, 7, implicit-def $x3\n> $x0 = ADDXrr $x0, $x3")
    check_absent("fold-extension", "> $w3 = ORRWrs $wzr, $w1, 0\n> $w0 = ADDWrr $w0, $w3")


@pytest.mark.parametrize(
    ("kind", "folded", "step", "user"),
    [
        (
            "shift",
            "$w0 = ORNWrs $w0, $w1, 199",
            "$w2 = EXTRWrri $w1, $w1, 7",
            "$w0 = ORNWrs $w0, killed $w2, 0",
        ),
        (
            "shift",
            "$x0 = ADDXrx64 $sp, $x0, 27",
            "$x1 = UBFMXri $x0, 61, 60",
            "$x0 = ADDXrx64 $sp, killed $x1, 24",
        ),
        (
            "extension",
            "$w0 = LDRWroW $x0, $w1, 1, 1",
            "$x2 = SBFMXri $x1, 62, 31",
            "$w0 = LDRWroX $x0, killed $x2, 0, 0",
        ),
    ],
)
def test_unfolding(kind, folded, step, user):
    check_rewrite(f"unfold-{kind}", f"- {folded}\n+ {step}\n+ {user}")


@pytest.mark.parametrize(
    ("start", "widening"),
    [
        (
            "finalize-isel",
            "%5:gpr64common = IMPLICIT_DEF\n+ %4:gpr64common = INSERT_SUBREG %5, %1, %subreg.sub_32",
        ),
        ("twoaddressinstruction", "undef %4.sub_32:gpr64common = COPY %1"),
    ],
)
def test_a_virtual_word_is_widened_as_its_stage_allows(start, widening):
    lines = [
        "  %0:gpr64common = COPY $x0\n  %1:gpr32 = COPY $w1\n- %2:gpr64common = ADDXrx %0, %1, 1",
        f"+ {widening}\n+ %3:gpr64common = UBFMXri %4, 63, 7\n+ %2:gpr64common = ADDXrx64 %0, killed %3, 24",
    ]
    check_rewrite("unfold-extension", "\n".join(lines), f"# RUN: llc {AARCH64} -start-after={start} %s\n")
