"""The search and its steps, with tests that are plain functions of the text."""

import asyncio
import re

import pytest

from mirls_backend.engine import Engine
from mirls_backend.reduce import Reduction
from mirls_backend.reduce.search import errors_of
from tests.support import SYSTEMZ, can_ask_llc, llc_complaint, source

LOOP = source("""
--- |
  @table = global [4 x i64] zeroinitializer
  define internal i64 @helper(i64 %a) {
    ret i64 %a
  }
  define i64 @sum(ptr %p, i64 %n) {
  entry:
    br label %loop
  loop:
    br i1 undef, label %loop, label %exit
  exit:
    ret i64 0
  }
...
---
name: helper
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $r2d
    Return implicit $r2d
...
---
name: sum
alignment: 16
tracksRegLiveness: true
liveins:
  - { reg: '$r2d', virtual-reg: '%0' }
stack:
  - { id: 0, size: 8, alignment: 8 }
  - { id: 1, size: 16, alignment: 8 }
body: |
  bb.0.entry:
    successors: %bb.1(0x80000000)
    liveins: $r2d, $r3d
    ; The count comes second.
    %0:addr64bit = COPY $r2d
    %1:gr64bit = COPY $r3d
    %2:addr64bit = LARL @table

  bb.1.loop:
    successors: %bb.1(0x7c000000), %bb.2(0x04000000)
    %3:gr64bit = PHI %1, %bb.0, %5, %bb.1
    %4:gr64bit = LG %0, 0, %2 :: (load (s64) from %ir.p)
    %5:gr64bit = nsw SGR %3, killed %4, implicit-def dead $cc
    STG %5, %stack.1, 0, $noreg :: (store (s64) into %stack.1)
    CGHI %5, 0, implicit-def $cc
    BRC 14, 6, %bb.1, implicit killed $cc
    J %bb.2

  bb.2.exit:
    $r2d = COPY %5
    CallBRASL @helper, csr_systemz_elf, implicit $r2d, implicit-def dead $r14d, implicit-def $r2d
    Return implicit $r2d
...
""")
LATE = source("""
bb.0:
  successors: %bb.1, %bb.2
  liveins: $r2d, $r3d
  $r4d = LGHI 5
  CGR $r2d, $r3d, implicit-def $cc
  BRC 14, 8, %bb.2, implicit killed $cc

bb.1:
  liveins: $r2d, $r4d
  BUNDLE implicit-def $r2d, implicit-def $r5d, implicit $r4d {
    $r5d = LGR $r4d
    $r2d = LLGCR internal $r5d
  }

bb.2:
  liveins: $r2d, $r4d
  $r2d = MSGR killed $r2d, killed $r4d
  Return implicit $r2d
""")
GENERIC = source(
    """
    bb.0:
      liveins: $w0, $x1
      %0:_(s32) = COPY $w0
      %1:_(p0) = COPY $x1
      %2:_(s32) = G_LOAD %1(p0) :: (load (s32))
      %3:_(s32) = G_MUL %0, %2
      %4:_(s64) = G_ZEXT %3(s32)
      $x0 = COPY %4(s64)
      RET_ReallyLR implicit $x0
    """,
    "-mtriple=aarch64",
)


def reduced(text, *patterns, jobs=1, tried=None):
    async def test(candidate):
        await asyncio.sleep(0)
        if tried is not None:
            tried.append(candidate)
        return all(re.search(pattern, candidate.text) for pattern in patterns)

    reduction = Reduction(text, Engine(), test, jobs=jobs)
    asyncio.run(reduction.run())
    return reduction.best.text


def body(text):
    return [line.strip() for line in text.partition("body: |\n")[2].splitlines()[:-1] if line]


def test_all_goes_but_the_instruction_and_what_it_needs():
    assert reduced(LOOP, "STG") == source("""
        ---
        name: sum
        tracksRegLiveness: true
        stack:
          - { id: 0, size: 16, alignment: 8 }
        body: |
          bb.0:
            STG undef %0:gr64bit, %stack.0, 0, $noreg
        ...
    """)


