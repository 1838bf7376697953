"""Each target's branch analysis, seen through the errors that it allows. `check` has llc confirm each."""

import pytest

from mirls_backend.facets.branches import Branches
from tests.support import check, function_of

# The flags, a conditional branch to %bb.2, a jump, and a terminator that llc's analysis gives up on.
TARGETS = {
    "systemz": ("-mtriple=s390x", "BRC 14, 8, %bb.2, implicit $cc", "J {}", "BR $r2d"),
    "x86": ("-mtriple=x86_64", "JCC_1 %bb.2, 4, implicit $eflags", "JMP_1 {}", "JMP64r $rax"),
    "aarch64": ("-mtriple=aarch64", "TBZW $w0, 3, %bb.2", "B {}", "BR $x0"),
    "arm": ("-mtriple=armv7", "Bcc %bb.2, 0, $cpsr", "B {}", "BX $r0"),
    "thumb": ("-mtriple=thumbv7", "t2Bcc %bb.2, 0, $cpsr", "t2B {}, 14, $noreg", "tBRIND $r0, 14, $noreg"),
    "riscv": ("-mtriple=riscv64", "BEQ $x10, $x0, %bb.2", "PseudoBR {}", "PseudoBRIND $x10, 0"),
    "amdgpu": (
        "-mtriple=amdgcn -mcpu=gfx900",
        "S_CBRANCH_SCC1 %bb.2, implicit $scc",
        "S_BRANCH {}",
        "S_SETPC_B64 $sgpr0_sgpr1",
    ),
    "r600": (
        "-mtriple=r600 -mcpu=cypress",
        "$predicate_bit = PRED_X $t0_x, 0, 0\n  JUMP_COND %bb.2, $predicate_bit",
        "JUMP {}",
        "BRANCH %bb.0",
    ),
    "powerpc": ("-mtriple=powerpc64le", "BCC 76, $cr0, %bb.2", "B {}", "BCTR8 implicit $ctr8"),
    "mips": (
        "-mtriple=mips",
        "BEQ $a0, $zero, %bb.2, implicit-def $at",
        "B {}, implicit-def $at",
        "PseudoIndirectBranch $a0",
    ),
    "sparc": ("-mtriple=sparc", "BCOND %bb.2, 1, implicit $icc", "BA {}", "BINDrr $i0, $g0"),
    "hexagon": (
        "-mtriple=hexagon",
        "J2_jumpt $p0, %bb.2, implicit-def $pc",
        "J2_jump {}, implicit-def $pc",
        "J2_jumpr $r0, implicit-def $pc",
    ),
    "nvptx": ("-mtriple=nvptx64", "CBranch undef %0:b1, %bb.2", "GOTO {}", "Return"),
    "msp430": ("-mtriple=msp430", "JCC %bb.2, 0, implicit $sr", "JMP {}", "Br $r12"),
    "xcore": ("-mtriple=xcore", "BRFT_lru6 $r0, %bb.2", "BRFU_lu6 {}", "BAU_1r $r0"),
    "avr": ("-mtriple=avr", "BREQk %bb.2, implicit $sreg", "RJMPk {}", "IJMP implicit $r31r30"),
    "loongarch": ("-mtriple=loongarch64", "BEQZ $r4, %bb.2", "PseudoBR {}", "PseudoBRIND $r4, 0"),
    "mips16": ("-mtriple=mips -mattr=+mips16", "BeqzRxImmX16 $a0, %bb.2", "BimmX16 {}", "JrcRx16 $a0"),
    "ve": ("-mtriple=ve", "BRCFLrr 1, $sx0, $sx1, %bb.2", "BRCFLa_t {}", "BCFLari_t $sx0, 0"),
    "xtensa": ("-mtriple=xtensa", "BEQZ $a2, %bb.2", "J {}", "JX $a2"),
    "m68k": ("-mtriple=m68k", "Beq8 %bb.2, implicit $ccr", "BRA8 {}", "JMP32j $a0"),
    "webassembly": (
        "-mtriple=wasm32",
        "BR_IF %bb.2, undef %0:i32, implicit-def $arguments",
        "BR {}, implicit-def $arguments",
        "UNREACHABLE implicit-def $arguments",
    ),
}
each_target = pytest.mark.parametrize(("flags", "branch", "jump", "opaque"), TARGETS.values(), ids=TARGETS)


def function(successors, *lines, finding=""):
    """`finding` is drawn under the whole list."""
    listed = f"successors: {successors}"
    drawn = f"\n  ;{'^' * (len(listed) - 1)} {finding}" if finding else ""
    body = f"bb.0:\n  {listed}{drawn}\n  " + "\n  ".join(lines) + "\nbb.1:\nbb.2:\nbb.3:\n"
    return "tracksRegLiveness: false\nbody: |\n  " + body.replace("\n", "\n  ")


