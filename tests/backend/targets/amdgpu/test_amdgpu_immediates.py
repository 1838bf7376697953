import pytest

from mirls_backend.facets.accesses import Accesses
from mirls_backend.facets.immediates import Immediates
from tests.support import analyze, check_fix, function_of

EXEC = "implicit $exec"
SRD = "$sgpr0_sgpr1_sgpr2_sgpr3"
STACK = "stack:\n  - { id: 0, type: spill-slot, size: 8, alignment: 4 }\n"


def flags(gpu):
    return f"-mtriple={'r600' if gpu == 'cypress' else 'amdgcn'} -mcpu={gpu}"


def body(line):
    return f"tracksRegLiveness: false\n{STACK}body: |\n  bb.0:\n    {line}\n"


def findings(line, gpu):
    return [d.rule.name for d in analyze(body(line), flags(gpu)).diagnostics if d.rule.severity != "hint"]


def hints(line, gpu):
    names = [d.rule.name for d in analyze(body(line), flags(gpu)).diagnostics]
    return [name for name in names if name != "undeclared-input"]


def instruction_of(line, gpu):
    function = function_of(body(line), flags(gpu))
    return function, function.blocks[0].instructions[0]


GLOBAL = "$vgpr0 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, {}, 0, " + EXEC
SCALAR = "$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, {}, 0"
BUFFER = f"$vgpr0 = BUFFER_LOAD_DWORD_OFFSET {SRD}, 0, {{}}, 0, 0, {EXEC}"
MOVE = "$t0_x = MOV 1, {}, 0, 0, $t1_x, 0, 0, 0, -1, 1, $pred_sel_off, 0, 0"


@pytest.mark.parametrize(
    ("line", "gpu", "right", "wrong"),
    [
        (GLOBAL, "gfx900", -4096, -4097),
        (GLOBAL, "gfx1030", 2047, 2048),
        (GLOBAL, "gfx1200", 2**23 - 1, 2**23),
        ("$vgpr0 = FLAT_LOAD_DWORD $vgpr2_vgpr3, {}, 0, implicit $exec, implicit $flat_scr", "gfx900", 0, -1),
        (SCALAR, "tahiti", 255, 256),
        (SCALAR, "fiji", 2**20 - 1, -4),
        (SCALAR, "gfx900", -4, 2**20),
        (BUFFER, "gfx900", 4095, 4096),
        (BUFFER, "gfx1200", 4096, 2**23),
        ("$vgpr0 = DS_READ_B32_gfx9 $vgpr1, {}, 0, implicit $exec", "gfx900", 65535, 65536),
        ("$vgpr0 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, 0, {}, implicit $exec", "gfx900", 3, 32),
        ("S_WAITCNT {}", "gfx900", 65535, 65536),
        ("$sgpr0 = S_MOV_B32 {}", "gfx900", 2**32 - 1, 2**32),
        ("$sgpr0_sgpr1 = S_MOV_B64 {}", "gfx900", 0x3FF0000000000000, 2**40),
        ("S_DELAY_ALU {}", "gfx1100", 145, 12),
        (f"$vgpr0 = V_INTERP_MOV_F32 2, {{}}, 0, implicit $mode, implicit $m0, {EXEC}", "gfx900", 63, 64),
        (MOVE, "cypress", 3, 4),
    ],
)
def test_ranges(line, gpu, right, wrong):
    assert findings(line.format(right), gpu) == []
    assert findings(line.format(wrong), gpu) == ["immediate-range"]


def test_a_pseudo_holds_any_64_bits():
    assert findings(f"$sgpr0_sgpr1 = S_MOV_B64_IMM_PSEUDO {2**40}", "gfx900") == []


