import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.facets.limits import limit_of
from mirls_backend.tables import ImmediateRange
from tests.snippets import complete
from tests.support import check


@pytest.mark.parametrize(
    ("allowed", "words", "accepted"),
    [
        ((0, 3, 1), "from 0 to 3", [0, 1, 2, 3]),
        ((0, 1, 1), "0 or 1", [0, 1]),
        ((2, 2, 1), "2", [2]),
        ((-4, 4, 4), "a multiple of 4 from -4 to 4", [-4, 0, 4]),
        ((1, 5, 2), "from 1 to 5 in steps of 2", [1, 3, 5]),
    ],
)
def test_a_range_as_a_limit(allowed, words, accepted):
    limit = limit_of(ImmediateRange(*allowed, is_verified=False))
    assert limit.words == words
    assert list(filter(limit.accepts, range(-9, 9))) == accepted


def test_a_range_that_the_verifier_enforces_gives_an_error():
    check(
        """
        $x10 = ADDI $x0, 2047
        $x10 = ADDI $x0, 2048
        ;                ^^^^ invalid-immediate: must be from -2048 to 2047, but is 2048
        """,
        "-mtriple=riscv64",
    )


def test_the_offset_from_a_slot_is_left_to_frame_lowering():
    check(
        """
        stack:
          - { id: 0, size: 40000, alignment: 8 }
        body: |
          bb.0:
            $x0 = LDURXi %stack.0, 300
        """,
        "-mtriple=aarch64",
    )


def test_spellings_that_compilers_use_pass():
    check("%0:gpr64 = LUi64 -1", "-mtriple=mips64")
    check("%0:i64regs = MULXri $g0, -5", "-mtriple=sparcv9")


def test_a_missing_feature_is_reported_once_for_each_opcode():
    check(
        """
        $v24 = VGBM 0
        ;      ^^^^ missing-feature: needs the feature `vector`, which this function lacks on `z10`
        $v25 = VGBM 0
        $v26 = VONE
        ;      ^^^^ missing-feature
        """,
        "-mtriple=s390x -mcpu=z10",
    )


def test_features_may_come_from_the_command_line_or_the_function():
    check("$v24 = VGBM 0", "-mtriple=s390x -mcpu=z10 -mattr=+vector")
    check(
        """
        --- |
          define void @f() "target-cpu"="z13" { ret void }
        ...
        ---
        name: f
        body: |
          bb.0:
            $v24 = VGBM 0
        ...
        """,
        "-mtriple=s390x",
    )


def test_nothing_is_concluded_from_a_guessed_cpu():
    analysis = Engine(Options()).analyze(complete("$v24 = VGBM 0\nReturn implicit $v24"))
    assert [diagnostic.rule.name for diagnostic in analysis.diagnostics] == ["unknown-target"]


def test_a_slot_belongs_only_where_a_base_does():
    check("""
        stack:
          - { id: 0, size: 8 }
        body: |
          bb.0:
            $r2d = LA %stack.0, 0, $noreg
            $r2d = LGHI %stack.0
            ;           ^^^^^^^^ misplaced-slot: must be from -32768 to 32767
    """)


def test_powerpc_may_spell_a_negative_factor_as_an_unsigned_word():
    check("liveins: $r3\n$r3 = MULLI $r3, 4294967041", "-mtriple=powerpc-linux-gnu")