@each_target
def test_a_branch_and_a_jump(flags, branch, jump, opaque):
    ending = (branch, jump.format("%bb.3"))
    check(function("%bb.3, %bb.2", *ending), flags)
    check(function("%bb.2, %bb.1", *ending, finding="successors: `%bb.1` in place of `%bb.3`"), flags)


@each_target
def test_a_branch_falls_through(flags, branch, jump, opaque):
    check(function("%bb.2", branch, finding="successors: falls through"), flags)


@each_target
def test_the_analysis_gives_up(flags, branch, jump, opaque):
    check(function("%bb.0, %bb.3", opaque), flags)


@pytest.mark.parametrize("name", TARGETS)
def test_a_second_jump(name):
    flags, _, jump, _ = TARGETS[name]
    finding = "" if name in ("riscv", "mips", "mips16", "loongarch") else "successors: leads only to `%bb.2`"
    check(function("%bb.2, %bb.3", jump.format("%bb.2"), jump.format("%bb.3"), finding=finding), flags)


def test_bpf_analyses_only_jumps():
    check(function("%bb.1", "JMP %bb.2", finding="successors: in place of `%bb.2`"), "-mtriple=bpfel")
    check(function("%bb.2, %bb.1, %bb.3", "JEQ_ri $r1, 0, %bb.2"), "-mtriple=bpfel")


@pytest.mark.parametrize(
    ("first", "second", "is_analysed"),
    [
        ("%bb.2, 5", "%bb.2, 10", True),
        ("%bb.1, 5", "%bb.2, 11", True),
        ("%bb.2, 4", "%bb.2, 4", True),
        ("%bb.2, 4", "%bb.2, 10", False),
        ("%bb.2, 5", "%bb.2, 11", False),
    ],
)
def test_x86_pairs_of_conditions(first, second, is_analysed):
    ending = [f"JCC_1 {operands}, implicit $eflags" for operands in (first, second)]
    finding = "successors: `%bb.3` is a successor" if is_analysed else ""
    check(function("%bb.1, %bb.2, %bb.3", *ending, "JMP_1 %bb.1", finding=finding), "-mtriple=x86_64")


def test_x86_gives_up_on_undefined_flags():
    check(function("%bb.1, %bb.2, %bb.3", "JCC_1 %bb.2, 4, implicit undef $eflags"), "-mtriple=x86_64")


@pytest.mark.parametrize(
    "branch", ["CRJ $r2l, $r3l, 8, %bb.2, implicit-def $cc", "$r2d = BRCTG $r2d, %bb.2, implicit-def $cc"]
)
def test_systemz_fused_and_count_branches_get_warnings(branch):
    check(function("%bb.1, %bb.2, %bb.3", branch))
    check(function("%bb.1", branch, finding="unlisted-successor: `%bb.2` is missing"))
    check(function("%bb.2", branch, finding="unlisted-successor: falls through"))


def test_lanai():
    ending = "BRCC %bb.2, 7, implicit $sr", "BT %bb.3"
    check(function("%bb.2, %bb.1", *ending, finding="successors: in place of `%bb.3`"), "-mtriple=lanai")


def test_a_branch_that_llc_does_not_analyse_gets_a_warning():
    check(function("%bb.1", "JMPL %bb.2", finding="unlisted-successor"), "-mtriple=bpf")


def test_amdgpu_reads_past_mask_updates():
    ending = ("$exec = S_MOV_B64_term $sgpr0_sgpr1", "S_BRANCH %bb.2")
    check(function("%bb.1", *ending, finding="successors: in place of"), TARGETS["amdgpu"][0])


def test_aarch64_reads_past_a_speculation_barrier():
    ending = ("B %bb.2", "SpeculationBarrierSBEndBB")
    check(function("%bb.1", *ending, finding="successors: in place of"), "-mtriple=aarch64")


def test_a_mips_branch_with_its_delay_slot():
    ending = ("B %bb.2, implicit-def $at {", "  $v0 = ADDiu $zero, 1", "}")
    check(function("%bb.1", *ending, finding="successors: in place of"), "-mtriple=mips")


def test_hexagon_gives_up_after_an_eh_label():
    check(
        function("%bb.2, %bb.3", "EH_LABEL <mcsymbol a>", "J2_jump %bb.2, implicit-def $pc"),
        "-mtriple=hexagon",
    )


@pytest.mark.parametrize(
    ("flags", "line", "text"),
    [
        ("-mtriple=riscv64", "BLTU $x10, $x11, %bb.0", "bltu"),
        ("-mtriple=riscv64", "PseudoBR %bb.0", ""),
        ("-mtriple=s390x", "CRJ $r2l, $r3l, 4, %bb.0, implicit-def $cc", "less"),
    ],
)
def test_condition_text(flags, line, text):
    parsed = function_of(line, flags)
    assert Branches.of(parsed.target).condition_text(parsed, next(parsed.instructions())) == text
