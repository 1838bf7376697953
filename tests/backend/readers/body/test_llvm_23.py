"""What LLVM 23 reads. No llc of that version is packaged, so these verdicts were taken from its library."""

import pytest

from mirls import BuildError, ModuleBuilder
from mirls_backend.engine import Engine, Options
from mirls_backend.engine.fixing import fix_all
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.ide.hover import hover
from mirls_backend.source.text_edits import apply_edits
from tests.support import analyze, check, function_of, source

AARCH64 = "-mtriple=aarch64"
X86 = "-mtriple=x86_64"
AMDGPU = "-mtriple=amdgcn -mcpu=gfx1100"
BODY = "\nbody: |\n  bb.0:\n"
IR = "--- |\n  define void @{}() {{ ret void }}\n  !0 = !{{}}\n...\n---\nname: {}\nbody: |\n  bb.0:\n    {}\n"
TWO_REGISTERS = "registers:\n- {{ id: 0, class: gpr64 }}\n- {{ id: 1, class: gpr64, {} }}" + BODY
PUSH = "$sp = frame-setup STMDB_UPD $sp, 14, $noreg, killed $r11\n"


def findings(snippet, flags=AARCH64, llvm=23):
    found = analyze(snippet, flags, llvm).diagnostics
    return [d for d in found if d.rule.severity == "error" or d.rule.name == "unreadable-output"]


def rules(snippet, flags=AARCH64, llvm=23):
    return [found.rule.name for found in findings(snippet, flags, llvm)]


def generic(line, *types):
    return "".join(f"%{n}:_({type}) = G_IMPLICIT_DEF\n" for n, type in enumerate(types)) + line


@pytest.mark.parametrize(
    ("snippet", "flags"),
    [
        ("%0:_(<4 x bf16>) = G_IMPLICIT_DEF", AARCH64),
        ("$w0 = LDRWui $sp, 0 :: (load (f32))", AARCH64),
        ("%0:_(s32) = G_FCONSTANT float f0x497FBFF0", AARCH64),
        ("%0:_(s32) = G_FCONSTANT float 0.1", AARCH64),
        ("%0:_(s128) = G_FCONSTANT fp128 1.5", AARCH64),
        ("constants: [ { id: 0, value: '<2 x fp128> <fp128 +nan(0x1), fp128 -inf>' } ]" + BODY, AARCH64),
        ("constants: [ { id: 0, value: 'float -0x1.8p-3' } ]" + BODY, AARCH64),
        ("constants: [ { id: 0, value: 'b8 1' } ]" + BODY, AARCH64),
        ('INLINEASM &"", sideeffect attdialect, regdef:GPR32, def $w0, imm, 1', AARCH64),
        ("$x0 = lr-split COPY $sp", AARCH64),
        (IR.format("f", "f", "KILL pcsections !0, mmra !0, cfi-type 1"), AARCH64),
        (IR.format("0", "''", "KILL @0"), AARCH64),
        ("CFI_INSTRUCTION llvm_register_pair $x0, $x1, 32, $x2, 32", AARCH64),
        ("CFI_INSTRUCTION llvm_vector_registers $x0, $x1, 0, 32, $x2, 1, 32", AARCH64),
        ("CFI_INSTRUCTION llvm_vector_offset $x0, 32, $x1, 64, -4", AARCH64),
        ("CFI_INSTRUCTION llvm_vector_register_mask $x0, $x1, 32, $x2, 64", AARCH64),
        ("%0:gpr32 = IMPLICIT_DEF\n%1:gpr64 = SUBREG_TO_REG %0, %subreg.sub_32", AARCH64),
        (generic("%1:_(s32) = G_CTLZ_ZERO_POISON %0", "s32"), AARCH64),
        (TWO_REGISTERS.format("split-from: '%0', assigned-phys: '$x0'"), AARCH64),
        ("frameInfo: { framePointerPolicy: non-leaf }" + BODY, AARCH64),
        ("prefetch-targets: [ 'bb_id 1, 0, 2' ]" + BODY, AARCH64),
        ("machineFunctionInfo: { minNumAGPRs: 4 }" + BODY, AMDGPU),
        ("S_WAITCNT .Vmcnt_0_Lgkmcnt_62\nS_WAITCNT_DEPCTR .AllOff", AMDGPU),
        ("machineFunctionInfo: { params: [ v4f32 ] }" + BODY, "-mtriple=wasm32"),
    ],
)
def test_what_is_new_is_right_in_23_and_says_so_in_22(snippet, flags):
    assert rules(snippet, flags) == []
    assert {found.right_in for found in findings(snippet, flags, 22)} == {(23,)}


