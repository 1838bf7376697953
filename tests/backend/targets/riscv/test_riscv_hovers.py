import re
from random import Random

import pytest

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.descriptions import Descriptions, Usage
from mirls_backend.facets.immediates import Immediates
from mirls_backend.tables import SHIPPED_VERSIONS, shipped_tables
from tests.backend.targets.printing import assembly, printed_odd_lines
from tests.backend.targets.support import finding
from tests.support import check_fix

RV64 = "-mtriple=riscv64 -mattr=+m,+a,+f,+d,+v,+zba,+zfa"
COMPRESSING = "-mtriple=riscv64 -mattr=+c,+zihintntl,+zihintpause"
ADD = "$v8 = PseudoVADD_VI_M1 undef $v8, undef $v9, "
SETS_VL = ", implicit-def $vl, implicit-def $vtype"


def target(llvm=22, triple="riscv64"):
    return target_for(shipped_tables(llvm).subtarget(triple))


def one_of_each_family(tables):
    families = {re.sub(r"_(MF?|B|E)\d+|(?<=SEG)\d|EI?\d+", "", name): name for name in tables.opcode_names}
    return [name for name in families.values() if not tables.opcode(name).is_target_independent]


def described(name, llvm=22, triple="riscv64"):
    descriptions = Descriptions.of(target(llvm, triple))
    opcode = descriptions.tables.opcode(name)
    return descriptions.summary(opcode), [each.name for each in descriptions.operands(opcode)]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("ADDIW", "Adds `rs1` and the immediate, on the low 32 bits, and sign-extends the result to 64."),
        ("LHU", "16-bit halfword from `base` + `displacement`, and zero-extends it"),
        ("BGEU", "`rs1` is greater than or equal to `rs2`, as unsigned"),
        ("FNMSUB_S", "-(`rs1` * `rs2`) + `rs3`"),
        ("FCVT_WU_D", "double-precision floating-point number to an unsigned 32-bit integer"),
        ("C_SRAI", "arithmetically, filling with the sign; it is compressed"),
        (
            "AMOMINU_W_AQ",
            "unsigned minimum of it and `value`, and gives the old value, with acquire ordering",
        ),
        ("PseudoCCSUB", "it subtracts `rs2` from `rs1`; otherwise it gives `false value`"),
        (
            "PseudoVRSUB_VX_MF2_MASK",
            "`vs2` from the scalar `rs1`, element by element (LMUL 1/2, masked by `v0`)",
        ),
        ("PseudoVFMADD_VFPR32_M2_E32", "`rs1` * `vd` + `vs2` (LMUL 2, SEW 32)"),
        ("PseudoVLUXEI8_V_MF2_M2", "(LMUL 2, index EMUL 1/2)"),
        ("PseudoVRGATHEREI16_VV_M1_E32_MF2", "(LMUL 1, index EMUL 1/2, SEW 32)"),
        ("PseudoVCPOP_M_B16", "(SEW/LMUL 16)"),
    ],
)
def test_summaries(name, words):
    assert words in described(name)[0]


def test_a_word_is_extended_only_where_registers_are_wider():
    assert "sign-extended" in described("LW")[0]
    assert "extend" not in described("LW", triple="riscv32")[0] + described("LR_D")[0]


@pytest.mark.parametrize(
    ("name", "llvm", "names"),
    [
        ("SW", 22, "value, base, displacement"),
        ("AMOADD_W", 21, "rd, base, value"),
        ("AMOADD_W", 22, "rd, value, base"),
        ("PseudoCCADDI", 22, "rd, lhs, rhs, condition, false value, rs1, imm"),
        ("PseudoCCADDI", 23, "rd, skipped value, rs1, imm, branch, lhs, rhs"),
        ("PseudoVADD_VX_M1_MASK", 19, "vd, passthru, vs2, rs1, mask, vector length, element width, policy"),
        ("PseudoVMACC_VV_M1", 22, "vd, vd in, vs1, vs2, vector length, element width, policy"),
        ("PseudoVWADD_WV_M1_TIED", 22, "vd, vs2, vs1, vector length, element width, policy"),
        ("PseudoVLE8FF_V_M1", 22, "vd, new vl, passthru, base, vector length, element width, policy"),
    ],
)
def test_operand_names(name, llvm, names):
    assert ", ".join(described(name, llvm)[1]) == names


