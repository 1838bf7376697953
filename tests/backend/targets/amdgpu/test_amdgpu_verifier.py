"""Each line is judged by llc too, where it is installed."""

import pytest

from tests.support import analyze, check, check_fix

EXEC = "implicit $exec"
RSRC = "$sgpr0_sgpr1_sgpr2_sgpr3_sgpr4_sgpr5_sgpr6_sgpr7"
LOAD = f"{EXEC} :: (load (s32))"
TUPLE = "$vgpr0_vgpr1_vgpr2_vgpr3"


def gpu(name):
    return f"-mtriple=amdgcn -mcpu={name}"


def body(*lines):
    return "tracksRegLiveness: false\nisSSA: false\nbody: |\n  bb.0:\n" + "".join(
        f"    {line}\n" for line in lines
    )


def marked(line):
    """Turns `[[text]]` into carets under it."""
    start, end = line.index("[["), line.index("]]") - 2
    return line.replace("[[", "").replace("]]", ""), ";" + " " * (start - 1) + "^" * (end - start)


# The line, the GPU that refuses it, the finding, and a GPU that accepts it.
REFUSED = [
    (f"$vgpr0 = V_AND_B32_e64 $sgpr0, [[$sgpr1]], {EXEC}", "gfx900", "amdgpu-constant-bus: one scalar", "gfx1030"),
    (f"$vgpr0_vgpr1 = V_LSHLREV_B64_e64 $sgpr0, [[$sgpr2_sgpr3]], {EXEC}", "gfx1030", "amdgpu-constant-bus", ""),
    (f"$vgpr0 = V_CNDMASK_B32_e32 [[100]], $vgpr1, implicit $vcc, {EXEC}", "fiji", "amdgpu-constant-bus: `$vcc`", "gfx1030"),
    ("$vgpr0 = V_WRITELANE_B32 $sgpr0, [[$sgpr1]], $vgpr0", "gfx900", "amdgpu-constant-bus", "gfx1030"),
    (f"$vgpr0 = V_AND_B32_e64 [[65]], $vgpr1, {EXEC}", "gfx900", "amdgpu-literal", "gfx1030"),
    (f"$vgpr0 = V_AND_B32_e64 [[1042479491]], $vgpr1, {EXEC}", "tahiti", "amdgpu-literal", "fiji"),
    (f"$vgpr0 = V_AND_B32_e64 65, [[66]], {EXEC}", "gfx1030", "amdgpu-literal: already has `65`", ""),
    ("$sgpr0 = S_ADD_I32 100, [[&x]], implicit-def $scc", "gfx900", "amdgpu-literal", ""),
    ("$vgpr0 = V_WRITELANE_B32 0, [[100]], $vgpr0", "gfx900", "amdgpu-inline-constant", ""),
    (f"$vgpr0 = V_MOV_B32_e32 [[float 1.0]], {EXEC}", "gfx900", "operand-kind: bits", ""),
    ("S_NOP [[&x]]", "gfx900", "operand-kind: must be an immediate", ""),
    ("$sgpr0 = S_MOVK_I32 [[32768]]", "gfx900", "invalid-immediate: -32768 to 32767", ""),
    ("S_CMPK_EQ_U32 $sgpr0, [[-1]], implicit-def $scc", "gfx900", "invalid-immediate: 0 to 65535", ""),
    ("$sgpr0 = COPY [[$vgpr0]]", "gfx900", "amdgpu-register-file", ""),
    ("S_STORE_DWORD_SGPR $sgpr0, $sgpr2_sgpr3, [[$sgpr4]], 0", "fiji", "amdgpu-register-file: `$m0`", "gfx900"),
    (f"$agpr0 = V_ACCVGPR_WRITE_B32_e64 [[$sgpr0]], {EXEC}", "gfx908", "amdgpu-register-file", "gfx90a"),
    (f"$vgpr0 = V_MOV_B32_sdwa 0, [[$sgpr0]], 0, 6, 0, 6, {EXEC}", "fiji", "amdgpu-sdwa", "gfx900"),
    (f"$vgpr0 = [[V_MOV_B32_sdwa]] 0, $vgpr1, 0, 6, 0, 6, {EXEC}", "gfx1100", "amdgpu-sdwa", "gfx900"),
    (f"$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, 5, [[2]], 6, {EXEC}", "gfx900", "amdgpu-sdwa: tied", ""),
    (f"$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, [[7]], 0, 6, {EXEC}", "gfx900", "invalid-immediate", ""),
    (f"$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, [[304]], 15, 15, 0, {EXEC}", "gfx1030", "invalid-immediate", "gfx900"),
    (f"$vgpr0 = DS_READ_B32 $vgpr1, 0, [[1]], implicit $m0, {EXEC}", "gfx1200", "invalid-immediate", "gfx900"),
    (f"$vgpr0 = FLAT_LOAD_DWORD $vgpr2_vgpr3, [[4]], 0, {EXEC}, implicit $flat_scr", "fiji", "invalid-immediate", "gfx900"),
    (f"$vgpr0 = V_MOVRELS_B32_e32 [[$vgpr4]], implicit $m0, {EXEC}, implicit {TUPLE}", "fiji", "amdgpu-operand-mismatch", ""),
    (
        f"$vgpr0, $vcc = V_DIV_SCALE_F32_e64 0, [[$vgpr1]], 0, $vgpr2, 0, $vgpr3, 0, 0, implicit $mode, {EXEC}",
        "gfx900",
        "amdgpu-operand-mismatch",
        "",
    ),
    (f"$vgpr0 = [[IMAGE_LOAD_V1_V1]] $vgpr0, {RSRC}, 1, 0, 0, 0, 0, 0, 0, 0, {EXEC}", "gfx900", "amdgpu-image: memory", ""),
    (
        f"$vgpr0 = IMAGE_LOAD_V1_V1_gfx10 [[$vgpr0]], {RSRC}, 1, 1, 0, 0, 0, 0, 0, 0, 0, {LOAD}",
        "gfx1030",
        "amdgpu-image: (2D) the address takes 2 registers",
        "",
    ),
    (f"$vgpr0 = IMAGE_LOAD_V1_V1 [[$vgpr1]], {RSRC}, 1, 0, 0, 0, 0, 0, 0, 0, {LOAD}", "gfx90a", "amdgpu-register-alignment", "gfx900"),
]  # fmt: skip


