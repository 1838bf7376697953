import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.ide.inlay_hints import inlay_hints
from mirls_grammar.text import Span
from tests.snippets import complete
from tests.support import check

FLAGS = "-mtriple=riscv64 -mattr=+v"
E8_MF4, E16_M1, E32_M1, E32_M2, E64_M1, E64_M2, E32_M1_TU_MU = 198, 200, 208, 209, 216, 217, 16
SETS = "implicit-def $vl, implicit-def $vtype"
READS = "implicit $vl, implicit $vtype"
CALL = "PseudoCALL target-flags(riscv-call) &g, csr_ilp32d_lp64d, implicit-def dead $x1"
MOVE = "$v9 = VMV1R_V undef $v8, implicit $vtype"
LOAD = f"$v8 = PseudoVLE32_V_M1 undef $v8, undef $x10, 4, 5, 3, {READS}"
INSERT = f"$v8 = PseudoVMV_S_X undef $v8, undef $x10, 1, 5, {READS}"
EXTRACT = "$x10 = PseudoVMV_X_S undef $v8, 5, implicit $vtype"
MASK_AND = f"$v0 = PseudoVMAND_MM_B32 undef $v8, undef $v9, 4, 0, {READS}"
OLD_VALUE = "$v8 = IMPLICIT_DEF"


def fixed(length, vtype):
    return f"dead $x0 = PseudoVSETIVLI {length}, {vtype}, {SETS}"


def largest(vtype):
    return f"dead $x5 = PseudoVSETVLIX0 $x0, {vtype}, {SETS}"


def from_register(vtype):
    return f"dead $x0 = PseudoVSETVLI $x11, {vtype}, {SETS}"


def kept(vtype):
    return f"dead $x0 = PseudoVSETVLIX0X0 $x0, {vtype}, {SETS}, implicit $vl"


def add(length=4, old="undef $v8", policy=3):
    return f"$v8 = PseudoVADD_VV_M1 {old}, undef $v9, undef $v9, {length}, 5, {policy}, {READS}"


def analyzed(lines, stage="-run-pass=none", llvm=22):
    text = complete("\n".join(["liveins: $x11", *lines]))
    return Engine(Options(llvm)).analyze(f"# RUN: llc {FLAGS} {stage} -o - %s\n{text}")


def findings(*lines, **options):
    found = [d for d in analyzed(lines, **options).diagnostics if d.rule.severity != "hint"]
    assert {each.rule.name for each in found} <= {"riscv-vector-state"}, found
    return found


