"""Callee-saved registers and the return address, once the frame is laid out."""

import pytest

from tests.support import analyze, check

AARCH64, X86 = "-mtriple=aarch64-linux-gnu", "-mtriple=x86_64-linux-gnu"
LAID_OUT = "tracksRegLiveness: false\nframeInfo:\n  isCalleeSavedInfoValid: true\nbody: |\n  bb.0:\n"

# Each is flags, the prologue, what overwrites a saved register, and the epilogue. `{}` may spoil the restore.
SAVES = {
    "a pair on AArch64": (
        AARCH64,
        "early-clobber $sp = STPXpre $x20, $x19, $sp, -2",
        "$w19 = MOVZWi 1, 0",
        "early-clobber $sp, {} = LDPXpost $sp, 2; RET_ReallyLR",
        (
            "$x20, $x19",
            "$x19, $x20",
            "`$x19` is restored from `CFA - 16`, which holds `$x20`, but was saved at `CFA - 8`",
        ),
    ),
    "a scalable vector on AArch64": (
        f"{AARCH64} -mattr=+sve",
        "$sp = ADDVL_XXI $sp, -2, implicit $vg; STR_ZXI $z8, $sp, 1",
        "$d8 = FMOVDi 1",
        "$z8 = LDR_ZXI $sp, {}; $sp = ADDVL_XXI $sp, 2, implicit $vg; RET_ReallyLR",
        (1, 0, "was saved at `CFA - 16 * vscale`"),
    ),
    "a high register on Thumb1": (
        "-mtriple=thumbv6m-none-eabi",
        "$r3 = tMOVr $r8, 14, $noreg; tPUSH 14, $noreg, $r3, $lr, implicit-def $sp, implicit $sp",
        "$r8 = tMOVr $r0, 14, $noreg",
        "tPOP 14, $noreg, def $r3, implicit-def $sp, implicit $sp; {} = tMOVr $r3, 14, $noreg; tPOP_RET 14, $noreg, def $pc",
        ("$r8", "$r12", "`$r8` is not restored after line"),
    ),
    "a list on RISC-V": (
        "-mtriple=riscv32 -mattr=+zcmp",
        "CM_PUSH 6, 0, implicit-def $x2, implicit $x2",
        "$x9 = ADDI $x0, 1",
        "CM_POPRET {}, 0, implicit-def $x2, implicit $x2",
        (6, 5, "`$x8` is restored from `CFA - 4`, which holds `$x9`"),
    ),
    "the library's routines on RISC-V": (
        "-mtriple=riscv64",
        "$x5 = PseudoCALLReg target-flags(riscv-call) &__riscv_save_3",
        "$x18 = ADDI $x0, 1",
        "PseudoTAIL target-flags(riscv-call) &__riscv_restore_{}, implicit $x2",
        (3, 2, "`$x18` is not restored"),
    ),
    "the link register on PowerPC": (
        "-mtriple=powerpc64le-linux-gnu",
        "$x0 = MFLR8 implicit $lr8; $x1 = STDU $x1, -32, $x1; STD $x0, 48, $x1",
        "BL8_NOP &g, csr_ppc64_altivec, implicit-def $lr8, implicit $rm, implicit-def $r1",
        "$x1 = LD 0, $x1; $x0 = LD {}, $x1; MTLR8 $x0, implicit-def $lr8; BLR8 implicit $lr8, implicit $rm",
        (16, 8, "the return address is restored from `CFA + 8`, but was saved at `CFA + 16`"),
    ),
    "condition registers on PowerPC": (
        "-mtriple=powerpc64le-linux-gnu",
        "$x12 = MFCR8 implicit $cr2, implicit $cr3; STW8 $x12, 8, $x1",
        "$cr3 = CMPDI $x3, 0",
        "$x12 = LWZ8 8, $x1; {} = MTOCRF8 $x12; BLR8 implicit $lr8, implicit $rm",
        ("$cr3", "$cr2", "`$cr3` is not restored"),
    ),
    "a range on SystemZ": (
        "-mtriple=s390x-linux-gnu",
        "STMG $r12d, $r15d, $r15d, 96; $r15d = AGHI $r15d, -160, implicit-def $cc",
        "$r12l = LHI 1",
        "{}; Return",
        ("$r12d, $r15d = LMG $r15d, 256", "$r13d, $r15d = LMG $r15d, 264", "`$r12d` is not restored"),
    ),
}