@pytest.mark.parametrize(
    ("line", "without", "with_it"),
    [
        (GLOBAL.format(0), "fiji", "gfx900"),
        (f"$vgpr0 = V_ADD_U32_e32 1, $vgpr1, {EXEC}", "fiji", "gfx900"),
        ("S_WAIT_LOADCNT 0", "gfx1100", "gfx1200"),
    ],
)
def test_features(line, without, with_it):
    assert findings(line, without) == ["missing-feature"]
    assert findings(line, with_it) == []


def test_r600_has_meanings():
    function, instruction = instruction_of(MOVE.format(3), "cypress")
    assert Immediates.of(function.target).meaning(function, instruction, 2) == "the result halved"


@pytest.mark.parametrize(
    ("line", "gpu", "plain", "encoded"),
    [
        ("$vgpr0_vgpr1 = DS_READ2_B32_gfx9 $vgpr2, 0, {}, 0, " + EXEC, "gfx900", 1000, 250),
        ("$vgpr0_vgpr1 = DS_READ2ST64_B32_gfx9 $vgpr2, 0, {}, 0, " + EXEC, "gfx900", 512, 2),
        (SCALAR, "tahiti", 400, 100),
        ("$vgpr0 = V_RCP_F32_e64 0, $vgpr1, 0, {}, implicit $mode, " + EXEC, "gfx900", 4, 2),
    ],
)
def test_a_plain_value_is_encoded_by_a_fix(line, gpu, plain, encoded):
    check_fix(body(line.format(plain)), body(line.format(encoded)), "respell-immediate", flags(gpu))


@pytest.mark.parametrize(
    ("line", "heeds", "ignores"),
    [
        ("S_WAITCNT 49279", "gfx900", "fiji"),
        ("S_WAITCNT 49279", "gfx1030", "gfx1100"),
        ("$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 4", "gfx1030", "gfx900"),
        (f"$vgpr0 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, 0, 16, {EXEC}", "gfx942", "gfx1100"),
        (f"$vgpr0 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, 0, 32, {EXEC}", "gfx1250", "gfx1200"),
    ],
)
def test_bits_that_a_gpu_ignores(line, heeds, ignores):
    assert hints(line, heeds) == []
    assert hints(line, ignores) == ["amdgpu-ignored-bits"]


def test_a_32_bit_source_has_no_half_to_select():
    line = f"$vgpr0 = V_RCP_F32_e64 {{}}, $vgpr1, 0, 0, implicit $mode, {EXEC}"
    assert hints(line.format(3), "gfx900") == []
    assert hints(line.format(4), "gfx900") == ["amdgpu-ignored-bits"]


@pytest.mark.parametrize(
    ("line", "access"),
    [
        (f"SI_SPILL_V64_SAVE $vgpr0_vgpr1, %stack.0, $sgpr32, 0, {EXEC}", "8-byte spill to `%stack.0`"),
        (f"$sgpr0 = SI_SPILL_S32_RESTORE %stack.0, {EXEC}, implicit $sgpr32", "4-byte reload of `%stack.0`"),
        (
            f"BUFFER_STORE_SHORT_OFFEN $vgpr0, %stack.0, {SRD}, 0, 2, 0, 0, {EXEC}",
            "2-byte store to `%stack.0` at offset 2",
        ),
        (
            f"SCRATCH_STORE_DWORD_SADDR $vgpr0, $sgpr32, 4, 0, {EXEC}, implicit $flat_scr"
            " :: (store (s32) into %stack.0, addrspace 5)",
            "4-byte spill to `%stack.0`",
        ),
    ],
)
def test_accesses(line, access):
    function, instruction = instruction_of(line, "gfx900")
    assert [
        str(use) for use in Accesses.of(function.target).slot_accesses(function.frame.objects, instruction)
    ] == [access]


def test_a_spill_must_fit_its_slot():
    line = f"SI_SPILL_V96_SAVE $vgpr0_vgpr1_vgpr2, %stack.0, $sgpr32, 0, {EXEC}"
    assert findings(line, "gfx900") == ["frame-bounds"]
