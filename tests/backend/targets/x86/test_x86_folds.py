"""`AT(base)` is short for a plain address, and `FLAGS` for a definition of `$eflags`."""

import re

import pytest

from mirls_backend.tables.table_set import shipped_tables
from mirls_backend.targets.x86.rewrites.twins import loading_twins, unfolded_twins, updating_twins
from tests.backend.rewrites.support import Drawings

HEADER = """\
tracksRegLiveness: true
stack:
  - { id: 0, type: spill-slot, size: 8, alignment: 8 }
  - { id: 1, type: spill-slot, size: 16, alignment: 16 }
"""
CPU = "-mtriple=x86_64-linux-gnu -mcpu=x86-64-v4"


def spell_out(text):
    text = re.sub(r"AT\(([^)]*)\)", r"\1, 1, $noreg, 0, $noreg", text)
    return text.replace("DEAD", "implicit-def dead $eflags").replace("FLAGS", "implicit-def $eflags")


X86 = Drawings(CPU, "$rax, $rdi, $rsi, $r8, $zmm0, $zmm1, $k1", "RET 0", HEADER, spell_out)

REWRITES = {
    "fold-load": [
        """
        - $ecx = MOV32rm killed $rdi, 4, $rsi, 8, $noreg :: (load (s32))
        - $eax = ADD32rr $eax, killed $ecx, DEAD
        + $eax = ADD32rm $eax, killed $rdi, 4, $rsi, 8, $noreg, DEAD :: (load (s32))
        """,
        # The low half, and the base lives longer.
        """
        - $rcx = MOV64rm AT($rdi) :: (load (s64))
        ~ $rsi = MOV64rr killed $rdi
        + $rsi = MOV64rr $rdi
        - CMP32rr $ecx, $eax, FLAGS
        + CMP32mr AT($rdi), $eax, FLAGS :: (load (s32), align 8)
        """,
        """
          %0:gr32 = COPY $eax
        - %1:gr32 = MOV32rm AT($rdi) :: (load (s32))
        - %2:gr32 = CMOV32rr %1, %0, 4, implicit undef $eflags
        + %2:gr32 = CMOV32rm %0, AT($rdi), 5, implicit undef $eflags :: (load (s32))
        """,
        """
        - $ecx = MOVZX32rm8 AT($rdi) :: (load (s8))
        - TEST8rr $cl, $cl, FLAGS
        + CMP8mi AT($rdi), 0, FLAGS :: (load (s8))
        """,
        """
        - $xmm2 = MOVSSrm_alt AT($rdi) :: (load (s32))
        - $xmm0 = ADDSSrr $xmm0, $xmm2, implicit $mxcsr
        + $xmm0 = ADDSSrm $xmm0, AT($rdi), implicit $mxcsr :: (load (s32))
        """,
        """
        - $ymm2 = VMOVUPSYrm AT($rdi) :: (load (s256), align 1)
        - $ymm0 = VPADDDYrr $ymm2, $ymm1
        + $ymm0 = VPADDDYrm $ymm1, AT($rdi) :: (load (s256), align 1)
        """,
        """
        - $zmm2 = VPBROADCASTDZrm AT($rdi) :: (load (s32))
        - $zmm0 = VPADDDZrrkz $k1, $zmm1, $zmm2
        + $zmm0 = VPADDDZrmbkz $k1, $zmm1, AT($rdi) :: (load (s32))
        """,
        """
        - $rcx = MOV64rm AT($rdi) :: (load (s64) from got)
          MOV64mr AT($rsi), $rax
        - $rax = SUB64rr $rax, $rcx, DEAD
        + $rax = SUB64rm $rax, AT($rdi), DEAD :: (load (s64) from got)
        """,
    ],
    "fold-reload": [
        """
        - $rcx = MOV64rm AT(%stack.0) :: (load (s64) from %stack.0)
        - CALL64r killed $rcx, csr_64, implicit $rsp, implicit $ssp, implicit $rdi
        + CALL64m AT(%stack.0), csr_64, implicit $rsp, implicit $ssp, implicit $rdi :: (load (s64) from %stack.0)
        """,
        """
        - $xmm2 = MOVUPSrm AT(%stack.1)
          MOV64mr AT($rsi), $rax
        - $xmm0 = PADDDrr $xmm0, $xmm2
        + $xmm0 = PADDDrm $xmm0, AT(%stack.1) :: (load (s128) from %stack.1)
        """,
    ],
    "unfold-load": [
        """
        - $rdi = ADD64rm killed $rdi, AT(killed $rdi), DEAD :: (load (s64))
        + $rax = MOV64rm AT($rdi) :: (load (s64))
        + $rdi = ADD64rr killed $rdi, killed $rax, DEAD
        """,
        """
          %0:gr64 = COPY $rdi
        - ADD32mi AT(%0), 5, DEAD :: (load store (s32) on unknown-address)
        + %1:gr32 = MOV32rm AT(%0) :: (load (s32) from unknown-address)
        + %2:gr32 = ADD32ri killed %1, 5, DEAD
        + MOV32mr AT(%0), killed %2 :: (store (s32) into unknown-address)
        """,
        """
        - $xmm0 = VPMOVZXBWrm AT($rdi) :: (load (s64))
        + $xmm1 = VMOVSDrm AT($rdi) :: (load (s64))
        + $xmm0 = VPMOVZXBWrr killed $xmm1
        """,
    ],
    "fold-read-modify-write": [
        """
        - $ecx = MOV32rm AT($rdi) :: (load (s32))
        - $ecx = SUB32rr killed $ecx, $eax, FLAGS
        - MOV32mr AT(killed $rdi), killed $ecx :: (store (s32))
        + SUB32mr AT(killed $rdi), $eax, FLAGS :: (store (s32)), (load (s32))
          $al = SETCCr 4, implicit $eflags
        """,
        """
        - $rax = XOR64rm $rax, AT(%stack.0), DEAD
        - MOV64mr AT(%stack.0), $rax
        + XOR64mr AT(%stack.0), $rax, DEAD :: (store (s64) into %stack.0), (load (s64) from %stack.0)
        """,
    ],
    "compare-to-test": [
        """
        - CMP64ri32 killed $rdi, 0, FLAGS
        + TEST64rr $rdi, killed $rdi, FLAGS
          $al = SETCCr 6, implicit $eflags
        """
    ],
}


