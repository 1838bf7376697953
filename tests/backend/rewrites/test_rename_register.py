"""`rename-register`, and Rename on a physical register."""

import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.ide.physical_rename import register_at
from mirls_backend.ide.rename import CannotRename
from mirls_backend.source.text_edits import apply_edits
from tests.backend.rewrites.support import Drawings
from tests.support import SYSTEMZ, can_ask_llc, llc_complaint, source

X86, AARCH64, RISCV = "-mtriple=x86_64 -mattr=+avx", "-mtriple=aarch64", "-mtriple=riscv64"
ARM, AMDGPU = "-mtriple=armv7 -mattr=+neon", "-mtriple=amdgcn -mcpu=gfx90a"
CALL = "CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp"
VZEROUPPER = "VZEROUPPER " + ", ".join(f"implicit-def $ymm{number}" for number in range(16))
SLOT = "stack:\n  - { id: 0, size: 8 }\n"


def renamed(flags, body, new, header=""):
    """At the register after `^`."""
    lines = [line.strip() for line in f"bb.0:\n{body}".split("\n") if line.strip()]
    lines = [line if line.startswith("bb.") else f"  {line}" for line in lines]
    tracks = "" if "tracksRegLiveness" in header else "tracksRegLiveness: true\n"
    marked = source(f"{header}{tracks}body: |\n" + "".join(f"  {line}\n" for line in lines), flags)
    text = marked.replace("^", "")
    mention = register_at(Engine(Options()).analyze(text), marked.index("^") + 1)
    result = apply_edits(text, mention.rename(new).edits)
    if can_ask_llc():
        assert llc_complaint(result, flags) is None
    return [
        after.strip()
        for before, after in zip(text.split("\n"), result.split("\n"), strict=True)
        if before != after
    ]


def test_the_action_takes_the_first_free_register():
    drawing = """
    - $x1 = MOVZXi 1, 0
    + $x2 = MOVZXi 1, 0
    ~ $x0 = ADDXrs $x0, killed $x1, 0
    + $x0 = ADDXrs $x0, killed $x2, 0
      $x1 = MOVZXi 2, 0
      RET_ReallyLR implicit $x0, implicit $x1
    """
    Drawings(AARCH64, "$x0", "RET_ReallyLR").check_rewrite("rename-register", drawing)


def test_the_action_says_when_none_is_free():
    drawing = "> $rcx = MOV64ri 1\n  RET 0"
    everything = "$rax, $rdx, $rsi, $rdi, $r8, $r9, $r10, $r11"
    drawings = Drawings(X86, everything, "RET 0")
    drawings.check_refusal("rename-register", "no other register", f"{drawing}, {everything}")


@pytest.mark.parametrize(
    ("flags", "body", "new", "changed"),
    [
        (
            X86,
            """
            liveins: $edi
            ^$ecx = MOV32rr $edi, implicit-def $rcx
            bb.1:
            successors: %bb.1, %bb.2
            liveins: $edi, $rcx
            $rcx = DEC64r $rcx, implicit-def $eflags
            JCC_1 %bb.1, 5, implicit $eflags
            bb.2:
            liveins: $cl
            $eax = MOVZX32rr8 killed $cl
            $ecx = MOV32ri 1
            RET 0, $eax, $ecx
            """,
            "$r8d",
            [
                "$r8d = MOV32rr $edi, implicit-def $r8",
                "liveins: $edi, $r8",
                "$r8 = DEC64r $r8, implicit-def $eflags",
                "liveins: $r8b",
                "$eax = MOVZX32rr8 killed $r8b",
            ],
        ),
        (
            AARCH64,
            "$x9 = MOVZXi 1, 0\nbb.1:\nliveins: ^$x9\n$x0 = ADDXri $x9, 1, 0\nRET_ReallyLR implicit $x0",
            "x0",
            ["$x0 = MOVZXi 1, 0", "liveins: $x0", "$x0 = ADDXri $x0, 1, 0"],
        ),
        (
            X86,
            "^$xmm1 = VXORPSrr undef $xmm1, undef $xmm1\n$xmm0 = VMOVAPSrr $xmm1\nRET 0, $xmm0",
            "xmm5",
            ["$xmm5 = VXORPSrr undef $xmm5, undef $xmm5", "$xmm0 = VMOVAPSrr $xmm5"],
        ),
        (
            ARM,
            """
            liveins: $d0
            ^$d2 = VMOVD $d0, 14, $noreg
            $d3 = VMOVD $d0, 14, $noreg, implicit-def $q1
            $q0 = VORRq $q1, $q1, 14, $noreg
            """,
            "d16",
            [
                "$d16 = VMOVD $d0, 14, $noreg",
                "$d17 = VMOVD $d0, 14, $noreg, implicit-def $q8",
                "$q0 = VORRq $q8, $q8, 14, $noreg",
            ],
        ),
        (
            AMDGPU,
            "$vgpr2 = V_MOV_B32_e32 0, implicit $exec\n^$vgpr3 = COPY $vgpr2\n$vgpr0_vgpr1 = COPY $vgpr2_vgpr3",
            "vgpr7",
            [
                "$vgpr6 = V_MOV_B32_e32 0, implicit $exec",
                "$vgpr7 = COPY $vgpr6",
                "$vgpr0_vgpr1 = COPY $vgpr6_vgpr7",
            ],
        ),
        (
            SYSTEMZ,
            "$r0l = LHI 1\n$r0h = IIHF 2\n$r2d = LGR ^$r0d\nReturn implicit $r2d",
            "r3d",
            ["$r3l = LHI 1", "$r3h = IIHF 2", "$r2d = LGR $r3d"],
        ),
        (
            RISCV,
            """
            ^$x5 = ADDI $x0, 1
            $x10 = ADDI killed $x5, 1
            DBG_PHI $x5, 1
            $x5 = ADDI $x0, 2
            DBG_PHI $x5, 2
            """,
            "x6",
            ["$x6 = ADDI $x0, 1", "$x10 = ADDI killed $x6, 1", "DBG_PHI $x6, 1"],
        ),
    ],
)
def test_renames_a_whole_range_and_no_other(flags, body, new, changed):
    assert renamed(flags, body, new) == changed


