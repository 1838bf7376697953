"""Triples, CPUs and features resolve as they do in llc."""

import re
import subprocess

import pytest

from mirls_backend.tables import SHIPPED_VERSIONS, TablesError, TableSet, shipped_tables
from tests.support import require


@pytest.fixture(params=SHIPPED_VERSIONS)
def tables(request):
    return shipped_tables(request.param)


@pytest.mark.parametrize(
    ("triple", "march", "name", "arch", "system", "pointer_bits"),
    [
        ("s390x-linux-gnu", None, "SystemZ", "s390x", "linux", 64),
        (None, "systemz", "SystemZ", "s390x", "linux", 64),
        (None, "x86-64", "X86", "x86_64", "linux", 64),
        ("x86_64-apple-macos14", "x86", "X86", "i386", "macosx", 32),
        ("i686-mingw32", None, "X86", "i386", "windows", 32),
        ("amd64-unknown-openbsd", None, "X86", "x86_64", "openbsd", 64),
        ("x86_64-linux-gnux32", None, "X86", "x86_64", "linux", 32),
        ("aarch64--", None, "AArch64", "aarch64", "unknown", 64),
        ("arm64_32-apple-watchos", None, "AArch64", "aarch64_32", "watchos", 32),
        ("armv8.1m.main-none-eabi", None, "ARM", "arm", "unknown", 32),
        ("ppc64le", None, "PowerPC", "powerpc64le", "unknown", 64),
        ("mipsisa32r6-linux-gnu", None, "Mips", "mips", "linux", 32),
        ("r600--", None, "R600", "r600", "unknown", 32),
    ],
)
def test_triples(tables, triple, march, name, arch, system, pointer_bits):
    found = tables.subtarget(triple, march)
    assert (found.name, found.arch, found.os, found.pointer_bits()) == (name, arch, system, pointer_bits)


@pytest.mark.parametrize(("triple", "march"), [("amdgcn-amd-amdhsa", None), ("r600-amd-amdhsa", "amdgcn")])
def test_amdgcn_outlives_its_renaming(tables, triple, march):
    found = tables.subtarget(triple, march)
    assert (found.name, found.os, found.pointer_bits()) == ("AMDGPU", "amdhsa", 64)
    assert found.arch == ("amdgpu" if tables.llvm_version >= 23 else "amdgcn")


@pytest.mark.parametrize(
    ("arch", "cpu", "feature"),
    [
        ("amdgpu9.00", "gfx900", "gfx9"),
        ("amdgpu9.0a", "gfx90a", "gfx90a-insts"),
        ("amdgpu12.5", "gfx12-5-generic", "gfx1250-insts"),
    ],
)
def test_a_triple_names_its_gpu_from_llvm_23(tables, arch, cpu, feature):
    found = tables.subtarget(f"{arch}-amd-amdhsa")
    if tables.llvm_version < 23:
        assert found is None
    else:
        assert (found.name, found.cpu) == ("AMDGPU", cpu)
        assert feature in found.features


@pytest.mark.parametrize(("triple", "march"), [(None, None), ("z80", None), ("x86_64", "vax"), ("-", None)])
def test_unknown_targets(tables, triple, march):
    assert tables.subtarget(triple, march) is None


@pytest.mark.parametrize(
    ("flags", "on", "off"),
    [
        (("s390x", "", ""), "", "vector"),
        (("s390x", "z13", ""), "vector", "vector-enhancements-1"),
        (("x86_64", "", "+avx2"), "64bit-mode sse2 avx", "avx512f"),
        (("x86_64", "skx", "-sse4.1"), "ssse3", "avx avx512f"),
        (("riscv64", "", "+d,-f,+m"), "64bit zmmul", "d f"),
        (("riscv64", "", "-f,D"), "d f", ""),
        (("thumbv7m-none-eabi", "", ""), "thumb-mode thumb2 mclass", "neon"),
        (("thumbv7m-none-eabi", "cortex-m0", ""), "thumb-mode", "thumb2"),
        (("arm64-apple-macos", "apple-m1", ""), "lse", "sve"),
        (("powerpc64-ibm-aix", "pwr4", ""), "aix", "vsx"),
        (("amdgcn", "gfx1010", ""), "wavefrontsize32", "wavefrontsize64"),
        (("amdgcn", "gfx1010", "+wavefrontsize64"), "wavefrontsize64", "wavefrontsize32"),
    ],
)
def test_features(tables, flags, on, off):
    triple, cpu, changes = flags
    features = tables.subtarget(triple, None, cpu, changes).features
    assert features >= set(on.split())
    assert features.isdisjoint(off.split())