@pytest.mark.parametrize(
    "snippet",
    ["$x0 = nonnull COPY $sp", "$x0 = bb-prolog COPY $sp", TWO_REGISTERS.format("anti-hints: [ '%0' ]")],
)
def test_the_main_branch_is_dated_24(snippet):
    assert [found.right_in for found in findings(snippet)] == [(24,)]
    assert rules(snippet, llvm=24) == []


def test_newer_syntax_hides_nothing_else_on_its_line():
    snippet = generic("%1:_(i64) = lr-split G_ADD %0, %0", "s32")
    assert sorted(rules(snippet, llvm=22)) == ["generic-type", "newer-syntax", "newer-syntax"]


@pytest.mark.parametrize(
    ("line", "types", "where_kinds_differ", "elsewhere"),
    [
        ("%1:_(s32) = COPY %0", ["f32"], [], []),
        ("%1:_(i32) = COPY %0", ["f32"], ["copy-size"], []),
        ("%1:_(bf16) = COPY %0", ["f16"], ["copy-size"], []),
        ("%1:_(s32) = COPY %0(i32)", ["f32"], ["conflicting-register-class"], []),
        ("%1:_(f32) = COPY %0(s32)", ["i32"], [], []),
        ("%2:_(s32) = G_ADD %0, %1", ["i32", "f32"], [], []),
        ("%2:_(i32) = G_ADD %0, %1", ["s32", "f32"], ["generic-type"], []),
        ("%1:_(f32) = G_BITCAST %0", ["i32"], [], ["generic-type"]),
        ("%1:_(s32) = G_BITCAST %0", ["i32"], [], ["generic-type"]),
        ("%1:_(<2 x f32>) = G_BUILD_VECTOR %0, %0", ["i32"], ["generic-type"], []),
        ("%1:_(<2 x i32>) = G_FPTOSI %0", ["<2 x f32>"], [], []),
        ("%1:_(<2 x i64>) = G_SEXT %0", ["<2 x s32>"], [], []),
    ],
)
def test_integers_and_floats_mix_as_the_target_allows(line, types, where_kinds_differ, elsewhere):
    assert rules(generic(line, *types)) == where_kinds_differ
    assert rules(generic(line, *types), X86) == elsewhere


@pytest.mark.parametrize(
    ("snippet", "rule"),
    [
        ("%0:_(bf32) = G_IMPLICIT_DEF", "invalid-literal"),
        ("%0:_(s32) = G_FCONSTANT float f0x3C00", "invalid-literal"),
        ("%0:_(s16) = G_FCONSTANT half 65520.0", "invalid-literal"),
        ("%0:_(s32) = G_FCONSTANT float 1.0e-50", "invalid-literal"),
        ("%0:_(s64) = G_FCONSTANT double 1.0e99999999999999999999", "invalid-literal"),
        ("%0:_(s32) = G_FCONSTANT float 0x3FF0000000000001", "invalid-literal"),
        ('INLINEASM &"", sideeffect mayloud', "invalid-operand"),
        ('INLINEASM &"", imm, 1', "invalid-operand"),
        ('INLINEASM &"", 0, regdef:GR32, def $w0', "unknown-register-class"),
        ('INLINEASM &"", 0, mem:zz, $sp', "invalid-operand"),
        ('INLINEASM &"", 0, reguse tiedto:$w0, $wzr', "invalid-literal"),
        ('INLINEASM &"", 0, regdef', "inline-asm"),
        ('INLINEASM &"", 0, imm, 1, $sp', "inline-asm"),
        ("KILL imm", "invalid-operand"),
        ("CFI_INSTRUCTION llvm_register_pair $x0, $x1, -1, $x2, 32", "invalid-literal"),
        (TWO_REGISTERS.format("split-from: '%1'"), "invalid-value"),
        (TWO_REGISTERS.format("assigned-phys: '$noreg'"), "invalid-value"),
        ("prefetch-targets: [ 'bb_id 1' ]" + BODY, "invalid-value"),
        (generic("%1:_(f32) = G_FPEXTLOAD %0 :: (load (f32))", "p0"), "generic-memory"),
        (generic("G_FPTRUNCSTORE %0, %1 :: (store (f64))", "f64", "p0"), "generic-memory"),
        (generic("G_MEMSET_INLINE %0, %1, %2 :: (load (s8))", "p0", "s8", "s64"), "generic-memory"),
        (generic("%1:_(<2 x s32>) = G_EXTRACT_SUBVECTOR %0, 4", "<vscale x 4 x s32>"), "generic-operand"),
        (generic("%1:_(<vscale x 2 x s32>) = G_EXTRACT_SUBVECTOR %0, 0", "<4 x s32>"), "generic-type"),
    ],
)
def test_mistakes_in_the_new_syntax(snippet, rule):
    assert rules(snippet) == [rule]


