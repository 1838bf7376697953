"""What C needs beyond arithmetic. The `selection` campaign runs it as clang writes it; these are the corners."""

import re

import pytest

from mirls_backend.engine import Options, TargetFlags
from mirls_backend.selector import select_function, select_module
from tests.backend.selector.test_selecting import code, selected
from tests.campaigns.execution.targets.systemz.machine import MACHINE
from tests.campaigns.execution.toolchain import Toolchain
from tests.campaigns.selection.campaign import run_tool
from tests.support import require

PIC = '!llvm.module.flags = !{!0}\n!0 = !{i32 8, !"PIC Level", i32 2}'
LLC = ["llc-22", f"-mtriple={MACHINE.triple}", "-filetype=obj", "-verify-machineinstrs"]

CALLEES = """
define { i8, double, [2 x i64], float } @in_registers({ i8, [2 x i64] } %s, i1 %c) {
  %a = extractvalue { i8, [2 x i64] } %s, 1
  %r = insertvalue { i8, double, [2 x i64], float } { i8 7, double 1.5, [2 x i64] undef, float 2.0 }, [2 x i64] %a, 2
  %t = select i1 %c, { i8, double, [2 x i64], float } %r, { i8, double, [2 x i64], float } zeroinitializer
  ret { i8, double, [2 x i64], float } %t
}
define <{ [5 x i8], i64 }> @in_memory(i64 %a, {} %nothing) {
  br label %loop
loop:
  %s = phi <{ [5 x i8], i64 }> [ <{ [5 x i8] c"a\\\\\\FFb\\00", i64 0 }>, %0 ], [ %t, %loop ]
  %n = extractvalue <{ [5 x i8], i64 }> %s, 1
  %t = insertvalue <{ [5 x i8], i64 }> %s, i64 %a, 1
  %same = icmp eq i64 %n, %a
  br i1 %same, label %end, label %loop
end:
  %u = freeze <{ [5 x i8], i64 }> %s
  ret <{ [5 x i8], i64 }> %u
}
define i128 @by_reference(i64, i64, i64, i128 %a, fp128 %x, i100 %b) {
  %c = sext i100 %b to i128
  %d = fptosi fp128 %x to i128
  %e = mul i128 %a, %c
  %r = sub i128 %e, %d
  ret i128 %r
}
"""
CALLERS = """
define i64 @f0(i64 %a, i64 %b, ptr %m) {
  %s = load { i8, [2 x i64] }, ptr %m
  %c = trunc i64 %a to i1
  %r = call { i8, double, [2 x i64], float } @in_registers({ i8, [2 x i64] } %s, i1 %c)
  store { i8, double, [2 x i64], float } %r, ptr %m
  ret i64 0
}
define i64 @f1(i64 %a, i64 %b, ptr %m) {
  %r = call <{ [5 x i8], i64 }> @in_memory(i64 %a, {} {})
  store <{ [5 x i8], i64 }> %r, ptr %m
  ret i64 0
}
define i64 @f2(i64 %a, i64 %b, ptr %m) {
  %w = load i128, ptr %m
  %x = sitofp i64 %a to fp128
  %y = sext i64 %b to i100
  %r = call i128 @by_reference(i64 1, i64 2, i64 3, i128 %w, fp128 %x, i100 %y)
  store i128 %r, ptr %m
  ret i64 0
}
define i64 @f3(i64 %a, i64 %b, ptr %m) {
  %v = load <8 x i16>, ptr %m
  %c = icmp slt <8 x i16> %v, zeroinitializer
  store <8 x i1> %c, ptr %m
  %w = bitcast <8 x i16> %v to <2 x i64>
  %i = and i64 %a, 1
  %x = insertelement <2 x i64> %w, i64 %b, i64 %i
  %y = bitcast <2 x i64> %x to <4 x i32>
  %z = shufflevector <4 x i32> %y, <4 x i32> splat (i32 9), <2 x i32> <i32 5, i32 2>
  %r = bitcast <2 x i32> %z to i64
  ret i64 %r
}
define i64 @f5(i64 %a, i64 %b, ptr %m) {
  %v = load <4 x i64>, ptr %m
  %c = icmp slt <4 x i64> %v, zeroinitializer
  %first = call i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1> %c, i1 false)
  %last = call i64 @llvm.experimental.vector.extract.last.active.v4i64(<4 x i64> %v, <4 x i1> %c, i64 %a)
  %least = call i64 @llvm.vector.reduce.umin.v4i64(<4 x i64> %v)
  %known = call i1 @llvm.is.constant.i64(i64 %a)
  %s = add i64 %first, %last
  %t = xor i64 %s, %least
  %r = select i1 %known, i64 0, i64 %t
  ret i64 %r
}
define i64 @f4(i64 %a, i64 %b, ptr %m) {
  %old = trunc i64 %a to i8
  %both = cmpxchg ptr %m, i8 %old, i8 1 seq_cst monotonic
  %byte = extractvalue { i8, i1 } %both, 0
  %r = zext i8 %byte to i64
  ret i64 %r
}
"""
# llc crashes on this intrinsic.
LAST_ACTIVE = """
define i64 @last.active.v4i64(<4 x i64> %v, <4 x i1> %c, i64 %a) {
  %bits = bitcast <4 x i1> %c to i4
  %after = call i4 @llvm.cttz.i4(i4 %bits, i1 false)
  %index = sub i4 3, %after
  %lane = extractelement <4 x i64> %v, i4 %index
  %none = icmp eq i4 %bits, 0
  %r = select i1 %none, i64 %a, i64 %lane
  ret i64 %r
}
"""


