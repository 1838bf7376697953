"""The assembly in AArch64's hovers is llc's."""

import re
import subprocess
from random import Random

import pytest

from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.symbols import Symbols
from mirls_backend.tables import SHIPPED_VERSIONS
from tests.backend.targets.printing import assembly, printed_odd_lines
from tests.support import function_of, require, source

LINUX = "-mtriple=aarch64-linux-gnu -mattr=+sve2,+sme2,+lse,+cmpbr"
APPLE = "-mtriple=arm64-apple-ios"
NZCV = "implicit-def $nzcv"


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("$d0 = FMOVDi 112", "fmov d0, #1.00000000"),
        ("$w0 = ORRWrs $w1, $w2, 68", "orr w0, w1, w2, lsr #4"),
        ("$w0 = ORRWrs $wzr, $w2, 0", "mov w0, w2"),
        ("$fp = ADDXri $sp, 0, 0", "mov x29, sp"),
        ("$sp = SUBXrx64 $sp, $x1, 26", "sub sp, sp, x1, lsl #2"),
        (f"$xzr = SUBSXri $x1, 1, 12, {NZCV}", "cmp x1, #1, lsl #12"),
        (f"$wzr = ANDSWri $w1, 7, {NZCV}", "tst w1, #0xff"),
        ("$w0 = CSINCWr $wzr, $wzr, 1, implicit $nzcv", "cset w0, eq"),
        ("$x0 = MADDXrrr $x1, $x2, $xzr", "mul x0, x1, x2"),
        ("$x0 = UBFMXri $x1, 61, 60", "lsl x0, x1, #3"),
        ("$w0 = UBFMWri $w1, 4, 11", "ubfx w0, w1, #4, #8"),
        ("$x0 = SBFMXri $x1, 0, 31", "sxtw x0, w1"),
        ("$w0 = MOVNWi 0, 0", "mov w0, #-1"),
        ("$x0 = LDRXui $x1, 0", "ldr x0, [x1]"),
        ("$q0 = LDRQroW $x1, $w2, 1, 1", "ldr q0, [x1, w2, sxtw #4]"),
        ("early-clobber $sp = STPXpre $fp, $lr, $sp, -2", "stp x29, x30, [sp, #-16]!"),
        ("$x0, $q31_q0 = LD2Twov4s_POST $x0, $xzr", "ld2 { v31.4s, v0.4s }, [x0], #32"),
        ("$z1_z2_z3 = LD3W_IMM $p0, $x0, -1", "ld3w { z1.s - z3.s }, p0/z, [x0, #-3, mul vl]"),
        ("$z0 = DUP_ZI_H 255, 8, implicit $vg", "mov z0.h, #-256"),
        ("$z0 = AND_ZI $z0, 39", "and z0.h, z0.h, #0xff"),
        ("ZERO_M 51", "zero {za0.s,za1.s}"),
        (f"$x0 = MRS 56962, {NZCV}", "mrs x0, TPIDR_EL0"),
        (f"$x0 = MRS 55584, {NZCV}", "mrs x0, S3_3_C2_C4_0"),
        ("HINT 34", "hint #34"),
        ("SYSxt 3, 7, 4, 1, $x0", "dc zva, x0"),
        ("TBZW $w0, 3, %bb.0", "tbz w0, #3, .LBB0_0"),
        ("CBWPri 13, $w0, 62, %bb.0", "cblt w0, #63, .LBB0_0"),
        ("$x0 = LOADgot target-flags(aarch64-got) &g", "adrp x0, :got:g; ldr x0, [x0, :got_lo12:g]"),
        ("$w0 = MOVi32imm 305419896", "mov w0, #22136; movk w0, #4660, lsl #16"),
        ("$z0 = MUL_ZPZZ_S_UNDEF $p0, $z1, $z2", "movprfx z0, z1; mul z0.s, p0/m, z0.s, z2.s"),
        ("%0:gpr64 = LDRXui %stack.0, 1", "ldr %0, [%stack.0, #8]"),
        ("%0:gpr32 = ADDWrr undef %1:gpr32, undef %2.sub_32:gpr64", "add %0, %1, %2.sub_32"),
        ("$x0 = MOVi64imm 1311768467463790320", ""),
        ("$x0 = ADDXri $x1, 4096, 0", ""),
        ("$x0 = ANDXri $x1, 8191", ""),
    ],
)
def test_a_line(line, text):
    assert assembly(line, LINUX) == text