def test_an_unknown_cpu_has_the_default_features(tables):
    found = tables.subtarget("s390x", None, "z99")
    assert not found.cpu_is_known
    assert found.features == tables.subtarget("s390x").features


def test_operand_classes_follow_the_subtarget(tables):
    def base_class(triple):
        return tables.subtarget(triple).opcode("MOV32rm").operands[1].register_class.name

    assert (base_class("i386"), base_class("x86_64")) == ("gr32", "gr64")
    assert [tables.subtarget(t).register_class("gpr").size_bits for t in ("riscv32", "riscv64")] == [32, 64]


def test_similar_subtargets_share_their_objects(tables):
    old, new = tables.subtarget("s390x", None, "z13"), tables.subtarget("s390x-linux-gnu", None, "z15")
    assert old.opcode("LG") is new.opcode("LG")
    assert old.register("r2d") is new.register("r2d")


def test_reservations_add_up(tables):
    def reserved(subtarget):
        return {
            name for name in ("x5", "x18", "x20", "fp") if subtarget.reserved & subtarget.register(name).bit
        }

    linux = tables.subtarget("aarch64-linux-gnu")
    assert reserved(linux) == set()
    assert reserved(tables.subtarget("arm64-apple-ios", None, "", "+reserve-x5,+reserve-x20")) == {
        "x5",
        "x18",
        "x20",
        "fp",
    }
    assert linux.reserved_with_frame_pointer & linux.register("fp").bit
    assert linux.maybe_reserved & linux.register("x18").bit


def test_every_target_loads(tables):
    for name in tables.target_names:
        subtarget = tables.default_subtarget(name)
        assert subtarget.name == name
        assert subtarget.opcode(subtarget.opcode_names[-1]).number == len(subtarget.opcode_names) - 1
        assert subtarget.register(subtarget.register_names[-1]).units


def test_a_version_that_is_not_shipped():
    with pytest.raises(TablesError, match="no tables for LLVM 7"):
        shipped_tables(7)


@pytest.mark.parametrize(
    ("triple", "abi"),
    [
        ("thumbv7k-apple-watchos", ""),
        ("armv7-linux-gnueabihf", ""),
        ("i686-pc-win32", ""),
        ("arm64_32-apple-watchos", ""),
        ("mips64el-linux-gnu", "n32"),
        ("riscv32-unknown-elf", "ilp32e"),
        ("powerpc64-ibm-aix", ""),
        ("s390x-ibm-zos", ""),
    ],
)
@pytest.mark.parametrize("tables", [version for version in SHIPPED_VERSIONS if version < 23], indirect=True)
def test_triple_and_data_layout_are_llcs(tables, triple, abi):
    command = [require(f"llc-{tables.llvm_version}"), f"-mtriple={triple}", f"-target-abi={abi}"]
    done = subprocess.run([*command, "-stop-after=finalize-isel"], input="", capture_output=True, text=True)
    stated = dict(re.findall(r'target (\w+) = "(.*)"', done.stdout))
    subtarget = tables.subtarget(triple, abi=abi)
    assert stated == {"datalayout": subtarget.data_layout, "triple": subtarget.triple}


def test_the_default_cpu_of_aix_has_vsx_from_llvm_20(tables):
    assert ("vsx" in tables.subtarget("powerpc64-ibm-aix").features) == (tables.llvm_version >= 20)


def test_an_opcode_has_one_number_whether_it_is_searched_for_or_indexed():
    subtarget = TableSet(shipped_tables().folder).default_subtarget("SystemZ")
    names = subtarget.opcode_names
    for _ in ("searched for", "indexed"):
        assert [subtarget.has_opcode(name) for name in ("", "GHI", " ".join(names[:2]))] == [False] * 3
        for number in (0, *range(len(names) - 1, 0, -37)):
            assert subtarget.has_opcode(names[number])
            assert subtarget.opcode(names[number]).number == number