def _built(ir, path, *, is_ours):
    if is_ours:
        ir = select_module(ir, Options(target=TargetFlags(MACHINE.triple)))
    elif "last.active" in ir:
        ir = ir.replace("llvm.experimental.vector.extract.", "") + LAST_ACTIVE
    path.write_text(ir)
    run_tool(*LLC, *["-x=mir", "-start-before=finalize-isel"] * is_ours, path, "-o", path.with_suffix(".o"))
    return path.with_suffix(".o")


def test_structs_and_wide_values_are_passed_as_llc_passes_them(tmp_path):
    for tool in MACHINE.tools:
        require(tool)
    declarations = "\n".join(re.findall(r"^define(.*) \{$", CALLEES, re.MULTILINE))
    callers = re.sub("(?m)^", "declare", declarations) + CALLERS
    (their_callers, our_callers), (their_callees, our_callees) = (
        [_built(ir, tmp_path / f"{name}{is_ours}.ir", is_ours=is_ours) for is_ours in (False, True)]
        for name, ir in (("callers", callers), ("callees", CALLEES))
    )
    run = Toolchain(MACHINE, tmp_path).run
    expected = run(their_callers, their_callees)
    assert len(expected) == 6
    assert run(our_callers, their_callees) == expected == run(their_callers, our_callees)


@pytest.mark.parametrize(
    ("declaration", "how"),
    [
        ("@g = external global i8", "LARL @g"),
        (f"@g = dso_local global i8 0\n{PIC}", "LARL @g"),
        (f"@g = external global i8\n{PIC}", "@GOT"),
        ("@g = extern_weak global i8", "@GOT"),
        ("@g = internal global i8 0, align 1", "@GOT"),
        ("@g = internal thread_local(localexec) global i8 0", "@INDNTPOFF"),
    ],
)
def test_a_global_is_reached_as_its_linkage_demands(declaration, how):
    assert how in code("%r = ptrtoint ptr @g to i64", declaration)[0]


@pytest.mark.parametrize(
    ("line", "opcodes"),
    [
        ("store atomic i64 %a, ptr %p seq_cst, align 8", "STG Serialize"),
        ("store atomic i64 %a, ptr %p release, align 8", "STG"),
        ("%unused = load atomic i64, ptr %p acquire, align 8", "LG"),
        ("fence seq_cst", "Serialize"),
        ('fence syncscope("singlethread") seq_cst', "MEMBARRIER"),
        ('call void asm sideeffect "", "~{memory}"() #1, !srcloc !3', "MEMBARRIER"),
        ("%unused = atomicrmw or ptr %p, i64 %a monotonic", "LAOG"),
    ],
)
def test_atomics_keep_their_order(line, opcodes):
    lines = code(f"{line}\n%r = freeze i64 %a", cpu="z196")
    assert re.findall(r"\b[A-Z]\w+", " ".join(lines)) == opcodes.split()


def test_a_cpu_without_the_instruction_calls_the_library():
    ir = "define float @f(float %x) {\n%r = call float @llvm.floor.f32(float %x)\nret float %r\n}"
    assert "&floorf" in selected(ir, cpu="z10") and "FIEBRA 7" in selected(ir, cpu="z196")


LABELS = """
@table = constant [2 x ptr] [ptr blockaddress(@f, %2), ptr blockaddress(@f, %never)]
define ptr @f(ptr %0) {
  indirectbr ptr %0, [label %2, label %2]
2:
  ret ptr blockaddress(@f, %2)
never:
  ret ptr null
}
"""


def test_a_stub_keeps_the_labels_that_can_be_reached():
    text = selected(LABELS)
    assert "[ptr blockaddress(@f, %label0), ptr inttoptr (i32 1 to ptr)]" in text
    assert "bb.1 (ir-block-address-taken %ir-block.label0):" in text


def test_beside_its_own_ir_a_block_keeps_its_number():
    text = select_function(LABELS, "f", Options(target=TargetFlags(MACHINE.triple)))
    assert "LARL blockaddress(@f, %ir-block.2)" in text


@pytest.mark.parametrize("version", [19, 20, 21, 23])
def test_every_version_of_llvm_can_be_selected_for(version):
    options = Options(llvm_version=version, target=TargetFlags(MACHINE.triple))
    assert "CallBRASL &__fixtfti" in select_module(CALLEES + CALLERS + LABELS, options)