def test_a_scalable_vector_has_fixed_parts():
    snippet = generic("%1:_(<4 x s32>) = G_EXTRACT_SUBVECTOR %0, 0", "<vscale x 2 x s32>")
    assert (rules(snippet), rules(snippet, llvm=22)) == ([], ["generic-type"])


def test_flags_in_words_are_the_numbers_that_they_stand_for():
    line = (
        'INLINEASM &"", sideeffect mayload, regdef, def $eax, reguse tiedto:$0, $eax, mem:m, $rsp, 1, $noreg'
    )
    (asm,) = function_of(line + ", 0, $noreg, implicit $rsp", X86, 23).instructions()
    assert [asm.immediate(index) for index in (1, 2, 4, 6)] == [9, 10, 2147483657, 262190]


CALL = "CallBRASL &g, csr_systemz_elf"


@pytest.mark.parametrize(
    ("snippet", "flags"),
    [
        ("%0:_(s32) = G_FCONSTANT float +inf", AARCH64),
        ('INLINEASM &"", attdialect, regdef, def $w0, def $w1, imm, 1', AARCH64),
        ('INLINEASM &"", attdialect, func, &g', AARCH64),
        ('INLINEASM &"", attdialect, reguse:GPR32 foldable, $wzr', AARCH64),
        ("$i2 = SETHIi target-flags(<unknown>) &g", "-mtriple=sparc"),
        ("constants: [ { id: 0, value: 'ptr @f' } ]" + BODY, AARCH64),
        ("machineFunctionInfo: { scavengeFI: '%stack.3' }" + BODY, AMDGPU),
        ("V_CMP_GE_U32_e32 1, undef $vgpr1, implicit-def $vcc_lo, implicit $exec", AMDGPU),
        ("$r0 = t2ADCri undef $r0, 0, 14, $noreg, $noreg, implicit undef $cpsr", "-mtriple=thumbv7"),
        ("CFI_INSTRUCTION def_cfa_offset <mcsymbol >16", AARCH64),
        ("BCCLR 76, undef $cr0, implicit undef $lr8, implicit $rm", "-mtriple=powerpc64le"),
        (
            "fixedStack: [ { id: 0, size: 4 } ]" + BODY + "    %0:_(p5) = G_FRAME_INDEX %fixed-stack.0\n"
            "    %1:_(s32) = G_LOAD %0 :: (invariant load (p0) from %fixed-stack.0, addrspace 5)",
            AMDGPU,
        ),
        ("UCOM_FIPr $st2, implicit-def $eflags, implicit-def $fpsw, implicit $fpcw", "-mtriple=x86_64"),
        (PUSH + "$r11 = frame-setup MOVr $sp, 14, $noreg, $noreg", "-mtriple=armv7-linux-gnueabihf"),
        ("$x3 = ADDIStocHA8 $x2, &g", "-mtriple=powerpc64le"),
        (
            "callSites: [ { bb: 5, offset: 0 } ]" + BODY + f"  bb.5:\n    {CALL}",
            "-mtriple=s390x -emit-call-site-info",
        ),
    ],
)
def test_what_23_prints_and_cannot_read_is_a_hint(snippet, flags):
    assert rules(snippet, flags) == ["unreadable-output"]
    assert "error" in {found.rule.severity for found in findings(snippet, flags, 22)}


def test_a_frame_register_that_no_prologue_sets_needs_a_value():
    assert rules(PUSH, "-mtriple=armv7-linux-gnueabihf") == ["undefined-register"]


WIDEN = "%0:gpr32 = IMPLICIT_DEF\n%1:gpr64 = SUBREG_TO_REG {}killed %0, %subreg.sub_32"
INFO = "machineFunctionInfo:{}" + BODY


@pytest.mark.parametrize(
    ("old", "new", "flags"),
    [
        (WIDEN.format("0, "), WIDEN.format(""), AARCH64),
        (
            generic("%1:_(s32) = G_CTTZ_ZERO_UNDEF %0", "s32"),
            generic("%1:_(s32) = G_CTTZ_ZERO_POISON %0", "s32"),
            AARCH64,
        ),
        ("$w0 = COPY $wzr(s32)", "$w0 = COPY $wzr", AARCH64),
        (
            INFO.format("\n  noSignedZerosFPMath: false\n  # stays\n  ldsSize: 0"),
            INFO.format("\n  # stays\n  ldsSize: 0"),
            AMDGPU,
        ),
        (INFO.format(" { noSignedZerosFPMath: false, ldsSize: 0 }"), INFO.format(" { ldsSize: 0 }"), AMDGPU),
        (INFO.format("\n  wasmEHFuncInfo: {}"), INFO.format(""), "-mtriple=wasm32"),
    ],
)
def test_what_23_dropped_names_the_versions_that_have_it_and_is_upgraded(old, new, flags):
    check(old, flags)
    assert [found.right_in for found in findings(old, flags)] == [(19, 20, 21, 22)]
    assert fix_all(Engine(Options(llvm_version=23)), source(old, flags)).text == source(new, flags)
    assert rules(new, flags) == []


