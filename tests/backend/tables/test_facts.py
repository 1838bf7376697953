"""The shipped tables say what the architectures' manuals and LLVM's definitions say."""

from functools import partial

import pytest

from mirls_backend.tables import SHIPPED_VERSIONS, set_bits, shipped_tables


@pytest.fixture(params=SHIPPED_VERSIONS)
def on(request):
    return partial(shipped_tables(request.param).subtarget, march=None)


def names(subtarget, bits):
    return {subtarget.register_at(number).name for number in set_bits(bits)}


def test_an_opcode(on):
    add = on("s390x").opcode("AG")
    classes = [operand.register_class and operand.register_class.name for operand in add.operands]
    assert classes == ["gr64bit", "gr64bit", "addr64bit", None, "addr64bit"]
    assert [operand.tied_to for operand in add.operands] == [None, 0, None, None, None]
    assert (add.num_defs, add.size, add.mnemonic, add.may_load, add.may_store) == (1, 6, "ag", True, False)
    assert [register.name for register in add.implicit_defs] == ["cc"]


def test_generic_opcodes(on):
    aarch64 = on("aarch64")
    assert [operand.type_index for operand in aarch64.opcode("G_ZEXT").operands] == [0, 1]
    kinds = [aarch64.opcode(name) for name in ("G_ADD", "G_ASSERT_ZEXT", "G_DUP", "COPY")]
    assert [opcode.is_generic for opcode in kinds] == [True, False, False, False]
    assert [opcode.is_pre_isel for opcode in kinds] == [True, True, True, False]
    assert [opcode.is_target_independent for opcode in kinds] == [True, True, False, True]


def test_unknown_names(on):
    systemz = on("s390x")
    lookups = systemz.opcode, systemz.register, systemz.register_class, systemz.register_bank
    lookups += systemz.subregister_index, systemz.register_mask, systemz.intrinsic
    assert {lookup(name) for lookup in lookups for name in ("", "nonesuch", "noreg", "none")} == {None}


def test_overlapping_registers(on):
    systemz = on("s390x")
    whole = systemz.register("r2d")
    assert {index: part.name for index, part in whole.subregisters.items()} == {
        "subreg_l32": "r2l",
        "subreg_h32": "r2h",
    }
    assert names(systemz, whole.with_superregisters) == {"r2d", "r2q"}
    assert names(systemz, whole.aliases) == {"r2l", "r2h", "r2d", "r2q"}
    assert whole.units == systemz.register("r2l").units | systemz.register("r2h").units
    assert (whole.encoding, whole.dwarf_number, whole.minimal_class.name) == (2, 2, "addr64bit")


def test_classes(on):
    x86 = on("x86_64")
    wide, byte, high = (
        x86.register_class("gr32"),
        x86.register_class("gr8"),
        x86.subregister_index("sub_8bit_hi"),
    )
    assert (high.size_bits, high.offset_bits) == (8, 8)
    assert wide.subclass_with(high).name == "gr32_abcd"
    assert x86.matching_super_class(wide, byte, high).name == "gr32_abcd"
    assert x86.common_subclass(wide, x86.register_class("gr32_nosp")).name == "gr32_nosp"
    assert x86.common_subclass(wide, byte) is None
    assert x86.register_bank("gpr").covers(wide)
    assert x86.register_mask("csr_64").preserved & x86.register("rbx").bit


def test_32_bit_x86_has_fewer_byte_registers(on):
    def with_low_byte(x86):
        return x86.matching_super_class(
            x86.register_class("gr32"), x86.register_class("gr8"), x86.subregister_index("sub_8bit")
        )

    assert [with_low_byte(on(triple)).name for triple in ("x86_64", "i386")] == ["gr32", "gr32_abcd"]


def test_intrinsics(on):
    find = on("amdgcn").intrinsic
    assert find("llvm.memcpy.p0.p0.i64") == ("llvm.memcpy", True, False)
    assert find("llvm.amdgcn.readfirstlane.i32") == ("llvm.amdgcn.readfirstlane", False, True)
    assert find("llvm.trap.i32") is None


@pytest.mark.parametrize(
    ("opcode", "relation", "twin"),
    [
        ("L", "long-displacement", "LY"),
        ("LY", "short-displacement", "L"),
        ("AGR", "memory", "AG"),
        ("AGRK", "two-address", "AGR"),
        ("LG", "short-displacement", None),
        ("L", "nonesuch", None),
    ],
)
def test_twins(on, opcode, relation, twin):
    systemz = on("s390x")
    assert systemz.related(systemz.opcode(opcode), relation) is (twin and systemz.opcode(twin))


@pytest.mark.parametrize(
    ("triple", "opcode", "syntax"),
    [
        ("s390x", "L", "l %{0}, {2}(%{3},%{1})"),
        ("aarch64", "LDRXui", "ldr {0}, [{1}, #{2}]"),
        ("x86_64", "JCC_1", "j{1} {0}"),
        ("riscv64", "COPY", None),
        ("aarch64", "FMOVDi", "fmov {0}, #{1}"),
        ("aarch64", "ORRWrs", "orr {0}, {1}, {2}, {3}"),
        ("aarch64", "ASR_ZPmZ_D", "asr {0}.d, {1}/m, {2}.d, {3}.d"),
        ("aarch64", "LDRXroX", "ldr {0}, [{1}, {2}, {3}{4}]"),
        ("aarch64", "LD2Twov4s", "ld2 { {0}.4s }, [{1}]"),
        ("aarch64", "CBZW", "cbz {0}, {1}"),
        ("aarch64", "UBFMXri", None),
        ("arm", "ADDrr", "add{5}{3} {0}, {1}, {2}"),
        ("bpfel", "NEG_64", "{0} = -{1}"),
        ("powerpc64", "OR8", "or {0}, {1}, {2}"),
        ("riscv64", "VADD_VV", "vadd.vv {0}, {1}, {2}{3}"),
        ("wasm32", "ADD_F32", "f32.add ${0}=, ${1}, ${2}"),
        ("x86_64", "CMPPSrri", "cmp{3}ps %{2}, %{0}"),
        ("x86_64", "LOCK_INC32m", "lock incl %{4}:{3}(%{0},%{2},{1})"),
    ],
)
def test_assembly_syntax(on, triple, opcode, syntax):
    assert on(triple).assembly_syntax(on(triple).opcode(opcode)) == syntax


