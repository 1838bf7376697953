import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.engine.fixing import fix_all
from tests.support import SYSTEMZ, analyze, check, llc_complaint, source

X86 = "-mtriple=x86_64 -mattr=+avx512f"
BODY = "\nbody: |\n  bb.0:\n"
TWO_BLOCKS = BODY + "    J %bb.1\n  bb.1:\n    Return\n"
OLD_BODY = """
    bb.0:
      liveins: {0}r2d
      CGHI {0}r2d, 0, implicit-def {0}cc ; %r2d stays in a comment
      BRC {2}8, %bb.1, implicit {0}cc
    bb.1:
      CallBRASL {1}g, {0}noreg, csr_systemz{3}
      Return
"""
PAIR = "%0:gr128bit = IMPLICIT_DEF\n%1:gr32bit = COPY %0.subreg_{}\n"

UPGRADES = [
    ("hasEHCatchret: true" + BODY, "hasEHContTarget: true" + BODY, SYSTEMZ),
    ("frameInfo: { savePoint: '' }" + BODY, "frameInfo: { savePoint: [] }" + BODY, SYSTEMZ),
    (
        "frameInfo:\n  savePoint: '%bb.1'" + TWO_BLOCKS,
        "frameInfo:\n  savePoint: [ { point: '%bb.1' } ]" + TWO_BLOCKS,
        SYSTEMZ,
    ),
    (
        "stack:\n  - { id: 0, size: 8, stack-id: 0, callee-saved-register: '%r6d', di-variable: '' }" + BODY,
        "stack:\n  - { id: 0, size: 8, stack-id: default, callee-saved-register: '$r6d', debug-info-variable: '' }"
        + BODY,
        SYSTEMZ,
    ),
    (OLD_BODY.format("%", "$", "", ""), OLD_BODY.format("$", "&", "14, ", "_elf"), SYSTEMZ),
    ("CallBRASL $memcpy, csr_systemz_elf", "CallBRASL &memcpy, csr_systemz_elf", SYSTEMZ),
    (PAIR.format("hl32"), PAIR.format("l32"), SYSTEMZ),
    (
        "%0:gr128bit = REG_SEQUENCE undef $r0l, %subreg.subreg_hl32",
        "%0:gr128bit = REG_SEQUENCE undef $r0l, %subreg.subreg_l32",
        SYSTEMZ,
    ),
    ("$k1 = KANDWrr undef $k2, undef $k3", "$k1 = KANDWkk undef $k2, undef $k3", X86),
    (
        "$zmm0 = VBROADCASTF32X4rm $noreg, 1, $noreg, 0, $noreg",
        "$zmm0 = VBROADCASTF32X4Zrm $noreg, 1, $noreg, 0, $noreg",
        X86,
    ),
    (
        "%0:gr32 = BSF32rr undef $edi, implicit-def $eflags",
        "%0:gr32 = BSF32rr undef %0, undef $edi, implicit-def $eflags",
        X86,
    ),
    ("%0:fgrcc = IMPLICIT_DEF", "%0:fgr32cc = IMPLICIT_DEF", "-mtriple=mips -mcpu=mips32r6"),
    ("BL &g, csr_aapcs_splitpush", "BL &g, csr_aapcs_splitpush_r7", "-mtriple=armv7"),
    (
        "$s0 = VADDS undef $s0, undef $s1, 14, $noreg",
        "$s0 = VADDS undef $s0, undef $s1, 14, $noreg, implicit $fpscr_rm",
        "-mtriple=armv7",
    ),
    (
        "$s0 = VADDS undef $s0, undef $s1, 14, $noreg, implicit-def $d0",
        "$s0 = VADDS undef $s0, undef $s1, 14, $noreg, implicit-def $d0, implicit $fpscr_rm",
        "-mtriple=armv7",
    ),
]


def fixed(snippet, flags, options):
    return fix_all(Engine(options), source(snippet, flags)).text


@pytest.mark.parametrize(("old", "new", "flags"), UPGRADES)
def test_an_old_form_is_upgraded_only_for_a_chosen_version(old, new, flags):
    assert fixed(old, flags, Options()) == source(old, flags)
    assert fixed(old, flags, Options().with_llvm(22)) == source(new, flags)
    assert llc_complaint(source(old, flags), flags)
    assert llc_complaint(source(new, flags), flags) is None


@pytest.mark.parametrize(
    ("snippet", "flags"),
    [
        ("$v0 = PseudoVMANDN_MM_M1 undef $v1, undef $v2, 1, 0", "-mtriple=riscv64 -mattr=+v"),
        (PAIR.format("hl32") + "%2:gr32bit = COPY %0.subreg_l32", SYSTEMZ),
        ("bb.0:\n  BRC 8, %bb.1, implicit undef $cc\nbb.1:\n  Return", SYSTEMZ),
        ("%r2d = LGHI 1\n$r3d = LGHI 2", SYSTEMZ),
        ("$r2d = LGR $total", SYSTEMZ),
        ("hasEHCatchret: true\nhasEHContTarget: false" + BODY, SYSTEMZ),
        ("stack:\n  - { id: 0, size: 8, stack-id: 1 }" + BODY, SYSTEMZ),
    ],
)
def test_what_is_not_certain_is_reported_and_left(snippet, flags):
    assert any(d.rule.severity == "error" for d in analyze(snippet, flags).diagnostics)
    assert fixed(snippet, flags, Options().with_llvm(22)) == source(snippet, flags)


@pytest.mark.parametrize(
    ("snippet", "flags", "llvm", "right_in"),
    [
        ("hasEHCatchret: true" + BODY, SYSTEMZ, 22, (19, 20)),
        ("isSSA: true" + BODY, SYSTEMZ, 19, (20, 21, 22, 23)),
        ("frameInfo: { savePoint: [] }" + BODY, SYSTEMZ, 21, (22, 23)),
        ("$k1 = KANDWkk undef $k2, undef $k3", X86, 19, (20, 21, 22, 23)),
        ("$eax = BSF32rr undef $edi, implicit-def $eflags", X86, 22, (19,)),
        ("%0:_(s8) = G_IMPLICIT_DEF\n%1:_(s8) = nusw G_ADD %0, %0", X86, 20, (21, 22, 23)),
        ("$eax = BSF32rr implicit-def $eflags", X86, 22, ()),
        ("$r2d = AGR undef $r2d, undef $r3d", SYSTEMZ, 22, ()),
    ],
)
def test_an_error_names_the_versions_that_accept_it(snippet, flags, llvm, right_in):
    (error,) = analyze(snippet, flags, llvm).diagnostics
    assert error.right_in == right_in
    assert ("--llvm-version" in error.help) == bool(right_in)
    for version in right_in:
        check(snippet, flags, version)
