"""Hints for slips that llc accepts."""

import pytest

from tests.support import check, check_fix

CALL = "CallBRASL &g, csr_systemz_elf, implicit-def dead $r14d, implicit-def dead $cc, implicit $fpc"


def test_falling_off_the_end():
    check("""
        $r2d = LGHI 0
        ;      ^^^^ falls-off-end
    """)


@pytest.mark.parametrize(
    "snippet",
    [
        f"ADJCALLSTACKDOWN 0, 0\n{CALL}\nADJCALLSTACKUP 0, 0",
        "Trap",
        "isOutlined: true\nbody: |\n  bb.0:\n    $r2d = LGHI 0",
        "%0:_(s64) = G_CONSTANT i64 0",
        "bb.0:\n  Return\nbb.1:\n  $r2d = LGHI 0",
        "--- |\n  define void @f() { unreachable }\n...\n---\nname: f\ntracksRegLiveness: true\n"
        "body: |\n  bb.0:\n    $r2d = LGHI 0\n",
    ],
)
def test_an_end_that_is_not_reached_or_not_meant_to_run(snippet):
    check(snippet, hints=True)


def test_a_result_that_the_return_does_not_list():
    check("""
        $r2l = LHI 42
        $r3d = LGHI 0
        Return
        ;^^^^^ unreturned-result: `$r2l`
    """)
    check_fix(
        "$eax = MOV32ri 1\nRET 0",
        "$eax = MOV32ri 1\nRET 0, implicit $eax",
        "return-result",
        "-mtriple=x86_64",
    )


@pytest.mark.parametrize(
    "lines",
    [
        "dead $r2d = LGHI 42",
        "$r3d = LGHI 42",
        "$r2d = LGHI 42\nST $r2l, $r15d, 0, $noreg",
        "$r2d = LGHI 42\nSTG $r2d, $r15d, 0, $noreg",
        "$r2d = LG $r15d, 0, $noreg :: (volatile load (s64))",
        f"$r2d = LGHI 42\n{CALL}, implicit $r2d, implicit-def $r2d",
    ],
)
def test_a_value_that_is_no_result(lines):
    check(f"{lines}\nReturn", hints=True)


def test_a_second_definition():
    check("""
        %0:gr64bit = LGHI 0
        %0:gr64bit = LGHI 1
        ;^^^^^^^^^ second-definition: line 7
        Return
    """)


@pytest.mark.parametrize(
    "snippet",
    [
        "%0:gr64bit = LGHI 0\n%0:gr64bit = AGHI %0, 1, implicit-def dead $cc\nReturn",
        "%0:gr64bit = LGHI 0\n%0:gr64bit = LGHI 1\n%1:gr64bit = LGHI 0\n%1:gr64bit = LGHI 1\nReturn",
        "bb.0:\n  %0:gr64bit = LGHI 0\nbb.1:\n  %0:gr64bit = LGHI 1\n  Return",
        "isSSA: false\nbody: |\n  bb.0:\n    %0:gr64bit = LGHI 0\n    %0:gr64bit = LGHI 1\n    Return",
    ],
)
def test_a_function_that_is_meant_to_be_out_of_ssa_form(snippet):
    check(snippet, hints=True)


def test_a_live_in_that_the_predecessor_kills():
    body = """
        bb.0:
          liveins: $r3d
          $r2d = LGR killed $r3d
        bb.1:
          liveins: $r2d, $r3d
          ;              ^^^^ killed-live-in: marks it `killed` on line 8
          Return implicit $r2d
    """
    check(body)
    check(body.replace("$r2d = LGR", "$r3d = LGR").replace("$r2d", "$r3d").replace("; ", ";;"), hints=True)


def test_a_conditional_return_leaves_the_result_to_the_next_block():
    body = """
        bb.0:
          liveins: $cc
          $r2d = LGHI 1
          CondReturn 14, 8, implicit $cc
        bb.1:
          liveins: $r2d
          Return implicit $r2d
    """
    check(body, hints=True)
