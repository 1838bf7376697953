import random
import re
from functools import cache

import pytest

from mirls_backend.engine import Engine
from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.descriptions import Descriptions, Usage
from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.symbols import Symbols
from mirls_backend.ide.hover import hover
from mirls_backend.tables import shipped_tables
from mirls_backend.targets.amdgpu.stems import stem
from tests.backend.ide.support import at
from tests.support import function_of

EXEC = "implicit $exec"
FP = f"implicit $mode, {EXEC}"
SRD = "$sgpr0_sgpr1_sgpr2_sgpr3"
IMAGE = f"{SRD}_sgpr4_sgpr5_sgpr6_sgpr7"


@cache
def target_of(gpu, llvm=22):
    return target_for(shipped_tables(llvm).subtarget("amdgcn", cpu=gpu))


def function_with(lines, gpu, llvm=22):
    text = "tracksRegLiveness: false\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines)
    return function_of(text, f"-mtriple=amdgcn -mcpu={gpu}" if gpu else "-mtriple=amdgcn", llvm)


def assembly(line, gpu, llvm=22):
    function = function_with([line], gpu, llvm)
    return "; ".join(
        Assembly.of(function.target).lines(function.blocks[0].instructions[0], Symbols(function, 0))
    )


@pytest.mark.parametrize(
    ("line", "gpu", "expected"),
    [
        (f"$vgpr0 = V_FMA_F32_e64 1, $vgpr4, 2, $vgpr5, 1, 1065353216, 1, 3, {FP}", "gfx900", "v_fma_f32 v0, -v4, |v5|, neg(1.0) clamp div:2"),
        (f"$vgpr0 = V_ADD_CO_U32_e32 65, $vgpr1, implicit-def $vcc, {EXEC}", "gfx900", "v_add_co_u32_e32 v0, vcc, 0x41, v1"),
        (f"$vgpr0 = V_ADD_CO_U32_e32 -1, $vgpr1, implicit-def $vcc, {EXEC}", "", "v_add_i32_e32 v0, vcc, -1, v1"),
        (f"V_CMP_EQ_U32_e32 0, $vgpr1, implicit-def $vcc, {EXEC}", "gfx1030", "v_cmp_eq_u32_e32 vcc_lo, 0, v1"),
        (f"$vgpr0 = V_PK_ADD_F16 9, $vgpr1, 4, 15360, 0, 0, 0, 0, 0, {FP}", "gfx900", "v_pk_add_f16 v0, v1, 1.0 op_sel:[0,1] op_sel_hi:[1,0] neg_lo:[1,0]"),
        (f"$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 273, 12, 15, 1, {EXEC}", "fiji", "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xc bank_mask:0xf bound_ctrl:1"),
        (f"$vgpr0 = V_MOV_B32_sdwa 16, $vgpr1, 0, 5, 0, 1, {EXEC}", "gfx900", "v_mov_b32_sdwa v0, sext(v1) dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_1"),
        (f"$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $sgpr2_sgpr3, $vgpr1, -16, 25, {EXEC}", "gfx1200", "global_load_b32 v0, v1, s[2:3] offset:-16 th:TH_LOAD_NT scope:SCOPE_SYS"),
        (f"GLOBAL_STORE_DWORD $vgpr2_vgpr3, $vgpr0, 0, 17, {EXEC}", "gfx942", "global_store_dword v[2:3], v0, off sc0 sc1"),
        (f"$vgpr0_hi16 = DS_READ_U16_t16 $vgpr1, 2, 0, {EXEC}", "gfx1100", "ds_load_u16_d16_hi v0, v1 offset:2"),
        (f"DS_WRITE_B8_t16 $vgpr0, $vgpr1_lo16, 0, 0, {EXEC}", "gfx1100", "ds_store_b8 v0, v1"),
        ("$sgpr0 = S_MOV_B32 &SCRATCH_RSRC_DWORD0", "", "s_mov_b32 s0, SCRATCH_RSRC_DWORD0"),
        (f"BUFFER_WBL2 17, {EXEC}", "gfx90a", "buffer_wbl2"),
        (f"BUFFER_WBL2 17, {EXEC}", "gfx942", "buffer_wbl2 sc0 sc1"),
        (f"$vgpr0 = TBUFFER_LOAD_FORMAT_X_OFFSET {SRD}, 0, 4, 22, 0, 0, {EXEC}", "gfx1030", "tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_FMT_32_FLOAT] offset:4"),
        (f"$vgpr0 = IMAGE_LOAD_V1_V2_nsa_gfx10 $vgpr1, $vgpr3, {IMAGE}, 1, 1, -1, 0, 0, 0, 0, 0, 0, {EXEC} :: (load (s32))", "gfx1030", "image_load v0, [v1, v3], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D unorm"),
        ("$sgpr0 = S_LOAD_DWORD_SGPR_IMM $sgpr2_sgpr3, $sgpr4, 36, 0", "gfx900", "s_load_dword s0, s[2:3], s4 offset:0x24"),
        ("S_DELAY_ALU .id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1", "gfx1100", "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)"),
        ("$sgpr0 = S_ADD_U32 $sgpr0, target-flags(amdgpu-rel32-lo) @f + 4, implicit-def $scc", "gfx900", "s_add_u32 s0, s0, f@rel32@lo+4"),
        ("$sgpr0_sgpr1 = S_MOV_B64_IMM_PSEUDO 4294967297", "gfx900", "s_mov_b32 s0, 1; s_mov_b32 s1, 1"),
        (f"%0:vgpr_32 = V_MOV_B32_e32 undef %1.sub1:vreg_64, {EXEC}", "gfx900", "v_mov_b32_e32 %0, %1.sub1"),
        (f"$vgpr0 = V_ADD_U32_e32 1, $vgpr1, {EXEC}", "", ""),
        ("S_WAITCNT_soft 0", "gfx900", ""),
    ],
)  # fmt: skip
def test_assembly(line, gpu, expected):
    assert assembly(line, gpu) == expected


