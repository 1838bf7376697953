import re

import pytest

from tests.support import analyze, check, llc_complaint

AARCH64 = "-mtriple=aarch64"
TYPES = {
    **{name: name for name in ("s1", "s8", "s16", "s32", "s64", "p0", "p1")},
    **{"v2s32": "<2 x s32>", "v4s32": "<4 x s32>", "v2s64": "<2 x s64>", "v2s16": "<2 x s16>"},
    **{"nxv2s32": "<vscale x 2 x s32>"},
}

# An instruction that is right, the edit that breaks it, and words of the message. `%s32` is a value of that type.
CASES = [
    ("(s32) = G_ADD %s32, %s32", "%s32$", "%s64", "one type for both"),
    ("(s32) = G_ADD %s32, %s32", "%s32$", "1", "`G_CONSTANT`"),
    ("(s32) = G_ADD %s32, %s32", "%s32$", "$wzr", "only virtual registers"),
    ("(s32) = G_CONSTANT i32 1", "i32", "i64", "64 bits"),
    ("(s32) = G_CONSTANT i32 1", "i32 ", "", "a typed integer"),
    ("(s32) = G_FCONSTANT float 1.0", "float", "double", "64 bits"),
    ("(s64) = G_BITCAST %v2s32", "v2s32", "p0", "pointer"),
    ("(s64) = G_BITCAST %v2s32", "v2s32", "s64", "must change the type"),
    ("(p0) = G_INTTOPTR %s64", "s64", "p1", "a scalar"),
    ("(p0) = G_ADDRSPACE_CAST %p1", "p1", "p0", "address space"),
    ("(s64) = G_ZEXT %s32", "s32", "s64", "must widen"),
    ("(<2 x s64>) = G_SEXT %v2s32", "v2s32", "v4s32", "number of lanes"),
    ("(s16) = G_TRUNC %s32", "s32", "s8", "must narrow"),
    ("(s32) = G_SEXT_INREG %s32, 31", "31", "32", "from 1 to 31"),
    ("(s32) = G_ASSERT_ZEXT %s32, 8", "8", "0", "from 1 to 31"),
    ("(s32) = G_SELECT %s1, %s32, %s32", "s1", "v2s16", "number of lanes"),
    ("(s1) = G_ICMP intpred(eq), %s32, %s32", "%s32", "%v2s32", "number of lanes"),
    ("(s8) = G_SCMP %s32, %s32", "s8", "s1", "2 bits"),
    ("(s1) = G_IS_FPCLASS %s32, 1023", "1023", "1024", "from 0 to 1023"),
    ("(s64) = G_LROUND %s64", "%s64", "%p0", "a scalar or vector"),
    ("(s32) = G_SHL %s32, %s64", "s64", "v2s32", "two vectors or two scalars"),
    ("(s16) = G_BSWAP %s16", "s16", "s8", "even number of bytes"),
    ("(s16) = G_EXTRACT %s32, 16", "16$", "17", "bit 16 at most"),
    ("(s32) = G_INSERT %s32, %s8, 24", "s8", "s32", "a part"),
    ("(s64) = G_MERGE_VALUES %s32, %s32", "$", ", %s32", "its 3 inputs"),
    ("(s32), %b:_(s32) = G_UNMERGE_VALUES %s64", "s64", "v4s32", "into 2 parts"),
    ("(<2 x s32>) = G_BUILD_VECTOR %s32, %s32", "$", ", %s32", "for each lane"),
    ("(<2 x s16>) = G_BUILD_VECTOR_TRUNC %s32, %s32", "%s32", "%s16", "must narrow"),
    ("(<4 x s32>) = G_CONCAT_VECTORS %v2s32, %v2s32", "v2s32", "v4s32", "fill its result"),
    ("(<vscale x 2 x s32>) = G_SPLAT_VECTOR %s32", "%s32", "%s16", "cannot widen"),
    ("(<vscale x 2 x s32>) = G_STEP_VECTOR i32 1", "1", "-1", "positive"),
    ("(<2 x s32>) = G_EXTRACT_SUBVECTOR %v4s32, 2", "2$", "1", "a multiple"),
    ("(<4 x s32>) = G_INSERT_SUBVECTOR %v4s32, %v2s32, 2", "v2s32", "nxv2s32", "fixed and scalable"),
    ("(<2 x s32>) = G_SHUFFLE_VECTOR %v2s32, %v2s32, shufflemask(3, undef)", r"\(3", "(4", "past the 4"),
    ("(s32) = G_EXTRACT_VECTOR_ELT %v2s32, %s64", "s64", "s32", "is `s64`"),
    ("(s32) = G_VECREDUCE_ADD %v2s32", r"\(s32", "(p0", "a scalar"),
    ("(p0) = G_PTR_ADD %p0, %s64", "s64", "s32", "has 64 bits"),
    ("(p0) = G_PTRMASK %p0, %s64", "s64", "p0", "a scalar"),
    ("(s32) = G_LOAD %p0 :: (load (s32))", " ::.*", "", "one memory operand"),
    ("(s32) = G_LOAD %p0 :: (load (s32))", r"s32\)\)", "s64))", "larger than the value"),
    ("(s32) = G_LOAD %p0 :: (load acquire (s32))", "acquire", "release", "cannot be `release`"),
    ("(s32) = G_ZEXTLOAD %p0 :: (load (s30))", "s30", "s32", "must read less"),
    ("G_MEMCPY %p0, %p0, %s64, 0 :: (store (s8)), (load (s8))", "%p0, %s", "%p1, %s", "address space 0"),
    ("G_MEMSET %p0, %s8, %s64, 1 :: (store (s8))", "1", "2", "from 0 to 1"),
    ("G_PREFETCH %p0, 0, 3, 0", "3", "4", "from 0 to 3"),
    ("G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.trap)", "_W_SIDE_EFFECTS", "", "has side effects"),
    ("(s32) = COPY $wzr", "wzr", "xzr", "has 64 bits"),
    ("(s64) = COPY %s64", "%s64", "%p0", "is `p0`"),
]