@pytest.mark.parametrize(
    ("flags", "line", "text"),
    [
        (APPLE, "$q0 = ADDv4i32 $q1, $q2", "add.4s v0, v1, v2"),
        (APPLE, "$w0 = UMOVvi32 $q1, 2", "mov.s w0, v1[2]"),
        (APPLE, "$x0 = ADRP target-flags(aarch64-page, aarch64-got) &g", "adrp x0, _g@GOTPAGE"),
        (f"{APPLE} -aarch64-neon-syntax=generic", "$q0 = ADDv4i32 $q1, $q2", "add v0.4s, v1.4s, v2.4s"),
        ("-mtriple=aarch64 -mattr=+bti", "HINT 34", "bti c"),
        ("-mtriple=aarch64", "$z0 = ORR_ZZZ $z1, $z1", ""),
    ],
)
def test_the_subtarget_matters(flags, line, text):
    assert assembly(line, flags) == text


@pytest.mark.parametrize(
    ("declaration", "flags", "specifier"),
    [
        ("dso_local thread_local global i8 0", "", ":tprel_lo12_nc:"),
        ("external thread_local global i8", "", ":gottprel_lo12:"),
        ("external thread_local(initialexec) global i8", "-relocation-model=pic", ":gottprel_lo12:"),
    ],
)
def test_a_thread_local_variable_has_the_specifier_of_its_model(declaration, flags, specifier):
    line = "$x0 = LDRXui $x0, target-flags(aarch64-pageoff, aarch64-nc, aarch64-tls) @t"
    ir = f"--- |\n  @t = {declaration}\n  define void @f() {{ ret void }}\n...\n"
    function = function_of(f"{ir}---\nname: f\nbody: |\n  bb.0:\n    {line}\n", f"{LINUX} {flags}")
    shown = Assembly.of(function.target).lines(next(function.instructions()), Symbols(function, 0))
    assert shown == [f"ldr x0, [x0, {specifier}t]"]


@pytest.mark.parametrize("llvm", SHIPPED_VERSIONS)
def test_odd_operands_raise_nothing(llvm):
    def names(tables):
        return [name for name in tables.opcode_names[llvm % 5 :: 40] if not name.startswith("G_")]

    assert printed_odd_lines(LINUX, llvm, Random(llvm), names) > 40


def _made_up(tables, opcode, random):
    operands, unranged = [], 264 if opcode.name.endswith("msl") else 0
    for index, described in enumerate(opcode.operands):
        if described.tied_to is not None:
            operands.append(operands[described.tied_to])
        elif members := described.register_class and described.register_class.registers:
            operands.append(f"${random.choice([*members[:2], members[-1]]).name}")
        else:
            allowed = tables.immediate_range(opcode, index)
            operands.append(str(random.choice([0, allowed.min, allowed.max]) if allowed else unranged))
    operands += [f"implicit-def ${each.name}" for each in opcode.implicit_defs]
    operands += [f"implicit ${each.name}" for each in opcode.implicit_uses]
    results = ", ".join(operands[: opcode.num_defs])
    return f"    {results}{' = ' * bool(results)}{opcode.name} {', '.join(operands[opcode.num_defs :])}\n"


@pytest.mark.parametrize(("triple", "step"), [("aarch64", 1), ("arm64-apple-ios", 5)])
def test_llc_prints_the_same_for_made_up_instructions(triple, step):
    flags, random, head = f"-mtriple={triple} -mattr=+all", Random(triple), "name: f\nbody: |\n  bb.0:\n"
    tables = function_of("bb.0:", flags).target.tables
    opcodes = [tables.opcode(name) for name in tables.opcode_names[::step]]
    lines = [
        _made_up(tables, each, random)
        for each in opcodes
        if tables.assembly_syntax(each) and not each.is_terminator
    ]
    function = function_of(head + "".join(lines), flags)
    shown = [
        Assembly.of(function.target).lines(each, Symbols(function, 0)) for each in function.instructions()
    ]
    text = source(head + "".join(line for line, known in zip(lines, shown, strict=True) if known), flags)
    command = [
        require("llc-22"),
        "-x=mir",
        *flags.split(),
        "-start-before=aarch64-asm-printer",
        "-asm-verbose=0",
    ]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert not done.returncode, done.stderr.partition("*** Bad")[2]
    code = re.sub("(//|;).*", "", done.stdout)
    printed = [" ".join(line.split()) for line in code.split("\n") if line[:1] == "\t" and line[1] != "."]
    assert printed == [line for known in shown for line in known]
    assert len(printed) > 0.95 * len(lines)