def test_assembly_follows_the_version():
    line = "$sgpr0 = S_GETREG_B32 63489, implicit $mode"
    assert assembly(line, "gfx1200", 21) == "s_getreg_b32 s0, hwreg(HW_REG_MODE)"
    assert assembly(line, "gfx1200", 22) == "s_getreg_b32 s0, hwreg(HW_REG_WAVE_MODE)"
    assert assembly("S_WAITCNT .Vmcnt_1_Lgkmcnt_0", "gfx1100", 23) == "s_waitcnt vmcnt(1) lgkmcnt(0)"


@pytest.mark.parametrize(
    ("line", "gpu", "index", "meaning"),
    [
        ("$sgpr0 = S_MOV_B32 -1065353216", "gfx900", 1, "`-4.0`: an inline constant"),
        (f"$vgpr0 = V_RCP_F32_e32 1036831949, {FP}", "gfx900", 1, "`0x3dcccccd`: a literal, the float 0.1"),
        (f"$vgpr0 = V_CVT_F32_I32_e32 1036831949, {FP}", "gfx900", 1, "`0x3dcccccd`: a literal"),
        (f"$vgpr0 = V_RCP_F32_e64 3, $vgpr1, 0, 0, {FP}", "gfx900", 1, "`neg abs`: the absolute value, negated"),
        ("S_WAITCNT 3952", "gfx900", 0, "`vmcnt(0)`: waits until no vector memory operation is outstanding"),
        ("S_WAITCNT 1015", "gfx1100", 0, "`vmcnt(0)`: waits until no vector memory load is outstanding"),
        ("S_SETREG_IMM32_B32 3, 2305, implicit-def $mode, implicit $mode", "gfx900", 0, "denormal 32-bit floats are kept"),
        ("S_WAITCNT_DEPCTR 4095", "gfx1100", 0, "`depctr_va_vdst(0)`: waits for vector ALU writes to VGPRs"),
        ("S_WAIT_LOADCNT 2", "gfx1200", 0, "`loadcnt(2)`: waits until at most 2 vector memory loads are outstanding"),
        ("$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 5", "gfx1030", 3, "`glc dlc`: globally coherent, device-level coherent"),
        (f"$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, 5, 0, 6, {EXEC}", "gfx900", 4, "`WORD_1`: the high word"),
        (f"$vgpr0 = DS_SWIZZLE_B32 $vgpr1, 16415, 0, {EXEC}", "gfx900", 2, "`swizzle(SWAP,16)`: swaps neighbouring groups of 16 lanes"),
        (f"$vcc = V_CMP_CLASS_F32_e64 0, $vgpr0, 519, {EXEC}", "gfx900", 3, "NaN or infinity"),
        (f"$vgpr0 = V_BITOP3_B32_e64 $vgpr0, $vgpr1, $vgpr2, 234, {EXEC}", "gfx950", 4, "`(src0 & src1) | src2`: for each bit"),
        ("$sgpr0 = S_BFE_U32 $sgpr1, 524304, implicit-def $scc", "gfx900", 2, "`0x80010`: a field of 8 bits, from bit 16"),
        (f"S_SENDMSG 3, {EXEC}, implicit $m0", "gfx900", 0, "`sendmsg(MSG_GS_DONE, GS_OP_NOP)`: says that the geometry shader is done"),
        (f"S_SENDMSG 3, {EXEC}, implicit $m0", "gfx1100", 0, "`sendmsg(MSG_DEALLOC_VGPRS)`: gives up the wave's VGPRs before its stores finish"),
    ],
)  # fmt: skip
def test_meanings(line, gpu, index, meaning):
    function = function_with([line], gpu)
    assert (
        Immediates.of(function.target).meaning(function, function.blocks[0].instructions[0], index) == meaning
    )