def function(*parts):
    return LAID_OUT + "".join(f"    {line.strip()}\n" for part in parts for line in part.split(";"))


def warnings(snippet, flags):
    return [each for each in analyze(snippet, flags).diagnostics if each.rule.severity != "hint"]


@pytest.mark.parametrize("name", SAVES)
def test_a_register_comes_back_from_where_it_was_saved(name):
    flags, prologue, work, epilogue, (right, wrong, words) = SAVES[name]
    check(function(prologue, work, epilogue.format(right)), flags)
    (found,) = warnings(function(prologue, work, epilogue.format(wrong)), flags)
    assert found.rule.name == "register-not-preserved"
    assert words in found.message


def test_an_unsaved_register_is_reported_where_it_is_first_overwritten():
    check(
        function("$ebx = MOV32ri 1")
        + "   ;^^^^ register-not-preserved: `$rbx` is callee-saved, but is overwritten here\n"
        "    $ebx = MOV32ri 2\n    RET64",
        X86,
    )


def test_a_call_overwrites_the_link_register():
    call = "BL &g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp"
    (found,) = warnings(function(call, "RET_ReallyLR"), AARCH64)
    assert "`$lr` holds the return address" in found.message
    check(function(call, "BRK 1"), AARCH64)


def test_a_store_over_a_save_is_blamed():
    push, pop = (
        "PUSH64r $rbx, implicit-def $rsp, implicit $rsp",
        "$rbx = POP64r implicit-def $rsp, implicit $rsp",
    )
    (found,) = warnings(function(push, "MOV8mi $rsp, 1, $noreg, 7, $noreg, 0", pop, "RET64"), X86)
    assert found.message == "this overwrites `$rbx`, which is kept at `CFA - 16`"
    (found,) = warnings(function(push, "MOV8mi $rsp, 1, $noreg, 8, $noreg, 0", pop, "RET64"), X86)
    assert found.message == "this overwrites the return address, which is kept at `CFA - 8`"


def test_a_path_may_go_round_the_prologue_only_if_it_goes_round_the_epilogue():
    snippet = """
        tracksRegLiveness: false
        frameInfo:
          isCalleeSavedInfoValid: true
        body: |
          bb.0:
            BCC 76, $cr0, %bb.{}
          bb.1:
            STD $x30, -16, $x1
            $x30 = LI8 0
          bb.2:
            $x30 = LD -16, $x1
          bb.3:
            BLR8 implicit $lr8, implicit $rm
        """
    check(snippet.format(3), "-mtriple=powerpc64le-linux-gnu")
    (found,) = warnings(snippet.format(2), "-mtriple=powerpc64le-linux-gnu")
    assert found.message.endswith("has not been saved there, on the path `%bb.0` → `%bb.2`")


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        (
            AARCH64,
            "PACIASP implicit-def $lr, implicit $lr, implicit $sp; AUTIASP implicit-def $lr, implicit $lr, implicit $sp; RET $lr",
        ),
        (AARCH64, "$x21 = MOVZXi 0, 0; RET_ReallyLR implicit $x21"),
        (AARCH64, "ST1Onev1d $d8, $x0; $d8 = FMOVDi 1; $d8 = LD1Onev1d $x0; RET_ReallyLR"),
        (
            X86,
            "PUSH64r $rbx, implicit-def $rsp, implicit $rsp; XOR64mi32 $rsp, 1, $noreg, 0, $noreg, 0, implicit-def $eflags; $rbx = POP64r implicit-def $rsp, implicit $rsp; RET64",
        ),
    ],
    ids=["signing", "a result", "a save that is not followed", "a probe"],
)
def test_what_loses_nothing(flags, lines):
    check(function(lines), flags)


def test_a_return_through_a_register_of_the_wrong_class_is_one_error():
    check(
        f"""\
{LAID_OUT}    RET undef $w3
    ;   ^^^^^^^^^ register-class
""",
        AARCH64,
    )