@pytest.mark.parametrize(("name", "drawing"), [(name, each) for name in REWRITES for each in REWRITES[name]])
def test_rewrites(name, drawing):
    X86.check_rewrite(name, drawing)


LOAD = "$rcx = MOV64rm AT($rdi) :: (load (s64))"
ADD = "$rcx = ADD64rr $rcx, $rax, FLAGS"
STORE = "MOV64mr AT($rdi), $rcx :: (store (s64))"


@pytest.mark.parametrize(
    ("name", "reason", "lines"),
    [
        ("fold-load", "no form that does the same", [LOAD, "BT64rr $rcx, $rax, FLAGS"]),
        ("fold-load", "memory cannot stand for `$rcx`", [LOAD, "$rcx = SUB64rr $rcx, $rax, DEAD"]),
        (
            "fold-load",
            "callee's type",
            [LOAD, "CALL64r $rcx, csr_64, implicit $rsp, implicit $ssp, cfi-type 7"],
        ),
        ("fold-load", "not the low part", [LOAD, "CMP8rr $al, $ch, DEAD"]),
        ("fold-load", "volatile", [LOAD.replace("(load", "(volatile load"), "CMP64rr $rax, $rcx, DEAD"]),
        ("fold-load", "REX prefix", [LOAD.replace("rdi", "r8"), "CMP8rr $ah, $cl, DEAD"]),
        ("fold-load", "that very instruction", [LOAD.replace("rdi", "rip"), "CMP64rr $rax, $rcx, DEAD"]),
        (
            "fold-load",
            "a linker may not know",
            [
                "$rcx = MOV64rm $rip, 1, $noreg, target-flags(x86-gottpoff) &t, $noreg :: (load (s64) from got)",
                "CMP64rr $rax, $rcx, DEAD",
            ],
        ),
        (
            "fold-load",
            "may overwrite the source",
            [LOAD, "  MOV8mi $rdi, 1, $noreg, 64, $fs, 0", "CMP64rr $rax, $rcx, DEAD"],
        ),
        (
            "fold-load",
            "multiple of 16",
            ["$xmm2 = MOVUPSrm AT($rdi) :: (load (s128), align 8)", "$xmm0 = PADDDrr $xmm0, $xmm2"],
        ),
        (
            "fold-load",
            "reads 16 bytes",
            ["$xmm2 = VMOVSSrm AT($rdi) :: (load (s32))", "$xmm0 = VPADDDrr $xmm0, $xmm2"],
        ),
        (
            "fold-load",
            "no form that does the same",
            [
                "$zmm2 = VMOVUPSZrm AT($rdi) :: (load (s512))",
                "$zmm0 = VMAXPSZrrb $zmm0, $zmm2, implicit $mxcsr",
            ],
        ),
        ("unfold-load", "cannot be read", ["$zmm0 = VPADDDZrmkz $k1, $zmm1, AT($rdi) :: (load (s512))"]),
        ("commute", "is no register", ["$eax = ADD32rr $eax, %stack.0, DEAD"]),
        ("unfold-load", "atomic", ["INC32m AT($rdi), DEAD :: (load store monotonic (s32))"]),
        ("unfold-load", "just 8 bits", ["$xmm0 = VPBROADCASTBrm AT($rdi) :: (load (s8))"]),
        ("fold-read-modify-write", "another address", [LOAD, ADD, STORE.replace("rdi", "rsi")]),
        ("fold-read-modify-write", "the flags", [LOAD, ADD, "  $sil = SETCCr 4, implicit $eflags", STORE]),
        ("fold-read-modify-write", "still be needed", [LOAD, ADD, STORE, "  $rax = MOV64rr $rcx"]),
        (
            "fold-read-modify-write",
            "updates its first input",
            [LOAD, "$rax = SUB64rr $rax, $rcx, DEAD", STORE.replace("rcx", "rax")],
        ),
        (
            "compare-to-test",
            "auxiliary carry",
            ["CMP32ri $edi, 0, FLAGS", "  LAHF implicit-def $ah, implicit $eflags"],
        ),
    ],
)
def test_refusals(name, reason, lines):
    X86.check_refusal(name, reason, "\n".join(line if line[0] == " " else f"> {line}" for line in lines))


