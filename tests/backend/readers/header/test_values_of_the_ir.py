"""Constants, DWARF names, kinds of metadata and mnemonics: each right and wrong, with llc as the judge."""

import pytest

from tests.support import analyze, llc_complaint

FILE = """
--- |
  @g = global i32 0
  %T = type {{ i32 }}
  define void @f() {{
    br label %1
  1:
    br label %next
  next:
    ret void
  }}
  !0 = !DILocalVariable(name: "x", scope: !2)
  !1 = !DILocation(line: 1, scope: !2)
  !2 = distinct !DISubprogram(name: "f")
...
---
name: f
constants: [ {{ id: 0, value: '{}' }} ]
body: |
  bb.0:
    {}
"""


def judge(is_right, constant="i8 0", line="KILL", flags="-mtriple=aarch64"):
    analysis = analyze(FILE.format(constant, line), flags)
    errors = [found.message for found in analysis.diagnostics if found.rule.severity == "error"]
    assert len(errors) == (not is_right), errors
    assert (llc_complaint(analysis.text, flags) is None) == is_right


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("[2 x i32] [i32 1, i32 2]", "[3 x i32] [i32 1, i32 2]"),
        ("[1 x [1 x float]] [[1 x float] [float 0.5]]", "[1 x [1 x float]] [[1 x float] [float 0.1]]"),
        ('[2 x i8] c"a\\00"', '[4 x i8] c"a\\00"'),
        ("{ i32, i8 } { i32 1, i8 2 }", "{ i32, i8 } { i32 1, i16 2 }"),
        ("<{ i32 }> <{ i32 1 }>", "<{ i32 }> { i32 1 }"),
        ("{ i32 } zeroinitializer", "%T zeroinitializer"),
        ("<2 x i32> splat (i32 1)", "<2 x i32> splat (i8 1)"),
        ("[1 x ptr] [ptr @g]", "[1 x i32] [i32 null]"),
        ("ptr blockaddress(@f, %next)", "ptr blockaddress(@f, %1)"),
        ("ptr getelementptr inbounds (i8, ptr @g, i64 1)", "ptr blockaddress(@f, %none)"),
        ("i32 1 ; one", "i32 1 2"),
        ("float 0x7FF8000020000000", "float 0x7FF8000000000001"),
        ("half 0xH3C00", "float 0xH3C00"),
    ],
)
def test_constants(right, wrong):
    judge(True, constant=right)
    judge(False, constant=wrong)


@pytest.mark.parametrize(
    ("line", "right", "wrong"),
    [
        ("KILL !DIExpression({}, 4)", "DW_OP_plus_uconst", "DW_OP_plus_const"),
        ("KILL !DIExpression({})", "DW_OP_breg31", "DW_OP_breg32"),
        ("KILL !DIExpression(DW_OP_LLVM_convert, 8, {})", "DW_ATE_signed", "DW_ATE_sined"),
        ("KILL debug-location !DILocation(line: 1, scope: {})", "!2", "!0"),
        ("KILL debug-location !DILocation(line: 1, scope: !2, inlinedAt: {})", "!1", "!2"),
        ("KILL debug-location !DILocation(line: 1, scope: !2, column: {})", "1", "true"),
        ("KILL debug-location !DILocation(line: 1, scope: !2, isImplicitCode: {})", "true", "1"),
    ],
)
def test_debug_information(line, right, wrong):
    judge(True, line=line.format(right))
    judge(False, line=line.format(wrong))


@pytest.mark.parametrize(
    ("line", "is_right"),
    [
        ("S_DELAY_ALU .id0_VALU_DEP_1_skip_SKIP_2_id1_NONE", True),
        ("S_DELAY_ALU .id0_VALU_DEPS_1", False),
        ("S_DELAY_ALU .id0_NONE_skip_NEXT", False),
        ("S_NOP .id0_NONE", False),
    ],
)
def test_mnemonics(line, is_right):
    judge(is_right, line=line, flags="-mtriple=amdgcn -mcpu=gfx1100")


@pytest.mark.parametrize(
    ("cpu", "mnemonic", "said"),
    [("gfx900", ".Lgkmcnt_15", "less than 15"), ("gfx1100", ".Vmcount_0", "`Vmcnt`, `Expcnt` or `Lgkmcnt`")],
)
def test_counters(cpu, mnemonic, said):
    found = analyze(f"S_WAITCNT {mnemonic}\nS_ENDPGM 0", f"-mtriple=amdgcn -mcpu={cpu}", 23).diagnostics
    assert [said in each.message for each in found] == [True]
