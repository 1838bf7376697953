import pytest

from tests.backend.targets.support import access, finding, meaning
from tests.support import check_fix

RISCV = "-mtriple=riscv64 -mattr=+v,+c"
ADD = "$v8 = PseudoVADD_VV_M1 undef $v8, $v9, $v10, "
FLOAT_ADD = "$v8 = PseudoVFADD_VV_M1_E32 undef $v8, undef $v9, undef $v10, 7, 1, 5, 0"


@pytest.mark.parametrize("llvm", [21, 22])
@pytest.mark.parametrize(
    ("line", "rule", "words"),
    [
        ("$x10 = ADDI %stack.0, 2048", "invalid-immediate", "from -2048 to 2047"),
        ("$x10 = LW $x11, $x12", "operand-kind", "(displacement) of `LW` must be an immediate"),
        ("$f1_d = FADD_D $f1_d, $f1_d, 5", "invalid-immediate", "0, 1, 2, 3, 4 or 7"),
        ("$x2 = C_ADDI16SP $x2, 0", "invalid-immediate", "not 0"),
        ("$x10 = C_LUI 32", "invalid-immediate", "from 1 to 31 or"),
        (ADD + "1, 32, 0", "invalid-immediate", "(element width)"),
        (ADD + "1, 5, &x", "operand-kind", "(policy)"),
        (ADD + "&x, 5, 0", "operand-kind", "a register or an immediate"),
        (ADD + "$x10, 5, 0", "riscv-vector-length", "`$x10`"),
        (FLOAT_ADD, "riscv-dynamic-rounding", "`implicit $frm`"),
        ("$x10 = ANDN $x10, $x11", "missing-feature", "`zbb`"),
        ("SW $x10, %stack.0, 6", "frame-bounds", "bytes 6 to 9"),
    ],
)
def test_mistakes(line, rule, words, llvm):
    found, message = finding(line, RISCV, llvm)
    assert found == rule
    assert words in message


def test_llvm_22_is_stricter():
    assert finding("$x10 = SLLI $x10, &x", RISCV, 21) is None
    assert finding("$x10 = SLLI $x10, &x", RISCV, 22)[0] == "operand-kind"
    assert finding(ADD + "32, 5, 0", RISCV, 21)[0] == "immediate-range"
    assert finding(ADD + "32, 5, 0", RISCV, 22)[0] == "invalid-immediate"


@pytest.mark.parametrize(
    "line",
    ["$x10 = ADDI $x10, &x", "$x10 = LUI &x", ADD + "-1, 5, 3", ADD + "$noreg, 3, 0", "$x10 = C_LUI 1048575"],
)
def test_right_lines(line):
    assert finding(line, RISCV) is None


def test_the_rounding_mode_is_added():
    check_fix(FLOAT_ADD, FLOAT_ADD + ", implicit $frm", "add-implicit-operands", RISCV)


@pytest.mark.parametrize(
    ("line", "index", "words"),
    [
        ("$f1_d = FADD_D $f1_d, $f1_d, 1", 3, "`rtz`: towards zero"),
        (
            "$x0 = PseudoVSETIVLI 4, 215, implicit-def $vl, implicit-def $vtype",
            2,
            "`e32, mf2, ta, ma`: 32-bit elements in 1/2 of a register, tail agnostic, mask agnostic",
        ),
        ("$v8 = PseudoVAADD_VV_M1 undef $v8, $v9, $v10, 3, 1, 5, 0", 4, "`rod`: to odd"),
        (ADD + "-1, 4, 1", 4, "`VLMAX`: every element"),
        (ADD + "-1, 4, 1", 5, "`e16`: 16-bit elements"),
        (ADD + "-1, 4, 1", 6, "`ta, mu`: tail agnostic, mask undisturbed"),
        ("FENCE 3, 1", 0, "`rw`: memory reads and memory writes"),
        ("FENCE 3, 99", 1, ""),
        ("$x10 = LUI 74565", 1, "loads `0x12345000` (305418240)"),
        ("$x10 = LUI 1048575", 1, "loads `0xfffffffffffff000` (-4096), sign-extended from `0xfffff000`"),
        ("$f10_d = FLI_D 18", 1, "`1.5`"),
        ("$f10_d = FLI_D 1", 1, "`min`: the smallest positive normal number"),
        ("$x10 = CSRRS 3106, $x0", 1, "`vlenb`: the bytes in a vector register"),
        ("$x10 = Select_GPR_Using_CC_GPR $x10, $x11, 4, $x12, $x13", 3, "`ltu`: unsigned less"),
        ("CM_PUSH 15, 16", 0, "`{ra, s0-s11}`: 13 registers"),
        ("CM_PUSH 6, 16", 1, "`48` bytes in all, of which the registers take 32"),
        ("WriteVXRMImm 2, implicit-def $vxrm", 0, "`rdn`: round down, by truncation"),
    ],
)
def test_meanings(line, index, words):
    assert meaning(line, index, RISCV) == words


def test_spills_and_reloads():
    assert access("SD $x10, %stack.0, 0", RISCV) == "8-byte spill to `%stack.0`"
    assert access("$x10 = LW %stack.0, 4", RISCV) == "4-byte load of `%stack.0` at offset 4"


def test_llvm_19_has_fewer_kinds_of_operand():
    assert finding("$x10 = LW $x11, $x12", RISCV, 19) is None
    assert finding(ADD + "1, 32, 0", RISCV, 19)[0] == "invalid-immediate"
    assert finding(ADD + "1, 5, &x", RISCV, 19)[0] == "operand-kind"
    assert finding(FLOAT_ADD, RISCV, 19)[0] == "riscv-dynamic-rounding"