@pytest.mark.parametrize("llvm", SHIPPED_VERSIONS)
def test_every_opcode_is_described(llvm):
    descriptions = Descriptions.of(target(llvm))
    for opcode in map(descriptions.tables.opcode, one_of_each_family(descriptions.tables)):
        words = descriptions.operands(opcode)
        assert len(words) == len(opcode.operands)
        assert all(each.name and each.purpose for each in words)
        is_standard = re.match(r"(Pseudo)?(V[LS]|VF?W?(ADD|MUL)|AMO|F|C_|G_)", opcode.name)
        assert descriptions.summary(opcode) or not is_standard, opcode
        assert "{" not in descriptions.expansion(opcode) + descriptions.form(opcode)


@pytest.mark.parametrize("llvm", [19, 23])
def test_no_value_is_too_odd(llvm):
    random = Random(llvm)

    def some(tables):
        return random.sample(one_of_each_family(tables), 700)

    assert printed_odd_lines(COMPRESSING + ",+xqci", llvm, random, some) > 100


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("$x10 = ADDI $x0, 5", "li a0, 5"),
        ("$x10 = ADDI $x8, 0", "mv a0, s0"),
        ("$x10 = ADDI $x0, target-flags(riscv-lo) &g", "addi a0, zero, %lo(g)"),
        ("$x10 = AUIPC target-flags(riscv-got-hi) &g", "auipc a0, %got_pcrel_hi(g)"),
        ("%1:gpr = LD %stack.0, 8", "ld %1, 8(%stack.0)"),
        ("$x10 = ADD $x11, $x10", "add a0, a1, a0"),
        ("$x10 = COPY $x11", "mv a0, a1"),
        ("BGE $x0, $x10, %bb.0", "blez a0, .LBB0_0"),
        ("PseudoRET", "ret"),
        ("PseudoTAIL target-flags(riscv-call) &g, implicit $x2", "tail g"),
        ("$x10 = PseudoReadVLENB", "csrr a0, vlenb"),
        ("$x10 = SwapFRMImm 1, implicit-def $frm, implicit $frm", "fsrmi a0, 1"),
        ("$x10 = CSRRW 2047, $x11", "csrrw a0, 2047, a1"),
        ("$f0_d = FADD_D $f8_d, $f31_d, 7", "fadd.d ft0, fs0, ft11"),
        ("$f0_d = FCVT_D_W $x10, 0", "fcvt.d.w ft0, a0"),
        ("$x5 = FCVT_W_D $f0_d, 0", "fcvt.w.d t0, ft0, rne"),
        ("$f0_d = FLI_D 2", "fli.d ft0, 1.52587890625e-05"),
        ("FENCE 1, 0", "fence w, 0"),
        ("FENCE 2, 3", "fence r, rw"),
        ("CM_PUSH 6, 16", "cm.push {ra, s0-s1}, -48"),
        ("$x10 = PseudoVSETVLI $x11, 209" + SETS_VL, "vsetvli a0, a1, e32, m2, ta, ma"),
        ("$v8m2 = PseudoVXOR_VI_M2_MASK $v8m2, $v10m2, -1, $v0, 4, 5, 1", "vnot.v v8, v10, v0.t"),
        ("$v8 = PseudoVMACC_VX_M1 $v8, $x10, $v9, 4, 5, 1", "vmacc.vx v8, a0, v9"),
        (
            "$v8_v9, $x11 = PseudoVLSEG2E8FF_V_M1 $v8_v9, $x10, 4, 3, 0, implicit-def $vl",
            "vlseg2e8ff.v v8, (a0)",
        ),
        ("$x10 = PseudoLLA &g", ""),
        ("$f0_d = FADD_D $f8_d, $f31_d, 5", ""),
    ],
)
def test_assembly(line, text):
    assert assembly(line, RV64) == text


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("$x10 = ADD $x11, $x10", "add a0, a0, a1"),
        ("$x10 = AND $x11, $x10", "and a0, a0, a1"),
        ("$x10 = AND $x16, $x10", "and a0, a6, a0"),
        ("$x10 = ADD $x0, $x11", "mv a0, a1"),
        ("$x10 = ADDIW $x0, 31", "li a0, 31"),
        ("$x10 = ADDIW $x0, 32", "addiw a0, zero, 32"),
        ("FENCE 1, 0", "pause"),
        ("$x10 = C_LI 3", "li a0, 3"),
        ("$x0 = C_LI 3", "c.li zero, 3"),
        ("SW $x10, $x11, 0 :: (non-temporal store (s32))", "c.ntl.p1; sw a0, 0(a1)"),
    ],
)
def test_compression_shows_in_assembly(line, text):
    assert assembly(line, COMPRESSING) == text