def errors(line):
    values = [f"%{name}:_({type}) = G_IMPLICIT_DEF" for name, type in TYPES.items()]
    analysis = analyze("\n".join([*values, f"%a:_{line}" if line[0] == "(" else line]), AARCH64)
    found = [d.message for d in analysis.diagnostics if d.rule.severity == "error"]
    assert bool(found) == bool(llc_complaint(analysis.text, AARCH64)), found
    return found


@pytest.mark.parametrize(("right", "pattern", "replacement", "words"), CASES)
def test_type_rule(right, pattern, replacement, words):
    assert errors(right) == []
    (message,) = errors(re.sub(pattern, replacement, right))
    assert words in message


def test_the_odd_type_out_is_blamed():
    check(
        """
        %0:_(s32) = G_IMPLICIT_DEF
        %1:_(s64) = G_ADD %0, %0
        ;^^^^^^^^ generic-type: `%1` is `s64` and `%0` is `s32`
        """,
        AARCH64,
    )


def test_stages():
    check(
        """
        name: banks
        regBankSelected: true
        body: |
          bb.0:
            %0:_(s32) = G_IMPLICIT_DEF
            ;^^^^^^^^ selection-stage: needs a bank
            %1:gpr(s256) = G_IMPLICIT_DEF
            ;^^^^^^^^^^^ selection-stage: 128 bits at most
            $w0 = COPY %0
        ---
        name: selected
        selected: true
        body: |
          bb.0:
            %0:gpr32(s32) = G_IMPLICIT_DEF
            ;               ^^^^^^^^^^^^^^ selection-stage: cannot remain
        """,
        AARCH64,
    )


def test_what_llc_accepts_though_it_means_nothing():
    check(
        """
        %0:_(s8) = G_CONSTANT i8 264
        ;                     ^^^^^^ constant-width: becomes 8
        %1:_(s8) = G_CONSTANT i8 8
        %2:_(s8) = G_LSHR %0, %1
        ;                     ^^ shift-amount
        %3:_(s1) = G_FCMP intpred(eq), %0, %1
        ;                 ^^^^^^^^^^^ generic-predicate
        """,
        AARCH64,
    )