def test_a_delay_in_words_has_a_hover():
    found = hover(*at("S_DELAY_ALU .id0_VA‸LU_DEP_1", "-mtriple=amdgcn -mcpu=gfx1100"))
    assert "waits for the previous vector ALU instruction" in found.markdown


def test_a_guessed_gpu_tells_nothing_that_generations_differ_on():
    text = "---\nname: f\nbody: |\n  bb.0:\n    S_WAITCNT 64519\n    S_NOP 1\n...\n"
    ((_, source),) = Engine().analyze(text).functions
    function = source.function
    meanings = [Immediates.of(function.target).meaning(function, each, 0) for each in function.instructions()]
    assert meanings == ["", "2 wait states"]


def test_each_truth_table_has_a_formula_that_gives_it():
    target = target_of("gfx950")
    choices = [*Immediates.of(target).choices(target.tables.opcode("V_BITOP3_B32_e64"), 4, [])]
    assert len(choices) > 100
    for label, value, _ in choices:
        formula = re.sub(r"(\S+) \? (\S+) : (\S+)", r"\1 & \2 | ~\1 & \3", label).replace("all ones", "255")
        assert eval(formula, {"src0": 0xF0, "src1": 0xCC, "src2": 0xAA}) & 255 == value


@pytest.mark.parametrize(
    ("name", "index", "gpu", "label", "value"),
    [
        ("S_WAITCNT", 0, "gfx900", "vmcnt(0)", 3952),
        ("S_WAITCNT", 0, "gfx1100", "lgkmcnt(0)", 64519),
        ("V_MOV_B32_dpp", 3, "gfx1030", "row_xmask:1", 353),
        ("V_MUL_F32_e32", 1, "gfx900", "0.5", 1056964608),
        ("GLOBAL_LOAD_DWORD", 3, "gfx942", "sc0 sc1", 17),
    ],
)
def test_choices(name, index, gpu, label, value):
    target = target_of(gpu)
    choices = {c.label: c.value for c in Immediates.of(target).choices(target.tables.opcode(name), index, [])}
    assert choices[label] == value
    assert "wave_shl:1" not in choices


