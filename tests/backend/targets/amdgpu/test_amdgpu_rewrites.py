"""`EXEC` is short for the read of `$exec`, and `MODE` for that of `$mode` as well."""

import pytest

from mirls_backend.facets.commuting import Commuting
from tests.backend.rewrites.support import Drawings
from tests.support import function_of

GFX9, GFX10, GFX11 = (f"-mtriple=amdgcn -mcpu={gpu}" for gpu in ("gfx900", "gfx1030", "gfx1100"))
AMDGPU = Drawings(
    GFX9,
    "$vgpr0, $vgpr1, $vgpr2, $vgpr200, $sgpr0_sgpr1, $vcc, $scc",
    "S_ENDPGM 0",
    "tracksRegLiveness: true\n",
    lambda text: text.replace("MODE", "implicit $mode, EXEC").replace(" EXEC", " implicit $exec"),
)


def check_change(name, old, new, flags):
    AMDGPU.check_rewrite(name, f"- {old}\n+ {new}", flags=flags)


@pytest.mark.parametrize(
    ("flags", "short", "long"),
    [
        (
            GFX9,
            "$vgpr0 = nofpexcept V_ADD_F32_e32 $sgpr0, $vgpr1, MODE",
            "$vgpr0 = nofpexcept V_ADD_F32_e64 0, $sgpr0, 0, $vgpr1, 0, 0, MODE",
        ),
        (
            GFX9,
            "$vgpr0 = V_ADDC_U32_e32 1, $vgpr1, implicit-def dead $vcc, implicit killed $vcc, EXEC",
            "$vgpr0, dead $vcc = V_ADDC_U32_e64 1, $vgpr1, killed $vcc, 0, EXEC",
        ),
        (
            GFX10,
            "V_CMP_LT_I32_e32 1000, $vgpr1, implicit-def $vcc, EXEC",
            "$vcc_lo = V_CMP_LT_I32_e64 1000, $vgpr1, EXEC",
        ),
        (
            f"{GFX10} -mattr=+wavefrontsize64",
            "$vgpr0 = V_CNDMASK_B32_e32 $sgpr0, $vgpr1, implicit $vcc, EXEC",
            "$vgpr0 = V_CNDMASK_B32_e64 0, $sgpr0, 0, $vgpr1, $vcc, EXEC",
        ),
        (
            GFX11,
            "$vgpr0_lo16 = V_MUL_F16_t16_e32 $vgpr1_hi16, $vgpr2_lo16, MODE",
            "$vgpr0_lo16 = V_MUL_F16_t16_e64 0, $vgpr1_hi16, 0, $vgpr2_lo16, 0, 0, 0, MODE",
        ),
    ],
)
def test_between_the_encodings(flags, short, long):
    check_change("to-e64", short, long, flags)
    check_change("to-e32", long, short, flags)


def test_shrinking_commutes_and_gives_an_unused_carry_to_vcc():
    old = "%0:vgpr_32, %1:sreg_64 = V_SUB_CO_U32_e64 $vgpr0, 7, 0, EXEC"
    check_change(
        "to-e32", old, "%0:vgpr_32 = V_SUBREV_CO_U32_e32 7, $vgpr0, implicit-def dead $vcc, EXEC", GFX9
    )
    AMDGPU.check_refusal("to-e32", "may be needed", f"> {old}\n  S_NOP 0, implicit $vcc")


@pytest.mark.parametrize(
    ("flags", "one", "other"),
    [
        (
            GFX9,
            "$vgpr0 = V_SUB_F32_e64 1, $vgpr1, 2, $sgpr0, 0, 0, MODE",
            "$vgpr0 = V_SUBREV_F32_e64 2, $sgpr0, 1, $vgpr1, 0, 0, MODE",
        ),
        (
            GFX9,
            "$vcc = V_CMP_NLT_F32_e64 0, $vgpr0, 0, 0, 0, MODE",
            "$vcc = V_CMP_NGT_F32_e64 0, 0, 0, $vgpr0, 0, MODE",
        ),
        (GFX9, "S_CMP_LE_U32 $sgpr0, 99, implicit-def $scc", "S_CMP_GE_U32 99, $sgpr0, implicit-def $scc"),
        # The bit that picks the result's half stays with the first source.
        (
            GFX9,
            "$vgpr0 = V_MAD_U16_gfx9_e64 12, $vgpr1, 0, $vgpr2, 0, $vgpr0, 0, 0, EXEC",
            "$vgpr0 = V_MAD_U16_gfx9_e64 8, $vgpr2, 4, $vgpr1, 0, $vgpr0, 0, 0, EXEC",
        ),
        (
            GFX9,
            "$vgpr0 = V_PK_ADD_U16 8, $vgpr1, 4, $vgpr2, 0, 0, 0, 0, 0, EXEC",
            "$vgpr0 = V_PK_ADD_U16 4, $vgpr2, 8, $vgpr1, 0, 0, 0, 0, 0, EXEC",
        ),
        (
            "-mtriple=amdgcn -mcpu=tahiti",
            "$vgpr0 = V_LSHL_B32_e32 $vgpr1, $vgpr2, EXEC",
            "$vgpr0 = V_LSHLREV_B32_e32 $vgpr2, $vgpr1, EXEC",
        ),
    ],
)
def test_commuting(flags, one, other):
    check_change("commute", one, other, flags)
    check_change("commute", other, one, flags)


