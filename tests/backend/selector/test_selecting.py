import re
from random import Random
from textwrap import dedent

import pytest

from mirls_backend.engine import Engine, Options, TargetFlags
from mirls_backend.ide.selecting import selections_at
from mirls_backend.selector import IrError, select_module
from mirls_backend.source.text_edits import apply_edits
from tests.support import llc_complaint


def selected(ir, is_generic=False, **flags):
    text = select_module(dedent(ir), Options(target=TargetFlags(**flags)), is_generic=is_generic)
    assert [found for found in Engine().analyze(text).diagnostics if found.rule.severity != "hint"] == []
    return text


def code(body, before="", **more):
    """The instructions of a function of `%a` and `%p`, between the arguments' copies and the return."""
    text = selected(f"{before}\ndefine i64 @f(i64 %a, ptr %p) {{\n{body}\nret i64 %r\n}}", **more)
    lines = re.findall(r"^    (.*)", text, re.MULTILINE)[1:-2]
    return [re.sub(r":(gr|addr)\w+|, implicit-def \$cc", "", line) for line in lines if "COPY $" not in line]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%r = add nsw i64 %a, 32767", ["%1 = AGHI %0, 32767"]),
        ("%r = add i64 32768, %a", ["%1 = AGFI %0, 32768"]),
        ("%r = sub i64 %a, 32768", ["%1 = AGHI %0, -32768"]),
        ("%r = add i64 %a, 4294967297", ["%1 = LLIHF 1", "%2 = OILF64 %1, 1", "%3 = AGR %0, %2"]),
        ("%unused = sdiv i64 %a, 3\n%r = freeze i64 %a", []),
        (
            "%q = getelementptr i64, ptr %p, i32 -1\n%r = load i64, ptr %q",
            ["%1 = LG %0, -8, $noreg :: (load (s64))"],
        ),
        (
            "%unused = load volatile i8, ptr %p\n%r = freeze i64 poison",
            ["%1 = LLC %0, 0, $noreg :: (volatile load (s8))", "%2 = LGHI 0"],
        ),
    ],
)
def test_immediates_and_addresses_are_folded(body, expected):
    assert code(body) == expected


@pytest.mark.parametrize(
    ("indices", "offset"), [("0, i32 1", 8), ("1", 48), ("0, i32 2, i64 1, i32 1", 22), ("0, i32 3", 32)]
)
def test_offsets_follow_the_data_layout(indices, offset):
    types = "%in = type <{ i8, i32 }>\n%s = type { i1, double, [3 x %in], fp128 }"
    body = f"%q = getelementptr inbounds nuw %s, ptr %p, i64 {indices}\n%r = ptrtoint ptr %q to i64"
    assert code(body, types) == [f"%1 = AGHI %0, {offset}"]


def test_a_relative_table_is_read():
    body = "%q = call ptr @llvm.load.relative.i32(ptr %p, i32 8)\n%r = ptrtoint ptr %q to i64"
    assert code(body) == ["%1 = L %0, 8, $noreg :: (load (s32))", "%2 = LGFR %1", "%3 = AGR %0, %2"]


def test_generic_mir_has_vectors_and_i128():
    body = """%v = load <4 x i32>, ptr %p, align 16
        %w = add <4 x i32> %v, splat (i32 7)
        %n = call <4 x i32> @llvm.ctpop.v4i32(<4 x i32> %w)
        %e = extractelement <4 x i32> %n, i64 2
        %x = sext i32 %e to i128
        %r = trunc i128 %x to i64"""
    opcodes = re.findall(r"= (G_\w+)", "\n".join(code(body, is_generic=True)))
    assert (
        " ".join(opcodes)
        == "G_LOAD G_CONSTANT G_BUILD_VECTOR G_ADD G_CTPOP G_CONSTANT G_EXTRACT_VECTOR_ELT G_SEXT G_TRUNC"
    )
    assert [line for line in code(body) if "load" in line] == [
        "%1 = L %0, 8, $noreg :: (load (s32), align 8)"
    ]