def test_registers_go_by_their_first_part():
    names = ("x8", "x10_x11", "f18_h", "v8m2_v10m2", "vlenb")
    spelt = [Assembly.of(target()).register(target().tables.register(name)) for name in names]
    assert spelt == ["s0", "a0", "fs2", "v8", ""]


@pytest.mark.parametrize(
    ("name", "index", "first", "count"),
    [
        ("PseudoVSETVLI", 2, ("e32, m1, ta, ma", 208), 88),
        ("PseudoVADD_VV_M1", 5, ("e8", 3), 4),
        ("PseudoVDIV_VV_M1_E16", 5, ("e16", 4), 1),
        ("PseudoVADD_VV_M1", 6, ("ta, ma", 3), 4),
        ("FADD_S", 3, ("dyn", 7), 6),
        ("FCVTMOD_W_D", 2, ("rtz", 1), 1),
        ("FLI_S", 1, ("-1.0", 0), 32),
        ("FENCE", 1, ("rw", 3), 15),
    ],
)
def test_choices(name, index, first, count):
    offered = [*Immediates.of(target()).choices(target().tables.opcode(name), index, [None] * index)]
    assert (offered[0][:2], len(offered)) == (first, count)


def test_mnemonics_lead_to_what_compilers_write():
    descriptions, opcode = Descriptions.of(target()), target().tables.opcode
    assert {"addi", "li", "mv"} <= {*descriptions.mnemonics(opcode("ADDI"))}
    assert descriptions.mnemonics(opcode("PseudoVFSGNJN_VV_M2_E32_MASK")) == ("vfsgnjn.vv", "vfneg.v")
    ranked = [
        descriptions.usage(opcode(name)) for name in ("PseudoVADD_VV_M1", "PseudoVADD_VV_M8", "VADD_VV")
    ]
    assert ranked == [*Usage]


@pytest.mark.parametrize(
    ("line", "plain", "encoded"),
    [
        (ADD + "1, 4, {}, 0", 32, 5),
        (ADD + "1, 4, 5, {}", 192, 3),
        (ADD + "{}, 4, 3, 0", 255, -1),
        ("$x10 = LUI {}", 0x12345000, 0x12345),
        ("$x10 = LUI {}", -1, 0xFFFFF),
        ("$x10 = ADDIW $x0, {}", 0xFFFFFFFE, -2),
        ("$f0_d = FLI_D {}", 256, 27),
        ("CM_PUSH 6, {}", -48, 16),
    ],
)
def test_a_plain_value_is_encoded(line, plain, encoded):
    check_fix(line.format(plain), line.format(encoded), "respell-immediate", RV64)


def test_a_reserved_vector_type_is_a_warning():
    assert finding("$x0 = PseudoVSETIVLI 4, 212" + SETS_VL, RV64)[0] == "immediate-range"