@pytest.mark.parametrize("llvm", [21, 22])
@pytest.mark.parametrize(("line", "refuser", "finding", "accepter"), REFUSED)
def test_refused(line, refuser, finding, accepter, llvm):
    text, carets = marked(line)
    check(body(text, f"{carets} {finding}"), gpu(refuser), llvm)
    if accepter:
        check(body(text), gpu(accepter), llvm)


@pytest.mark.parametrize("llvm", [21, 22])
def test_what_takes_no_further_place(llvm):
    lines = [
        f"$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr0, {EXEC}",
        f"$vgpr0 = V_AND_B32_e64 $sgpr0, 1065353216, {EXEC}",
        f"$vgpr0 = V_CNDMASK_B32_e32 $vcc_lo, $vgpr1, implicit $vcc, {EXEC}",
        "$vgpr0 = V_WRITELANE_B32 $sgpr0, $m0, $vgpr0",
        "$sgpr0 = S_ADD_I32 100, 100, implicit-def $scc",
        f"$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, 5, 2, 6, {EXEC}, implicit $vgpr0(tied-def 0)",
        f"$vgpr0 = V_MOVRELS_B32_e32 $vgpr1, implicit $m0, {EXEC}, implicit {TUPLE}",
    ]
    check(body(*lines), gpu("fiji"), llvm)


def test_the_bus_follows_virtual_classes():
    check(
        """
        %0:sreg_32 = S_MOV_B32 0
        %1:sreg_32 = S_MOV_B32 1
        %2:vgpr_32 = V_AND_B32_e64 %0, %1, implicit $exec
        ;                              ^^ amdgpu-constant-bus: reads `%0` and `%1`
        %3:vgpr_32 = V_AND_B32_e64 %0, %2, implicit $exec
        """,
        gpu("gfx900"),
    )


def test_a_subregister_must_start_at_an_even_lane():
    check(
        """
        %0:vreg_128_align2 = IMPLICIT_DEF
        %1:vreg_64_align2 = V_PK_MOV_B32 8, %0.sub1_sub2, 8, %0.sub2_sub3, 0, 0, 0, 0, 0, implicit $exec
        ;                                   ^^^^^^^^^^^^ amdgpu-register-alignment: `.sub1_sub2`
        """,
        gpu("gfx90a"),
    )


def test_llvm_21_overlooks_the_alignment_of_packed_integers():
    line = f"$vgpr0_vgpr1 = V_PK_MOV_B32 8, $vgpr1_vgpr2, 8, 0, 0, 0, 0, 0, 0, {EXEC}"
    check(body(line), gpu("gfx90a"), llvm=21)


def test_ssa_form_may_copy_to_a_scalar():
    check("%0:vgpr_32 = IMPLICIT_DEF\n%1:sreg_32 = COPY %0", gpu("gfx900"))


def test_a_guessed_gpu_is_given_the_benefit_of_the_doubt():
    analysis = analyze(body(f"$vgpr0 = V_AND_B32_e64 $sgpr0, 100, {EXEC}"), "")
    assert analysis.functions[0].function.target.tables.name == "AMDGPU"
    assert not [found for found in analysis.diagnostics if found.rule.severity == "error"]


def test_add_exec():
    line = "V_MOVRELSD_2_B32_e32 $vgpr0, $vgpr1, implicit $m0"
    check_fix(body(line), body(f"{line}, {EXEC}"), "add-exec", gpu("gfx1010"))