def test_without_liveness_only_the_result_is_free():
    header = "tracksRegLiveness: false\n"
    drawing = """
        - $eax = IMUL32rmi AT($rdi), 7, DEAD
        + $eax = MOV32rm AT($rdi)
        + $eax = IMUL32rri killed $eax, 7, DEAD
        """
    X86.check_rewrite("unfold-load", drawing, header=header)
    X86.check_refusal(
        "unfold-load", "known to be free", "> $eax = ADD32rm $eax, AT($rdi), DEAD", header=header
    )


def test_an_address_stays_below_r16_where_the_opcode_cannot_name_it():
    drawing = """
        ~ %0:gr64 = COPY $rdi
        + %0:gr64_norex2 = COPY $rdi
        - %1:vr128 = MOVAPSrm AT(%0) :: (load (s128))
        - %2:vr128 = PABSBrr %1
        + %2:vr128 = PABSBrm AT(%0) :: (load (s128))
        """
    X86.check_rewrite("fold-load", drawing, flags=f"{CPU} -mattr=+egpr")


@pytest.mark.parametrize("llvm", [19, 23])
def test_every_memory_form_leads_back_to_the_same_access(llvm):
    tables = shipped_tables(llvm).subtarget("x86_64")
    opcodes = [tables.opcode(name) for name in tables.opcode_names]
    found = [
        twins
        for opcode in opcodes
        for twins in (*loading_twins(tables, opcode), updating_twins(tables, opcode))
    ]
    found = list(filter(None, found))
    assert len(found) > 9000
    for twins in found:
        assert unfolded_twins(tables, twins.memory_form)[1:] == twins[1:]
        assert 0 < 8 * twins.size <= twins.register_class.size_bits