@pytest.mark.parametrize(
    ("name", "flags", "reason", "line"),
    [
        ("to-e32", GFX9, "`clamp` is 1", "$vgpr0 = V_ADD_U32_e64 $vgpr1, $vgpr2, 1, EXEC"),
        ("to-e32", GFX9, "has `$vcc` where", "$sgpr0_sgpr1 = V_CMP_EQ_U32_e64 0, $vgpr2, EXEC"),
        ("to-e32", GFX9, "needs a vector register", "$vgpr0 = V_LSHLREV_B32_e64 $vgpr1, $sgpr0, EXEC"),
        ("to-e32", GFX9, "hazards", "$vgpr0, dead $sgpr0_sgpr1 = V_ADD_CO_U32_e64 1, $vgpr1, 0, EXEC"),
        (
            "to-e32",
            GFX10,
            "has no `V_ADD_CO_U32_e32`",
            "$vgpr0, $vcc_lo = V_ADD_CO_U32_e64 1, $vgpr1, 0, EXEC",
        ),
        ("to-e32", GFX11, "cannot name", "$vgpr200_lo16 = V_CEIL_F16_t16_e64 0, $vgpr1_lo16, 0, 0, 0, MODE"),
        ("to-e32", GFX11, "128 registers", "%0:vgpr_16 = V_CEIL_F16_t16_e64 0, $vgpr1_lo16, 0, 0, 0, MODE"),
        ("to-e64", GFX9, "literal `65`", "$vgpr0 = V_MOV_B32_e32 65, EXEC"),
        ("to-e64", f"{GFX10} %s\n# RUN: llc {GFX9}", "literal `65`", "$vgpr0 = V_MOV_B32_e32 65, EXEC"),
        (
            "to-e64",
            f"{GFX10} %s\n# RUN: llc {GFX9}",
            "size of the wave",
            "V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, EXEC",
        ),
        ("to-e64", GFX9, "constant bus", "$vgpr0 = V_CNDMASK_B32_e32 $vcc_lo, $vgpr1, implicit $vcc, EXEC"),
        (
            "to-e64",
            "-mtriple=amdgcn -mcpu=gfx1250",
            "has 32 bits",
            "$vgpr0_vgpr1 = V_MOV_B64_e32 81985529216486895, EXEC",
        ),
        ("commute", GFX9, "must be a vector register", "$vgpr0 = V_AND_B32_e32 $sgpr0, $vgpr1, EXEC"),
        ("commute", GFX9, "has no `V_LSHL_B32_e32`", "$vgpr0 = V_LSHLREV_B32_e32 $vgpr0, $vgpr1, EXEC"),
        (
            "commute",
            GFX9,
            "first source won",
            "$sgpr0 = S_MIN_U32 $sgpr0, 5, implicit-def $scc\n  $sgpr0 = COPY $scc",
        ),
    ],
)
def test_refusals(name, flags, reason, line):
    AMDGPU.check_refusal(name, reason, f"> {line}", flags=flags)


@pytest.mark.parametrize(("old", "new", "register"), [("SCC0", "SCC1", "scc"), ("EXECNZ", "EXECZ", "exec")])
def test_reversing_a_branch_after_an_update_of_the_mask(old, new, register):
    drawing = f"""
          successors: %bb.1, %bb.2
          $exec = S_MOV_B64_term $sgpr0_sgpr1
        - S_CBRANCH_{old} %bb.1, implicit ${register}
        ~ S_BRANCH %bb.2
        + S_CBRANCH_{new} %bb.2, implicit ${register}
          bb.1:
          S_NOP 0
          bb.2:
        """
    AMDGPU.check_rewrite("reverse-branch", drawing)


def test_removing_a_jump():
    AMDGPU.check_rewrite("remove-jump", "  S_NOP 0\n- S_BRANCH %bb.1\n  bb.1:")


@pytest.mark.parametrize("llvm", [19, 23])
def test_only_what_is_symmetric_or_has_a_mirror_commutes(llvm):
    target = function_of("S_NOP 0", GFX9, llvm).target
    opcodes = (target.tables.opcode(name) for name in target.tables.opcode_names if name[:2] in ("V_", "S_"))
    names = {opcode.name for opcode in opcodes if Commuting.of(target).pairs(opcode)}
    assert {"V_FMA_F32_e64", "V_SUBB_U32_e32", "V_ADD_F32_sdwa", "S_XNOR_B64"} <= names
    assert (
        not {"V_PK_MOV_B32", "V_CMP_CLASS_F32_e64", "V_ADD_F32_dpp", "V_MIN_LEGACY_F32_e32", "S_SUB_I32"}
        & names
    )
