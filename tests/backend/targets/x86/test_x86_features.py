import pytest

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.features import Features
from mirls_backend.ide.completion.opcodes import opcode_items
from mirls_backend.tables import shipped_tables
from tests.backend.targets.support import finding


def needs(name, llvm=22, triple="x86_64"):
    target = target_for(shipped_tables(llvm).subtarget(triple))
    return ", ".join(Features.of(target).required(target.tables.opcode(name)))


@pytest.mark.parametrize(
    ("name", "features"),
    [
        ("ADD32rr", ""),
        ("CMOV32rr", ""),
        ("LFENCE", ""),
        ("TZCNT32rr", "bmi"),
        ("BEXTRI32ri", "tbm"),
        ("ADD32rr_NF_ND", "ndd, nf"),
        ("CVTSI2SSrm", "sse"),
        ("CVTPD2PSrr", "sse2"),
        ("PMULLDrr", "sse4.1"),
        ("MMX_PSHUFBrr", "mmx, ssse3"),
        ("VPADDDrr", "avx"),
        ("VPADDDYrr", "avx2"),
        ("VPERMILPSYri", "avx"),
        ("VBROADCASTSSrm", "avx"),
        ("VBROADCASTSSrr", "avx2"),
        ("VFMADD231PSr", "fma"),
        ("VFMADDPS4rr", "fma4"),
        ("VPDPBSSDrr", "avxvnniint8 or avx10.2"),
        ("KORWkk", "avx512f"),
        ("KADDWkk", "avx512dq"),
        ("VPADDWZ128rr", "avx512bw, avx512vl"),
        ("VPMOVQBZrr", "avx512f"),
        ("VMOVHPSZ128rm", "avx512f"),
        ("VADDSHZrr", "avx512fp16"),
        ("VADDBF16Z256rr", "avx10.2"),
        ("PTDPBSSDV", "amx-int8"),
    ],
)
def test_needs(name, features):
    assert needs(name) == features


def test_needs_follow_the_version_and_the_mode():
    assert needs("VADDBF16Zrr", llvm=21) == "avx10.2-256"
    assert needs("CMOV32rr", triple="i386") == "cmov"


def test_a_named_cpu_is_held_to_its_features():
    line = "$ymm0 = VPADDDYrr $ymm0, $ymm1"
    rule, message = finding(line, "-mtriple=x86_64 -mcpu=sandybridge")
    assert rule == "missing-feature"
    assert "`avx2`" in message
    assert finding(line, "-mtriple=x86_64 -mcpu=haswell") is None
    assert finding(line, "-mtriple=x86_64 -mcpu=sandybridge -mattr=+avx2") is None
    assert finding(line, "-mtriple=x86_64") is None


@pytest.mark.parametrize(("cpu", "is_offered"), [("", True), ("haswell", True), ("sandybridge", False)])
def test_completion_leaves_out_what_a_named_cpu_lacks(cpu, is_offered):
    target = target_for(shipped_tables(22).subtarget("x86_64", cpu=cpu))
    assert ("VPADDDYrr" in [opcode.name for opcode, _ in opcode_items(target, "VPADDDY")]) == is_offered
