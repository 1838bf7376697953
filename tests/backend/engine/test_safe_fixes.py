"""What is fixed with nobody looking, and what is left to an editor's quick fixes."""

import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.engine.fixing import fix_all
from tests.support import SYSTEMZ, analyze, source

AARCH64, X86 = "-mtriple=aarch64", "-mtriple=x86_64"
ARGUMENT = "liveins: [{ reg: '$r2d' }]\nbody: |\n  bb.0:\n    "
FLOAT_ADD = "$f0d = ADBR undef $f0d, undef $f2d, "
POINTER = "%1:{} = LGHI 8\n$r2d = LG %1, 0, $noreg"
BRANCH = "bb.0:\n  CGHI undef $r2d, 0, implicit-def $cc\n  BRC {}, %bb.1, implicit $cc\nbb.1:\n  Return"


def fixed(snippet, flags=SYSTEMZ):
    return fix_all(Engine(Options().with_llvm(22)), source(snippet, flags)).text


@pytest.mark.parametrize(
    ("name", "snippet", "flags"),
    [
        ("add-noreg", "STG undef $r3d, 0, $noreg", SYSTEMZ),
        ("add-noreg", "$r2d = LG undef $r3d, 0", SYSTEMZ),
        ("hash-number", "$x0 = ADDXri undef $x0, #4, 0", AARCH64),
        ("hash-number", "$x0 = ADDXri undef $x0, 4, #0", AARCH64),
        ("hash-comment", "Return #implicit $r2d", SYSTEMZ),
        ("add-live-in", "bb.0:\n  $r2d = LGHI 1\nbb.1:\n  $r3d = LGR $r2d", SYSTEMZ),
        ("add-live-in", ARGUMENT + "$r3l = LR $r2l", SYSTEMZ),
        ("remove-killed", "$r2d = LGHI 1\n$r3d = LGR killed $r2d\nReturn implicit $r2d", SYSTEMZ),
        ("narrow-class", "%0:addr64bit = LGHI 0\n" + POINTER.format("gr64bit"), SYSTEMZ),
        ("remove-renamable", "renamable $r15d = LGHI 1", SYSTEMZ),
        ("remove-flag", "undef %0:gr64bit = LGHI 1", SYSTEMZ),
        ("add-implicit-operands", "CGHI undef $r2d, 0, implicit-def $r3d", SYSTEMZ),
        ("add-implicit-operands", "AGSI", SYSTEMZ),
        ("add-implicit-operands", "$r2d = AGR undef $r2d, 1", SYSTEMZ),
        ("add-implicit-operands", "CondTrap 14, 8", SYSTEMZ),
        ("respell-immediate", "CLFI undef $r2l, -1, implicit-def $cc", SYSTEMZ),
        ("spelling", "%a:gr64bit = LGHI 1\n$r2d = COPY %A", SYSTEMZ),
        ("fix-successors", "bb.0:\n  successors: %bb.1, %bb.1\n  BR undef $r2d\nbb.1:\nbb.2:", SYSTEMZ),
        ("upgrade", BRANCH.format(14), SYSTEMZ),
        (
            "upgrade",
            "$eax = BSF32rr undef $eax, undef $edi, implicit-def $eflags\n$eax = BSF32rr $eax, implicit-def $eflags",
            X86,
        ),
    ],
)
def test_a_mistake_with_several_readings_is_left_to_a_quick_fix(name, snippet, flags):
    assert name in [fix.name for each in analyze(snippet, flags).diagnostics for fix in each.fixes]
    assert fixed(snippet, flags) == source(snippet, flags)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Return # done", "Return ; done"),
        ("#1 comes first\nReturn", ";1 comes first\nReturn"),
        (ARGUMENT + "$r3d = LGR $r2d", ARGUMENT + "liveins: $r2d\n    $r3d = LGR $r2d"),
        ("$r2l = NILL undef $r2l, -2", "$r2l = NILL undef $r2l, 65534, implicit-def $cc"),
        (FLOAT_ADD + "implicit $fpc", FLOAT_ADD + "implicit-def $cc, implicit $fpc"),
        (FLOAT_ADD + "implicit-def $cc", FLOAT_ADD + "implicit-def $cc, implicit $fpc"),
        (POINTER.format("gr64bit"), POINTER.format("addr64bit")),
        ("$R2D = lghi 1", "$r2d = LGHI 1"),
        (BRANCH.format(8), BRANCH.format("14, 8")),
        (
            "CondTrap 14, 8\nCGHI undef $r2d, 0\nCondTrap 14, 8",
            "CondTrap 14, 8\nCGHI undef $r2d, 0, implicit-def $cc\nCondTrap 14, 8, implicit $cc",
        ),
    ],
)
def test_a_mistake_with_one_reading_is_fixed(before, after):
    assert fixed(before) == source(after)


@pytest.mark.parametrize(
    ("last", "first"),
    [
        ("CondTrap 14, 8, implicit killed $cc", "liveins: $cc"),
        ("$r2d = COPY killed %0", "$r2d = COPY %0"),
    ],
)
def test_no_successor_is_added_that_needs_what_the_block_has_killed(last, first):
    def fixes(ending):
        snippet = f"""
            bb.0:
              successors: %bb.1
              %0:gr64bit = LGHI 1
              CGHI %0, 0, implicit-def $cc
            bb.1:
              successors:
              liveins: $cc
              {ending}
              J %bb.2
            bb.2:
              {first}
              Return
        """
        return [fix.name for each in analyze(snippet).diagnostics for fix in each.fixes]

    assert "fix-successors" not in fixes(last)
    assert "fix-successors" in fixes(last.replace("killed ", ""))
