import pytest

from mirls_backend.replace import PatternError, found_in, read_pattern, read_template, replaced_in
from mirls_backend.source.text_edits import apply_edits

RUN = "# RUN: llc -run-pass=none -o - %s | FileCheck %s\n"
SHIFTED = "{d} = ADDWrr {a}, {b}", "{d} = ADDWrs {a}, {b}, 0"
SWAPPED = "{d} = SUB {a}, {b}", "{d} = RSB {b}, {a}"


def replaced(line, pattern, template):
    form = read_pattern(pattern)
    text = f"{RUN}    {line}\n"
    result = replaced_in(text, form, read_template(template, form))
    return apply_edits(text, result.edits).removeprefix(f"{RUN}    ")[:-1], result.note


@pytest.mark.parametrize(
    ("forms", "before", "after"),
    [
        (SHIFTED, "%2:gpr32 = nsw ADDWrr killed %0,%1 ; why", "%2:gpr32 = nsw ADDWrs killed %0,%1, 0 ; why"),
        (SHIFTED, "$w0 = ADDWrr $w1, $w2 , implicit $x0, debug-location !4 {", "$w0 = ADDWrs $w1, $w2, 0 , implicit $x0, debug-location !4 {"),
        (SHIFTED, "$w0 = ADDWrr $w1, $w2\r", "$w0 = ADDWrs $w1, $w2, 0\r"),
        (SHIFTED, "; CHECK: [[S:%[0-9]+]]:gpr32 = ADDWrr [[A]], %[[B]]{{$}}", "; CHECK: [[S:%[0-9]+]]:gpr32 = ADDWrs [[A]], %[[B]], 0{{$}}"),
        (SHIFTED, "; CHECK: [[ADDWrr1:%[0-9]+]]:gpr32 = ADDWrr %0, %1\n; CHECK: COPY [[ADDWrr1]]", "; CHECK: [[ADDWrs1:%[0-9]+]]:gpr32 = ADDWrs %0, %1, 0\n; CHECK: COPY [[ADDWrs1]]"),
        (SHIFTED, "# OFF-NEXT: SU(1): %2 = ADDWrr %0, %1", "# OFF-NEXT: SU(1): %2 = ADDWrs %0, %1, 0"),
        (SHIFTED, "; CHECK-NOT: ADDWrr", "; CHECK-NOT: ADDWrs {{[^,]+}}, {{[^,]+}}, 0"),
        (SHIFTED, "; CHECK: gpr32 = ADDWrr %0,", "; CHECK: gpr32 = ADDWrs %0, {{[^,]*}}, 0"),
        (("LD {all...}", "LD2 {all...}, 0"), "; CHECK: %5 = LD", "; CHECK: %5 = LD2 {{.+}}, 0"),
        (SWAPPED, "; CHECK:  2   1   SUB $r1, $r2", "; CHECK:  2   1   RSB $r2, $r1"),
        (SWAPPED, "; CHECK: SUB $r1", "; CHECK: RSB {{[^,]+}}, $r1"),
        (("{d} = SUB {a}, {b}", "{d} = SUB2 {a}, {b}"), "; CHECK: SUB{{.*}}$r1", "; CHECK: SUB2{{.*}}$r1"),
        (("ADD{size:W|X}rr {all...}", "ADD{size}rs {all...}, 0"), "$x0 = ADDXrr $x1, $x2", "$x0 = ADDXrs $x1, $x2, 0"),
        (("ST {v}, {at...}", "STORE {at...}, {v}"), "ST $r1, $r2, 8 :: (store (s32))", "STORE $r2, 8, $r1 :: (store (s32))"),
        (("{d} = MOV {a}, 14", "{d} = MOVE 14, {a}"), "$r0 = MOV $r1, 14 /* CC::al */", "$r0 = MOVE 14 /* CC::al */, $r1"),
        (("{d} = ADD {a}", "{d} = ADDS {a}, implicit-def $nzcv"), "$w0 = ADD $w1, debug-location !1", "$w0 = ADDS $w1, implicit-def $nzcv, debug-location !1"),
        (("RET", "RET2 0"), "RET implicit $w0", "RET2 0, implicit $w0"),
        (("{d} = nsw ADD {a}", "{d} = nuw ADD {a}"), "%1 = exact nsw ADD %0", "%1 = exact nuw ADD %0"),
        (("{d} = ADD {a}, {a}", "{d} = TWICE {a}, {a}"), "$r0 = ADD $r1, killed $r1", "$r0 = TWICE $r1, killed $r1"),
        (("{d} = BSF {a}", "{d} = BSF undef {d}, {a}"), "dead %1:gr32 = BSF %0", "dead %1:gr32 = BSF undef %1, %0"),
        (("{d} = BSF {a}", "{d} = BSF undef {d}, {a}"), "; CHECK: [[R:%[0-9]+]]:gr32 = BSF %0", "; CHECK: [[R:%[0-9]+]]:gr32 = BSF undef [[R]], %0"),
        (("CMP {a}, {b}", "$wzr = SUBS {a}, {b}"), "CMP $w0, 1", "$wzr = SUBS $w0, 1"),
    ],
)  # fmt: skip
def test_there_and_back(forms, before, after):
    pattern, template = forms
    assert replaced(before, pattern, template) == (after, "")
    assert replaced(after, template.replace("{size}", "{size:W|X}"), pattern.replace(":W|X", "")) == (
        before,
        "",
    )


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        (SHIFTED[0], "; %2 = ADDWrr %0, %1"),
        (SHIFTED[0], "; NOTE: %2 = ADDWrr %0, %1"),
        (SHIFTED[0], "; CHECK-LABEL: name: ADDWrr"),
        (SHIFTED[0], "; CHECK-LABEL: ADDWrr"),
        (SHIFTED[0], "; CHECK: ADDWrr is not allowed"),
        (SHIFTED[0], "name: ADDWrr"),
        (SHIFTED[0], "%2 = ADDWrr_x %0, %1"),
        (SHIFTED[0], "%2 = ADDWrr %0, %1, 3"),
        (SHIFTED[0], "%2 = ADDWrr %0"),
        (SHIFTED[0], 'INLINEASM &"%2 = ADDWrr %0, %1", 0'),
        (SHIFTED[1], "%2 = ADDWrs %0, %1, 3"),
        ("{d} = ADD {a}, {a}", "%2 = ADD %0, %1"),
        ("{d} = ADD {a}, {a}", "%2 = ADD %0.lo, %0.hi"),
        ("{d} = ADD killed {a}", "%2 = ADD %0"),
        ("{d} = nsw ADD {a}", "%2 = ADD %0"),
        ("ADD{size:W|X}rr {...}", "%2 = ADDSWrr %0, %1"),
    ],
)
def test_what_is_not_of_the_form(pattern, line):
    assert found_in(f"{RUN}    {line}\n", read_pattern(pattern)) == []