def test_a_dropped_key_that_said_something_is_not_removed_unasked():
    (found,) = findings(INFO.format(" { noSignedZerosFPMath: true }"), AMDGPU)
    assert [fix.is_safe for fix in found.fixes] == [False]


def test_unnamed_functions_take_those_of_the_ir_in_order():
    ir = "--- |\n  define void @0(ptr %a) { ret void }\n  define void @1(ptr %b) { ret void }\n...\n"
    function = "---\nname: ''" + BODY + "    $w0 = LDRWui $sp, 0 :: (load (s32) from %ir.{})\n...\n"
    assert rules(ir + function.format("a") + function.format("b")) == []
    assert rules(ir + function.format("b")) == ["undefined-ir-name"]


@pytest.mark.parametrize(
    ("marked", "flags", "said"),
    [
        (
            "%0:_(<4 x ‸f32>) = G_IMPLICIT_DEF",
            AARCH64,
            ["4 floating-point numbers of 32", "128 bits", "G_BITCAST"],
        ),
        ("%0:_(‸i8) = G_IMPLICIT_DEF", X86, ["an integer of 8 bits", "X86 reads `i8` as `s8`"]),
        ("$w0 = LDRWui $sp, 0 :: (load (‸p1))", AARCH64, ["address space 1"]),
        ("%0:_(f32) = G_FCONSTANT float ‸f0x3FC00000", AARCH64, ["`1.5`", "24 bits"]),
        ("%0:_(bf16) = G_FCONSTANT ‸bfloat 0.1", AARCH64, ["`0.10009765625`"]),
        ("%0:_(f16) = G_FCONSTANT half ‸-inf", AARCH64, ["`-inf`"]),
        ('INLINEASM &"", ‸unwind', AARCH64, ["exception"]),
        ('INLINEASM &"", 0, ‸regdef:GPR32, def $w0', AARCH64, ["register output", "class `gpr32`"]),
        ('INLINEASM &"", 0, reguse tiedto:‸$0, $wzr', AARCH64, ["tied to `$0`"]),
        ('INLINEASM &"", 0, mem:‸Q, $sp', AARCH64, ["constraint `Q`"]),
        ("%1:gpr64 = SUBREG_TO_REG $wzr, ‸1", AARCH64, ["subregister index"]),
        ("$x0 = ‸lr-split COPY $sp", AARCH64, ["split a live range"]),
        ("frameInfo: { ‸framePointerPolicy: all }" + BODY, AARCH64, ["frame pointer"]),
    ],
)
def test_hovers(marked, flags, said):
    text = source(marked, flags)
    shown = hover(Engine(Options(llvm_version=23)).analyze(text.replace("‸", "")), text.index("‸")).markdown
    assert all(words in shown for words in said), shown


@pytest.mark.parametrize(
    ("triple", "cast"), [("aarch64", "G_BITCAST"), ("x86_64", "COPY"), ("wasm32", "G_BITCAST")]
)
def test_the_builder_takes_the_new_types(triple, cast):
    module = ModuleBuilder(triple, llvm_version=23)
    block = module.function("f").block()
    block.cast("<2 x f32>", block.constant("<2 x i32>", 1))
    block.float_constant("bf16", 0.1)
    text = module.text()
    assert "%0:_(i32) = G_CONSTANT i32 1" in text
    assert f"%2:_(<2 x f32>) = {cast} %1" in text
    assert "%3:_(bf16) = G_FCONSTANT bfloat 0x3FB9A00000000000" in text


def test_formatting_leaves_what_23_prints():
    text = source("""
        INLINEASM &"", sideeffect attdialect, regdef:GPR32, def %0:gpr32, reguse tiedto:$0, %1(tied-def 3)
        %2:_(<2 x bf16>) = lr-split G_FCONSTANT float -inf, double +nan(0x1), mmra !0 :: (load (f32))
        CFI_INSTRUCTION llvm_vector_offset $x0, 32, $x1, 64, -4
        KILL target-flags(<unknown>) &g
    """)
    text = text.replace("name: ", "name:            ").replace("body: ", "body:             ")
    assert formatting_edits(text) == []
    untidy = text.replace("regdef:", "regdef : ").replace("effect ", "effect   ")
    assert apply_edits(untidy, formatting_edits(untidy)) == text


def test_the_builder_says_which_version_has_a_type():
    with pytest.raises(BuildError, match="came with LLVM 23"):
        ModuleBuilder("aarch64").function("f").block().undef("f32")