@pytest.mark.parametrize(
    ("text", "pattern", "expected"),
    [
        (LATE, "MSGR", ["bb.0:", "liveins: $r2d, $r4d", "$r2d = MSGR $r2d, $r4d"]),
        (LATE, "LLGCR", ["bb.0:", "liveins: $r5d", "$r2d = LLGCR $r5d"]),
        (GENERIC, "G_MUL", ["bb.0:", "%0:_(s32) = G_IMPLICIT_DEF", "%1:_(s32) = G_MUL %0, %0"]),
        (LOOP, "nsw", ["bb.0:", "%0:gr64bit = nsw SGR undef %1:gr64bit, undef %2:gr64bit, implicit-def $cc"]),
    ],
    ids=["live-ins", "bundle", "generic", "flag"],
)
def test_what_is_read_gets_a_value(text, pattern, expected):
    assert body(reduced(text, pattern)) == expected


@pytest.mark.parametrize(
    ("text", "patterns"),
    [(LOOP, ["PHI"]), (LOOP, ["BRC", "LARL"]), (LOOP, ["CallBRASL", "%ir.p"]), (LATE, ["internal", "BRC"])],
    ids=["phi", "branch", "ir", "bundle"],
)
def test_only_valid_candidates_are_tested_and_each_once(text, patterns):
    tried = []
    result = reduced(text, *patterns, tried=tried)
    assert all(re.search(pattern, result) for pattern in patterns)
    assert len(body(result)) <= 10
    assert not any(errors_of(Engine().analyze(each.text)) for each in tried)
    assert len({each.text for each in tried}) == len(tried)
    if can_ask_llc():
        assert llc_complaint(result, SYSTEMZ) is None


def test_a_function_that_goes_is_only_declared():
    """llc would make an empty machine function of a definition."""
    tried = []
    reduced(LOOP, "CallBRASL", tried=tried)
    first = next(each.text for each in tried if "name: helper" not in each.text)
    assert "declare dso_local i64 @helper(i64 %a)\n" in first


def test_the_result_does_not_depend_on_the_number_of_jobs():
    patterns = "PHI", "STG", "LARL"
    assert reduced(LOOP, *patterns, jobs=4) == reduced(LOOP, *patterns)


def test_the_lines_for_lit_and_the_update_script_stay():
    head = (
        "# NOTE: Assertions have been autogenerated by utils/update_mir_test_checks.py\n# REQUIRES: asserts\n"
    )
    result = reduced(f"{head}{LATE}# CHECK: MSGR\n", "= MSGR")
    assert result.startswith(f"{head}# RUN: llc") and "CHECK" not in result


@pytest.mark.parametrize(
    "line",
    ["$r2d = FROB $r2d, $r4d", "$r2d = LGHI 1 2", "$r2d = AGHI $r2d, 1", "BRC 14, 8, %bb.9, implicit $cc"],
)
def test_an_error_of_the_input_may_stay(line):
    result = reduced(LATE.replace("$r2d = MSGR killed $r2d, killed $r4d", line), re.escape(line))
    assert [each for each in body(result) if "liveins" not in each][1:] == [line]


def test_an_error_in_the_ir_may_stay():
    result = reduced(LOOP.replace("    ret i64 %a\n", ""), r"@helper.*\{\n  \}", "name: helper")
    assert "name: sum" not in result and "Return" not in result


def test_a_body_with_no_label_is_reduced():
    text = source("body: |\n  $r2d = LGHI 1\n  $r3d = LGHI 2\n  $r4d = LGHI 3")
    assert body(reduced(text, "LGHI 2")) == ["$r3d = LGHI 2"]


def test_an_unknown_target_is_reduced_too():
    text = source("$a = ONE 1\n$b = TWO $a\nTHREE $b", "-mtriple=toy")
    assert body(reduced(text, "TWO")) == ["bb.0:", "$b = TWO $a"]