def test_a_callee_saved_register_is_free_only_while_the_frame_is_to_come():
    body = f"^$rbx = MOV64ri 1\n{CALL}\nMOV64mr %stack.0, 1, $noreg, 0, $noreg, $rbx\nRET 0"
    assert renamed(X86, body, "r12", SLOT)[0] == "$r12 = MOV64ri 1"
    with pytest.raises(CannotRename, match=r"line \d+ may change `\$rcx`"):
        renamed(X86, body, "rcx", SLOT)
    with pytest.raises(CannotRename, match="no prologue saves it"):
        renamed(X86, "^$rcx = MOV64ri 1\nRET 0", "r12")


@pytest.mark.parametrize(
    ("flags", "body", "new", "reason"),
    [
        (X86, "liveins: $rdi\n$rax = MOV64rr ^$rdi", "rcx", "where the function is entered"),
        (X86, "^$rax = MOV64ri 1\nRET 0, $rax", "rcx", "calling convention"),
        (X86, "^$rbx = MOV64ri 1\nRET 0", "rcx", "callee-saved"),
        (X86, f"^$xmm0 = V_SET0\n{VZEROUPPER}\nRET 0, $xmm0", "xmm1", "is implicit"),
        (
            X86,
            "^$al = MOV8ri 1\nSAHF implicit-def $eflags, implicit undef $ah, implicit $al",
            "cl",
            "implicit",
        ),
        (X86, '^$ecx = MOV32ri 1\nINLINEASM &"", 1, 9, $ecx', "edx", "inline assembly"),
        (X86, "^$rcx = MOV64ri 1\nCFI_INSTRUCTION def_cfa_register $rcx", "rdx", "CFI"),
        (X86, "^$rcx = frame-setup MOV64ri 1", "rdx", "prologue"),
        (X86, "^$ecx = MOV32ri 1\n$al = COPY $ch\n$al = COPY $cl", "esi", "no part like"),
        (X86, "liveins: $ah\n^$cl = COPY $ah", "sil", "cannot be encoded"),
        (X86, "liveins: $rdi\n^$rcx = MOV64ri 1\n$rax = MOV64rr $rdi", "rdi", "holds another value"),
        (X86, "^$rcx = MOV64ri 1", "rsp", "reserved"),
        (X86, "^$rcx = MOV64ri 1", "xmm0", "not the same kind"),
        (X86, "^$rcx = MOV64ri 1", "r99", "has no register"),
        (AARCH64, "liveins: $q0\n^$q1 = COPY $q0\n$q0 = MULv8i16_indexed $q0, $q1, 0", "q16", "cannot name"),
        (AARCH64, "liveins: $x0, $x1\nearly-clobber ^$w2 = STXRX $x0, $x1", "w1", "uses `$w1` too"),
        (AARCH64, "^$x1 = MOVZXi 1, 0\nBUNDLE implicit $x1 {\n$x0 = COPY $x1\n}", "x2", "bundle"),
        (ARM, "liveins: $r0\n^$r2, $r3 = LDRD $r0, $noreg, 0, 14, $noreg", "r1", "more demands of `LDRD`"),
        (AMDGPU, "S_WAITCNT 0\n^$vgpr2 = V_MOV_B32_e32 0, implicit $exec", "vgpr3", "waits"),
        (AMDGPU, "$exec = S_MOV_B64 -1\n^$vgpr2 = V_MOV_B32_e32 0, implicit $exec", "vgpr3", "switched off"),
        (AMDGPU, "^$vgpr2_vgpr3 = IMPLICIT_DEF", "vgpr5_vgpr6", "not the same kind"),
        (SYSTEMZ, "liveins: $r5d\n$r0d, $r2d = LMG $r5d, 0\n$r3d = LGR ^$r0d", "r4d", "without an operand"),
        (RISCV, "^$x5 = ADDI $x0, 1\nbb.1:\nbb.2:\nliveins: $x5", "x6", "but not out of"),
        (RISCV, "^$x5 = ADDI $x0, 1\nDBG_PHI $x6, 1", "x6", "needs `$x6`"),
    ],
)
def test_refuses(flags, body, new, reason):
    with pytest.raises(CannotRename) as refusal:
        renamed(flags, body, new)
    assert reason in str(refusal.value)


def test_a_prologue_that_is_to_come_keeps_its_scratch_registers():
    with pytest.raises(CannotRename, match="savePoint"):
        header = "frameInfo: { savePoint: [{ point: '%bb.1' }], restorePoint: [{ point: '%bb.1' }] }\n"
        renamed(RISCV, "^$x6 = ADDI $x0, 1\nbb.1:\nliveins: $x6\nPseudoRET", "x5", header)


def test_liveness_must_be_tracked():
    with pytest.raises(CannotRename, match="tracksRegLiveness"):
        renamed(X86, "^$rcx = MOV64ri 1", "rdx", "tracksRegLiveness: false\n")