@pytest.mark.parametrize(
    "lines",
    [
        [fixed(4, E32_M1), add(), add("$noreg")],
        [fixed(4, E8_MF4), LOAD, MASK_AND, MOVE, kept(E32_M1), add()],
        [fixed(4, E32_M1_TU_MU), OLD_VALUE, add(old="$v8", policy=0), add()],
        [fixed(4, E32_M1), add(policy=0)],
        [fixed(4, E32_M1), add(-1)],
        [largest(E64_M2), INSERT],
        [fixed(0, E32_M2), EXTRACT],
        [largest(E64_M1), f"$v8 = PseudoVMV_V_I_M1 undef $v8, 0, 1, 5, 3, {READS}"],
        [f"$x11 = PseudoVSETIVLI 4, {E32_M1}, {SETS}", from_register(E32_M1), add()],
        ["$x11 = ADDI $x0, 4", from_register(E32_M1), add()],
        [f"dead $x0 = VSETVL $x11, $x11, {SETS}", add(), fixed(4, E32_M1)],
        ["liveins: $vtype, $vl", add(), fixed(4, E32_M1)],
    ],
)
def test_settings_that_will_do(lines):
    assert not findings(*lines)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([fixed(4, E16_M1), add(), add()], "needs `e32, m1`, but line 8 leaves `e16, m1`"),
        ([fixed(4, E32_M2), add()], "leaves `e32, m2`"),
        ([fixed(4, E16_M1), LOAD], "as many elements to a group as `e32, m1`"),
        ([fixed(4, E16_M1), MASK_AND], "as many elements to a group as `e8, mf4`"),
        ([fixed(4, E16_M1), INSERT], "needs `e32`"),
        ([fixed(4, E64_M1), EXTRACT], "needs `e32`"),
        ([fixed(0, E32_M1), INSERT], "leaves the length 0"),
        ([fixed(2, E32_M1), add()], "needs the length 4, but line 8 leaves the length 2"),
        ([fixed(2, E32_M1), add(-1)], "needs the length VLMAX"),
        ([largest(E32_M1), add()], "leaves the length VLMAX"),
        ([from_register(E32_M1), add()], "leaves the length from a register"),
        ([fixed(2, E8_MF4), LOAD, kept(E32_M1), add()], "needs the length 4"),
        ([fixed(4, E16_M1), kept(E32_M1), add()], "`vsetvli x0, x0` needs as many elements"),
        ([fixed(4, E32_M1), OLD_VALUE, add(old="$v8", policy=2)], "`tu` to keep its tail"),
        ([add(), kept(E32_M1), add()], "since the function's entry"),
        ([fixed(4, E32_M1), CALL, MOVE, add()], "since the call on line 9"),
        ([fixed(4, E32_M1), 'INLINEASM &"nop", 1', add()], "since the inline assembly"),
    ],
)
def test_one_fault_gives_one_finding(lines, words):
    [found] = findings(*lines)
    assert words in found.message


def test_the_finding_shows_the_path_that_is_wrong():
    check(
        f"""
        bb.0:
          {fixed(4, E32_M1)}
        bb.1:
          {add()}
          ;     ^^^^^^^^^^^^^^^^ riscv-vector-state: on the path `%bb.2` → `%bb.3` → `%bb.1`
          BEQ undef $x10, $x0, %bb.3
        bb.2:
          {kept(E8_MF4)}
        bb.3:
          PseudoBR %bb.1
        """,
        FLAGS,
    )


def test_nothing_is_set_in_a_landing_pad():
    check(
        f"""
        bb.0:
          successors: %bb.1, %bb.2
          {CALL}
          {fixed(4, E32_M1)}
        bb.1:
          {add()}
          PseudoRET
        bb.2 (landing-pad):
          {add()}
          ;     ^^^^^^^^^^^^^^^^ riscv-vector-state: since the start of the landing pad
          PseudoRET
        """,
        FLAGS,
    )


def test_the_stage():
    wrong, unmarked = [fixed(4, E16_M1), add()], [fixed(4, E16_M1), add().removesuffix(f", {READS}")]
    assert not findings(*wrong, stage="-run-pass=riscv-insert-vsetvli")
    assert findings(*wrong, stage="-run-pass=prologepilog")
    assert not findings(*unmarked)
    assert findings(*unmarked, stage="-start-after=riscv-insert-vsetvli")
    assert not findings(add(), stage="-run-pass=prologepilog")
    assert findings(add(), stage="-start-after=riscv-insert-vsetvli")


@pytest.mark.parametrize("llvm", [19, 20, 21, 22, 23])
def test_every_version(llvm):
    assert not findings(fixed(4, E32_M1), add(), LOAD, llvm=llvm)
    assert findings(fixed(4, E32_M2), add(), llvm=llvm)
    assert bool(findings(fixed(4, E32_M1), CALL, MOVE, llvm=llvm)) == (llvm >= 20)


def test_hints_show_what_each_instruction_runs_with():
    checked = analyzed([fixed(4, E8_MF4), LOAD, largest(E32_M1_TU_MU), add(-1), CALL, MOVE])
    hints = [each.text for each in inlay_hints(checked, Span(0, len(checked.text))) if not each.is_role]
    states = [each for each in hints if not each.startswith("(")]
    assert states == ["e8, mf4, ta, ma, vl 4", "e32, m1, tu, mu, vl VLMAX", "vtype not set"]