@pytest.mark.parametrize(
    ("forms", "line"),
    [
        (SHIFTED[::-1], "; CHECK: ADDWrs %0, %1"),
        (SHIFTED[::-1], "; CHECK: ADDWrs %0, %1, [[SHIFT]]"),
        (SHIFTED, "; CHECK: {{ADDWrr|ADDXrr}}"),
        (("{d} = MADD {a}, {b}, {c}", "{d} = MADD {c}, {a}, {b}"), "; CHECK: MADD {{.*}}, $r3"),
    ],
)
def test_a_line_that_is_too_loose_is_left_and_named(forms, line):
    result, note = replaced(line, *forms)
    assert result == line and "line 2 may spell the instruction" in note


def test_a_test_in_ir_has_only_checks():
    text = "; RUN: llc < %s | FileCheck %s\n; CHECK: %1 = COPY %0\n%1 = COPY %0\n"
    assert [span.start for span in found_in(text, read_pattern("CO* {...}"), has_bodies=False)] == [40]


@pytest.mark.parametrize(
    ("pattern", "template", "said"),
    [
        ("{d} = ADD {a", "X", "a brace"),
        ("{d} =", "X", "no opcode"),
        ("ADD {a} {b}", "X", "not one operand"),
        ("ADD {a},", "X", "a comma"),
        ("ADD {a...}, {b...}", "X", "two names"),
        ("LD {a} :: (load)", "X", "memory operand"),
        ("ADD {a}", "ADD {b}", "gives nothing that name"),
        ("ADD {a...}", "ADD {a}", "write `{a...}`"),
        ("ADD*", "SUB*", "give that part a name"),
        ("ADD {a}", "ADD {a}\nRET", "one instruction"),
    ],
)
def test_a_mistake_in_a_form(pattern, template, said):
    with pytest.raises(PatternError) as raised:
        read_template(template, read_pattern(pattern))
    assert said in str(raised.value)
