import pytest

from tests.backend.targets.support import access, finding, meaning
from tests.support import check, check_fix

X86 = "-mtriple=x86_64"
FLAGS = ", implicit-def dead $eflags"


@pytest.mark.parametrize(
    ("line", "rule", "words"),
    [
        (
            "$rax = MOV64rm $rdi, 3, $rsi, 0, $noreg",
            "invalid-immediate",
            "(scale) of `MOV64rm` must be 1, 2,",
        ),
        ("$rax = LEA64r $rdi, 1, $noreg, 2147483648, $noreg", "invalid-immediate", "(displacement)"),
        ("$rax = MOV64rm $rdi, $rdx, $rsi, 0, $noreg", "operand-kind", "`$rdx` is a register"),
        ("$rax = MOV64rm %stack.0, 3, $rsi, 0, $noreg", "immediate-range", "(scale)"),
        ("MOV8mi %stack.0, 1, $noreg, 0, $noreg, 256", "immediate-range", "from -128 to 255"),
        ("$rax = ADD64ri32 $rax, 2147483648" + FLAGS, "immediate-range", "encoded as -2147483648"),
        ("$eax = ADD32ri8 $eax, 200" + FLAGS, "immediate-range", "encoded as -56"),
        ("$ax = MOV16ri 65536", "immediate-range", "from -32768 to 65535"),
        ("$al = SETCCr 16, implicit $eflags", "immediate-range", "(condition)"),
        ("$sil = MOV8rr $ah", "x86-high-byte", "`$sil` needs a REX prefix"),
        ("$rax = MOVZX64rr8 $ah", "x86-high-byte", "`MOVZX64rr8` needs"),
        ("MOV8mr $r8, 1, $noreg, 0, $noreg, $bh", "x86-high-byte", "`$r8` needs"),
        ("MOVAPSmr %stack.0, 1, $noreg, 0, $noreg, $xmm0", "frame-bounds", "too few for the 16"),
        ("$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (load (s16))", "memory-operand-mismatch", "4 bytes"),
    ],
)
def test_mistakes(line, rule, words):
    found, message = finding(line, X86)
    assert found == rule
    assert words in message


@pytest.mark.parametrize(
    "line",
    [
        "$rax = LEA64r $rip, 0, $noreg, 0, $noreg",
        "$eax = MOV32ri 4294967295",
        "$eax = ADD32ri8 $eax, 4294967295" + FLAGS,
        "$xmm0 = PSHUFDri $xmm0, 255",
        "$bl = MOV8rr $ah",
        "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (load (s16), align 4)",
        "$eax = MOVZX32rm8 %stack.0, 1, $noreg, 7, $noreg",
    ],
)
def test_right_lines(line):
    assert finding(line, X86) is None


def test_the_offset_is_blamed():
    check(
        """
        liveins: $rdi
        $rax = MOV64rm $rdi, 1, $noreg, -2147483649, $noreg
        ;                               ^^^^^^^^^^^ invalid-immediate
        """,
        X86,
    )


def test_a_missing_segment_is_added():
    line = "$rax = MOV64rm undef $rdi, 1, $noreg, 0"
    check_fix(line, line + ", $noreg", "add-noreg", X86)


def test_meanings():
    assert meaning("$al = SETCCr 12, implicit $eflags", 1, X86) == "`l`: signed less"
    assert meaning("$al = SETCCr 16, implicit $eflags", 1, X86) == ""


def test_spills_and_reloads():
    assert access("MOV64mr %stack.0, 1, $noreg, 0, $noreg, $rax", X86) == "8-byte spill to `%stack.0`"
    folded = "$eax = ADD32rm $eax, %stack.0, 1, $noreg, 4, $noreg" + FLAGS
    assert access(folded, X86) == "4-byte load of `%stack.0` at offset 4"


def test_a_negative_byte_as_llvm_prints_it():
    check("$xmm0 = SHUFPSrri undef $xmm0, undef $xmm0, 4294967278", "-mtriple=x86_64")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("$xmm0 = PADDDrm $xmm0, SLOT", "16-byte load"),
        ("$xmm0 = PMOVZXBDrm SLOT", "4-byte load"),
        ("$ymm0 = VPSLLDYrm $ymm0, SLOT", "16-byte load"),
        ("$zmm0 = VPADDQZrmb $zmm0, SLOT", "8-byte load"),
        ("VPMOVDBZmr SLOT, $zmm0", "16-byte store"),
        ("$zmm0 = VMOVAPSZrmkz $k1, SLOT", "load"),
    ],
)
def test_widths_of_vector_accesses(line, words):
    assert access(line.replace("SLOT", "%stack.0, 1, $noreg, 0, $noreg"), X86).startswith(words)