def test_a_source_is_offered_only_the_modifiers_that_it_has():
    target = target_of("gfx900")
    opcode = target.tables.opcode("V_LDEXP_F32_e64")
    of_float, of_integer = ([c.value for c in Immediates.of(target).choices(opcode, i, [])] for i in (1, 3))
    assert (of_float, of_integer) == ([0, 1, 2, 3], [0])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("V_LSHLREV_B32_e32", "shifts the 32-bit `src1` left by `src0`"),
        ("V_SUBB_U32_e64", "the borrow in `src2` from `src0`; the borrow goes to `sdst`"),
        ("V_CMPX_NLT_F32_nosdst_e32", "bit of EXEC to whether `src0` is greater than or equal to `src1`, or they are unordered"),
        ("DS_CMPST_RTN_B32", "with `data0`, and stores (swaps in) `data1` if they are equal; it returns the old value"),
        ("DS_CMPSTORE_B32", "with `data1`, and stores (swaps in) `data0` if they are equal."),
        ("GLOBAL_LOAD_SBYTE_D16_HI", "sign-extends it to 16 bits"),
        ("V_MFMA_F32_32X32X1F32_e64", "for 2 independent blocks"),
        ("V_DUAL_MOV_B32_e32_X_SUB_F32_e32_gfx11", "Y subtracts the 32-bit float `vsrc1Y` from `src0Y`"),
    ],
)  # fmt: skip
def test_summaries(name, words):
    target = target_of("gfx900")
    assert words in Descriptions.of(target).summary(target.tables.opcode(name))


def test_what_compilers_write_for_this_gpu_comes_first():
    target = target_of("gfx900")
    descriptions, opcode = Descriptions.of(target), target.tables.opcode
    names = ("V_ADD_U32_e32", "V_ADD_F64_e64", "V_ADD_F64_vi", "V_ADD_F16_t16_e32")
    usages = [Usage.COMMON, Usage.COMPILED, Usage.ASSEMBLED, Usage.ASSEMBLED]
    assert [descriptions.usage(opcode(name)) for name in names] == usages
    newer = target_of("gfx1100")
    assert Descriptions.of(newer).mnemonics(newer.tables.opcode("DS_READ_B32_gfx9")) == ("ds_load_b32",)


def sample(tables, count, seed):
    """Images and dual issue are most of the names, and so are drawn less often."""
    generator = random.Random(seed)
    names = [
        n for n in tables.opcode_names if not n.startswith(("IMAGE", "V_DUAL")) or generator.random() < 0.05
    ]
    return [o for o in map(tables.opcode, generator.sample(names, count)) if not o.is_target_independent]


@pytest.mark.parametrize("llvm", [19, 22, 23])
def test_every_opcode_is_described(llvm):
    target = target_of("gfx900", llvm)
    descriptions = Descriptions.of(target)
    for opcode in sample(target.tables, 1500, llvm):
        summary = descriptions.summary(opcode)
        operands = descriptions.operands(opcode)
        assert summary and all(name and purpose for name, purpose in operands), opcode
        assert not re.search(r"(?<!`)\b(v?src\d|[sv]dst)", summary), opcode
        if stem(opcode).startswith("S_") and re.search(r"sets SCC|; SCC", summary):
            assert "scc" in [register.name for register in opcode.implicit_defs], opcode
        descriptions.expansion(opcode), descriptions.facts(opcode), descriptions.form(opcode)


@pytest.mark.parametrize(("gpu", "llvm"), [("", 19), ("gfx950", 22), ("gfx1250", 23)])
def test_no_operand_makes_anything_raise(gpu, llvm):
    target, generator = target_of(gpu, llvm), random.Random(llvm)
    numbers = ("0", "1", "-1", "7", "255", "65536", str(2**63 - 1), str(-(2**63)), "@f")
    lines = []
    for opcode in sample(target.tables, 300, gpu):
        texts = [
            f"${info.register_class.registers[0].name}"
            if info.register_class and (info.kind == "register" or index < opcode.num_defs)
            else generator.choice(numbers)
            for index, info in enumerate(opcode.operands)
        ]
        results, sources = texts[: opcode.num_defs], texts[opcode.num_defs :]
        sources += [f"implicit-def ${register.name}" for register in opcode.implicit_defs]
        sources += [f"implicit ${register.name}" for register in opcode.implicit_uses]
        lines.append(f"{', '.join(results)}{' = ' * bool(results)}{opcode.name} {', '.join(sources)}")
    function = function_with(lines, gpu, llvm)
    immediates, printed = Immediates.of(function.target), 0
    for instruction in function.instructions():
        printed += bool(Assembly.of(function.target).lines(instruction, Symbols(function, 0)))
        for index in range(len(instruction.operands)):
            immediates.meaning(function, instruction, index)
            assert all(choice.label for choice in immediates.choices(instruction.opcode, index, []))
    assert printed