AWKWARD = """\
; é, a comment with a } and a "
%"a type" = type { i32, i32 }
$f = comdat any
@"a; name" = internal global %"a type" { i32 1, i32 2 }, align 4, !dbg !0
@0 = private constant [4 x i8] c"};\\0A\\00", align 2
declare void @abort() #0
define void @"one line"() { ret void }
define linkonce_odr signext i8 @f(i32, i1 zeroext %c) #0 section ".text.f" comdat
{
  switch i32 %0, label %join [ i32 1, label %"the end"
                               i32 2, label %join
                               i32 3, label %loop
                               i32 4, label %loop ], !prof !0
never:
  %self = add i8 %self, 1
  br label %join
"the end": call void @abort() #0
  unreachable
loop:
  %i = phi i8 [ 0, %1 ], [ 0, %1 ],
              [ %next, %loop ]
  %next = add i8 %i, trunc (i64 ptrtoint (ptr @0 to i64) to i8)
    #dbg_value(i8 %i, !0, !DIExpression(), !0)
  br i1 %c, label %loop, label %join
join:
  %r = phi i8 [ undef, %1 ], [ undef, %1 ], [ %next, %loop ], [ %self, %never ]
  store i32 5, ptr getelementptr inbounds (%"a type", ptr @"a; name", i32 0, i32 1), align 4, !tbaa !0
  ret i8 %r
}
attributes #0 = { nounwind memory(argmem: read) "target-cpu"="z13" }
!0 = !{}
"""


@pytest.mark.parametrize("is_generic", [False, True])
def test_llc_accepts_what_awkward_ir_becomes(is_generic):
    text = selected(AWKWARD, is_generic)
    assert "    successors:\n" in text and '"target-cpu"="z13"' in text
    assert llc_complaint(text, "") is None


def test_line_ends_and_tabs_change_nothing():
    assert selected(AWKWARD.replace("\n  ", "\n\t").replace("\n", "\r\n").rstrip()) == selected(AWKWARD)


def test_the_cpu_chooses_patterns_and_the_flag_wins():
    ir = 'define float @f(i64 %a) "target-cpu"="z196" {\n%r = uitofp i64 %a to float\nret float %r\n}'
    assert "CELGBR" in selected(ir)
    assert "CELGBR" not in selected(ir, cpu="z10")


def test_ir_for_another_target_needs_a_triple():
    ir = 'target triple = "x86_64-linux"\ndefine void @f() "target-cpu"="x86-64" { ret void }'
    with pytest.raises(IrError, match="no selection data for X86; it has for SystemZ"):
        selected(ir)
    assert "x86" not in selected(ir, triple="s390x-linux-gnu")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("%r = va_arg ptr %p, i64", "the instruction `va_arg` is not supported"),
        ("%r = atomicrmw uinc_wrap ptr %p, i64 1 seq_cst", "`atomicrmw uinc_wrap` is not supported"),
        ("%r = load atomic i64, ptr %p acquire, align 4", "must be aligned to 8 bytes"),
        ("%r = load atomic i64, ptr %p release, align 8", "needs one of these orderings"),
        ("%r = load i64, ptr %p acquire, align 8", "must be `atomic`"),
        ("%r = extractvalue { i64 } zeroinitializer, 1", "`{ i64 }` has no member 1"),
        ("%r = extractvalue { i64 } { i32 1 }, 0", "this aggregate is not of type `{ i64 }`"),
        ("%r = load [99 x [99 x i8]], ptr %p", "has more than 1024 parts"),
        ("%r = ptrtoint ptr blockaddress(@f, %no) to i64", "`%no` is not a block of `@f`"),
        ("call void @llvm.va_start.p0(ptr %p)\n%r = freeze i64 %a", "must be in a variadic function"),
        ("%w = udiv i129 1, 1\n%r = trunc i129 %w to i64", "SystemZ has no pattern for `i256 = G_UDIV"),
        ('%r = call i64 asm "", "=r"()', "`asm` is not supported"),
        ("%r = load half, ptr %p", "a value of type `half` is not supported"),
        ("%r = load i64, ptr addrspace(1) null", "`addrspace` is not supported"),
        ("%r = call i64 @llvm.readcyclecounter()", "the intrinsic `llvm.readcyclecounter` is not supported"),
        ("%r = call i64 %p(ptr byval(i64) %p)", "`byval` is not supported"),
        ("%r = call ghccc i64 %p()", "the calling convention `ghccc` is not supported"),
        ("%r = call i64 %p(<2 x i64> undef)", "SystemZ's calling convention has no way to pass `v2i64`"),
        ("%r = load i64, ptr @missing", "`@missing` is not declared"),
        ("%r = add i64 %a, %missing", "`%missing` is not defined"),
        ("%r = add i32 %a, 1", "`%a` is `i64` elsewhere, and `i32` here"),
        ("%r = fadd i64 %a, %a", "`fadd` does not take `i64`"),
        ("%r = add i64 %a, 1.0", "`1.0` is not of type `i64`"),
        ("%r = add i64 %a", "the statement ends too soon"),
        ("%r = add i64 %a ? 1", "cannot read the IR from `? 1` on"),
        ("%r = load i64, ptr %p, align 3", "an alignment must be a power of two"),
        ("%r = zext i64 %a to i64", "`zext` cannot turn `i64` into `i64`"),
        ("%q = alloca %loop\n%r = ptrtoint ptr %q to i64", "holds itself"),
        ("%a = add i64 1, 1", "`%a` is defined twice"),
        ("%r = add i64 %r, 1", "`%r` is used where its definition may not have run"),
        ("br label %nowhere", "the block `%nowhere` is not defined"),
    ],
)
def test_a_refusal_has_its_line_and_reason(line, reason):
    before = "%loop = type { %loop }\n\n"
    with pytest.raises(IrError) as refusal:
        code(line, before)
    assert reason in str(refusal.value)
    assert refusal.value.line == 5