@pytest.mark.parametrize("version", range(19, 24))
@pytest.mark.parametrize(
    ("triple", "opcode", "index", "value", "name"),
    [
        ("aarch64", "MRS", 1, 56962, "TPIDR_EL0"),
        ("aarch64", "MSRR", 0, 49408, "TTBR0_EL1"),
        ("aarch64", "MSR", 0, 49152, None),  # MIDR_EL1 can only be read.
        ("aarch64", "MSRpstateImm4", 0, 30, "DAIFSet"),
        ("aarch64", "HINT", 0, 34, "bti c"),
        ("aarch64", "ADDXri", 2, 0, None),
        ("riscv32", "CSRRS", 1, 3200, "cycleh"),
        ("riscv64", "CSRRS", 1, 3200, None),
        ("riscv64", "CSRRWI", 1, 768, "mstatus"),
        ("s390x", "L", 2, 0, None),
    ],
)
def test_value_names(version, triple, opcode, index, value, name):
    tables = shipped_tables(version).subtarget(triple)
    assert tables.value_names(tables.opcode(opcode), index).get(value) == name


@pytest.mark.parametrize(
    ("features", "opcode", "index", "value", "name"),
    [
        ("", "MRS", 1, 55584, ""),
        ("+rand", "MRS", 1, 55584, "RNDR"),
        ("+all", "MRS", 1, 55584, "RNDR"),
        ("+v8r", "MRS", 1, 57600, "VSCTLR_EL2"),
        ("", "SYSxt", None, 7073, "dc zva, xzr"),
        ("", "ADDXri", 2, 0, None),
    ],
)
def test_printed_names_depend_on_features(features, opcode, index, value, name):
    tables = shipped_tables(22).subtarget("aarch64", features=features)
    assert tables.printed_name(tables.opcode(opcode), index, value) == name


def test_names_carried_over_to_llvm_23_claim_nothing_of_other_values():
    tables = shipped_tables(23).subtarget("aarch64")
    assert tables.printed_name(tables.opcode("MRS"), 1, 57490) == "HCRX_EL2"  # Its feature is gone.
    assert tables.printed_name(tables.opcode("MRS"), 1, 61586) is None  # SCR2_EL3 is new.


@pytest.mark.parametrize(
    ("triple", "features", "opcode", "missing"),
    [
        ("s390x", "", "VL", ("vector",)),
        ("s390x", "+vector", "VL", ()),
        ("aarch64", "", "ADD_ZZZ_B", ("sme or sve",)),
        ("aarch64", "+sme", "ADD_ZZZ_B", ()),
        ("aarch64", "+all", "CASW", ()),
        ("riscv32", "", "LD", ("64bit",)),
        ("arm", "+neon", "VSHRsv4i32", ()),
        ("mips64", "", "JALR64Pseudo", ()),
    ],
)
def test_missing_features(on, triple, features, opcode, missing):
    subtarget = on(triple, features=features)
    assert subtarget.missing_features(subtarget.opcode(opcode)) == missing


@pytest.mark.parametrize(
    ("triple", "opcode", "position", "limits"),
    [
        ("s390x", "MVC", 2, (1, 256, 1, False)),
        ("s390x", "CGIJ", 1, (-128, 127, 1, False)),
        ("s390x", "VGBM", 1, (0, 65535, 1, False)),
        ("aarch64", "ANDXri", 2, None),
        ("riscv32", "SLLI", 2, (0, 31, 1, True)),
        ("riscv64", "SLLI", 2, (0, 63, 1, True)),
        ("thumbv7", "t2LDRi12", 2, (0, 4095, 1, True)),
        ("mips64", "DINSM", 3, (2, 64, 1, True)),
        ("ppc64", "LWZ", 1, (-32768, 32767, 1, False)),
        ("ppc64", "LD", 1, (-32768, 32764, 4, False)),
        ("ppc64", "LI8", 1, (-32768, 65535, 1, False)),
        ("sparc", "FBCOND", 1, None),
    ],
)
def test_immediate_ranges(on, triple, opcode, position, limits):
    assert on(triple).immediate_range(on(triple).opcode(opcode), position) == limits


def test_operand_names(on):
    amdgpu, r600 = on("amdgcn"), on("r600")
    store = amdgpu.named_operands(amdgpu.opcode("GLOBAL_STORE_DWORD"))
    assert store == {"vaddr": 0, "vdata": 1, "offset": 2, "cpol": 3}
    assert amdgpu.named_operands(amdgpu.opcode("COPY")) == {}
    assert r600.named_operands(r600.opcode("MOV"))["src0"] == 5


def test_latency_depends_on_the_cpu(on):
    modelled, unmodelled = on("s390x", cpu="z13"), on("s390x", cpu="z10")
    assert modelled.latency(modelled.opcode("L")) == 4
    assert unmodelled.latency(unmodelled.opcode("L")) is None


def test_llc_checks_the_offsets_of_aarch64_loads_from_llvm_20(on):
    aarch64 = on("aarch64")
    assert aarch64.immediate_range(aarch64.opcode("LDPXi"), 3) == (-64, 63, 1, aarch64.llvm_version >= 20)
