import pytest

from tests.support import analyze, check_fix

AARCH64 = "-mtriple=aarch64"
TYPES = {"a": "s32", "b": "s64", "p": "p0", "v": "<2 x s32>"}
VALUES = "liveins: $x0\n" + "".join(f"%{name}:_({type}) = G_IMPLICIT_DEF\n" for name, type in TYPES.items())


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        (
            "%0:_(s64) = G_ADD %a(s32), %b",
            "insert-conversion",
            "%1:_(s64) = G_ANYEXT %a\n%0:_(s64) = G_ADD %1, %b",
        ),
        (
            "%0:_(s64) = G_UDIV %a, %a",
            "insert-conversion",
            "%1:_(s64) = G_ZEXT %a\n%0:_(s64) = G_UDIV %1, %1",
        ),
        (
            "%0:_(s32) = G_FADD %a, %b",
            "insert-conversion",
            "%1:_(s32) = G_FPTRUNC %b\n%0:_(s32) = G_FADD %a, %1",
        ),
        (
            "%0:_(s64) = G_AND %v, %b",
            "insert-conversion",
            "%1:_(s64) = G_BITCAST %v\n%0:_(s64) = G_AND %1, %b",
        ),
        (
            "%0:_(s1) = G_ICMP intpred(slt), %b, %a",
            "insert-conversion",
            "%1:_(s64) = G_SEXT %a\n%0:_(s1) = G_ICMP intpred(slt), %b, %1",
        ),
        (
            "G_STORE %a, %b :: (store (s32))",
            "insert-conversion",
            "%0:_(p0) = G_INTTOPTR %b\nG_STORE %a, %0 :: (store (s32))",
        ),
        (
            "%0:_(p0) = G_PTR_ADD %p, 8",
            "insert-conversion",
            "%1:_(s64) = G_CONSTANT i64 8\n%0:_(p0) = G_PTR_ADD %p, %1",
        ),
        (
            "%0:gpr(s32) = G_IMPLICIT_DEF\n$x0 = COPY %0",
            "insert-conversion",
            "%0:gpr(s32) = G_IMPLICIT_DEF\n%1:gpr(s64) = G_ANYEXT %0\n$x0 = COPY %1",
        ),
        ("%0:_(s32) = COPY $x0", "insert-conversion", "%1:_(s64) = COPY $x0\n%0:_(s32) = G_TRUNC %1"),
        (
            "%0:_(s64) = G_ADD %a, %a\n%1:_(s8) = G_TRUNC %0(s64)",
            "result-type",
            "%0:_(s32) = G_ADD %a, %a\n%1:_(s8) = G_TRUNC %0(s32)",
        ),
        ("%0:_(s32) = COPY $x0", "result-type", "%0:_(s64) = COPY $x0"),
        (
            "%0:_(s1) = G_FCMP floatpred(oeq), %v, %v",
            "result-type",
            "%0:_(<2 x s1>) = G_FCMP floatpred(oeq), %v, %v",
        ),
        (
            "%0:_(s8), %1:_(s8) = G_UNMERGE_VALUES %b",
            "result-type",
            "%0:_(s32), %1:_(s32) = G_UNMERGE_VALUES %b",
        ),
        ("%0:_(s8) = G_LOAD %p :: (load (s16))", "result-type", "%0:_(s16) = G_LOAD %p :: (load (s16))"),
        ("%0:_(s64) = G_CONSTANT i32 -5", "constant-type", "%0:_(s64) = G_CONSTANT i64 -5"),
        (
            "%0:_(<2 x s32>) = G_MERGE_VALUES %a, %a",
            "change-opcode",
            "%0:_(<2 x s32>) = G_BUILD_VECTOR %a, %a",
        ),
        ("%0:_(s64) = G_CONCAT_VECTORS %a, %a", "change-opcode", "%0:_(s64) = G_MERGE_VALUES %a, %a"),
        (
            "%0:_(<4 x s32>) = G_BUILD_VECTOR %v, %v",
            "change-opcode",
            "%0:_(<4 x s32>) = G_CONCAT_VECTORS %v, %v",
        ),
        ("%0:_(s32) = G_ZEXT %a", "change-opcode", "%0:_(s32) = COPY %a"),
        ("%0:_(s64) = G_BITCAST %p", "change-opcode", "%0:_(s64) = G_PTRTOINT %p"),
        ("%0:_(s32) = COPY %b", "change-opcode", "%0:_(s32) = G_TRUNC %b"),
        ("%0:_(p0) = G_ADD %p, %b", "change-opcode", "%0:_(p0) = G_PTR_ADD %p, %b"),
    ],
)
def test_a_fix(before, name, after):
    check_fix(VALUES + before, VALUES + after, name, AARCH64)


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("G_BR %bb.1\nbb.1:\n%0:_(s64) = G_PHI %a, %bb.0", ["result-type"]),
        ("%0:_(s32) = G_SEXTLOAD %p :: (load (s32))", ["change-opcode"]),
        ("%0:_(<4 x s32>) = G_MERGE_VALUES %a, %a", ["result-type"]),
        ("%0:_(s32) = G_SHL %v, %a", []),
    ],
)
def test_only_what_mends_the_line_is_offered(body, names):
    (diagnostic,) = (d for d in analyze(VALUES + body, AARCH64).diagnostics if d.rule.severity == "error")
    assert [fix.name for fix in diagnostic.fixes] == names
    assert not any(fix.is_safe for fix in diagnostic.fixes)