def test_a_definition_must_be_on_every_path():
    with pytest.raises(IrError, match="`%r` is used where") as refusal:
        code("br i1 undef, label %one, label %two\none:\n%r = add i64 %a, 1\nbr label %two\ntwo:")
    assert refusal.value.line == 8


def test_damaged_ir_is_selected_or_refused():
    random, words = Random(1), re.findall(r"\s+|[^\s,]+|,", AWKWARD)
    for _ in range(150):
        damaged = list(words)
        damaged[random.randrange(len(words))] = random.choice(["", random.choice(words)])
        try:
            assert "body:" in select_module("".join(damaged), Options())
        except IrError as refusal:
            assert 0 <= refusal.line <= AWKWARD.count("\n") + 1


FILE = """\
# RUN: llc -mtriple=s390x-linux-gnu -run-pass=none -o - %s
--- |
  declare i64 @g(i64)
  define i64 @f(i64 %a) {
    %r = call i64 @g(i64 %a)
    ret i64 %r
  }

  define void @h() {
    %v = va_arg ptr null, i8
    ret void
  }
..."""


def _offers(text, at):
    return selections_at(Engine().analyze(text), text.index(at), Options())


@pytest.mark.parametrize("text", [FILE, FILE.removesuffix("..."), FILE.replace("\n", "\r\n") + "\r\n"])
def test_the_editor_appends_a_machine_function(text):
    (offer,) = _offers(text, "call")
    after = apply_edits(text, offer.edits)
    assert after.startswith(text) and "CallBRASL @g" in after
    assert after.count("\r") in (0, after.count("\n"))
    assert Engine().analyze(after).diagnostics == [] and _offers(after, "call") == []
    assert llc_complaint(after) is None


def test_the_editor_says_why_not():
    assert _offers(FILE, "@h")[0].refusal == "line 10: the instruction `va_arg` is not supported"
    assert _offers(FILE, "declare") == _offers(FILE, "RUN") == []


@pytest.mark.parametrize(
    ("type", "written", "double"),
    [
        ("float", "1.000000e-01", "0x3FB99999A0000000"),
        ("float", "f0x3FC00000", "0x3FF8000000000000"),
        ("float", "-inf", "0xFFF0000000000000"),
        ("float", "+qnan", "0x7FF8000000000000"),
        ("float", "1.4e-45", "0x36A0000000000000"),
        ("double", "-0.0", "0x8000000000000000"),
        ("fp128", "1.0e-01", "0xL999999999999999A3FFB999999999999"),
        ("fp128", "-inf", "0xL0000000000000000FFFF000000000000"),
        ("double", "+nan(0x5)", "0x7FF8000000000005"),
        ("double", "-snan(0x1)", "0xFFF0000000000001"),
    ],
)
def test_constants_as_llvm_23_writes_them(type, written, double):
    ir = f"define {type} @f() {{\nret {type} {written}\n}}"
    assert f"G_FCONSTANT {type} {double}" in selected(ir, is_generic=True)
