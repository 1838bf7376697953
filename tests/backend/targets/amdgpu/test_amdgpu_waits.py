import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.ide.inlay_hints import inlay_hints
from mirls_backend.source.text_edits import apply_edits
from mirls_grammar.text import Span
from tests.snippets import complete
from tests.support import check

GLOBAL = "$vgpr{} = GLOBAL_LOAD_DWORD undef $vgpr8_vgpr9, 0, 0, implicit $exec"
FLAT = "$vgpr{} = FLAT_LOAD_DWORD undef $vgpr8_vgpr9, 0, 0, implicit $exec, implicit $flat_scr"
LOCAL = "$vgpr{} = DS_READ_B32_gfx9 undef $vgpr8, 0, 0, implicit $exec"
SCALAR = "$sgpr{} = S_LOAD_DWORD_IMM undef $sgpr8_sgpr9, 0, 0"
STORE = "GLOBAL_STORE_DWORD undef $vgpr8_vgpr9, undef $vgpr7, 0, 0, implicit $exec"
SAMPLE = (
    "$vgpr0 = IMAGE_SAMPLE_V1_V1_gfx10 undef $vgpr8, undef $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15, "
    "undef $sgpr16_sgpr17_sgpr18_sgpr19, 1, 0, 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s32))"
)
EXPORT = "EXP 0, $vgpr0, undef $vgpr0, undef $vgpr0, undef $vgpr0, 0, 0, 1, implicit $exec"
READ = "$vgpr5 = V_MOV_B32_e32 $vgpr0, implicit $exec"
WRITE = "$vgpr0 = V_MOV_B32_e32 0, implicit $exec"
READ_SCALAR = "$sgpr5 = S_MOV_B32 $sgpr0"
RETURN = "S_SETPC_B64_return undef $sgpr30_sgpr31"
FIRST, SECOND = GLOBAL.format(0), GLOBAL.format(1)


def analyzed(text, gpu="gfx900", stage="-start-after=si-insert-waitcnts", llvm=22):
    run_line = f"# RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu={gpu} {stage} -o - %s\n"
    return Engine(Options(llvm)).analyze(run_line + complete(text))


def findings(*lines, **options):
    found = [d for d in analyzed("\n".join(lines), **options).diagnostics if d.rule.severity != "hint"]
    assert {each.rule.name for each in found} <= {"amdgpu-missing-wait"}, found
    return found


@pytest.mark.parametrize(
    ("gpu", "lines", "wait", "counts"),
    [
        ("gfx900", [FIRST, SECOND, READ], "S_WAITCNT 3953", "vmcnt(1)"),
        ("gfx900", [FIRST, STORE, WRITE], "S_WAITCNT 3953", "vmcnt(1)"),
        ("gfx900", [FIRST, *[STORE] * 17, READ], "S_WAITCNT 20337", "vmcnt(17)"),
        ("gfx1030", [FIRST, STORE, READ], "S_WAITCNT 16240", "vmcnt(0)"),
        ("gfx1100", [FIRST, SECOND, READ], "S_WAITCNT 2039", "vmcnt(1)"),
        ("gfx1200", [FIRST, SECOND, READ], "S_WAIT_LOADCNT 1", "loadcnt(1)"),
        ("gfx1200", [FIRST, FIRST], "S_WAIT_LOADCNT 0", "loadcnt(0)"),
        ("gfx1030", [FIRST, SAMPLE], "S_WAITCNT 16240", "vmcnt(0)"),
        ("gfx900", [LOCAL.format(0), LOCAL.format(1), READ], "S_WAITCNT 49535", "lgkmcnt(1)"),
        ("gfx900", [LOCAL.format(0), SCALAR.format(0), READ], "S_WAITCNT 49279", "lgkmcnt(0)"),
        ("gfx900", [LOCAL.format(0), FIRST], "S_WAITCNT 49279", "lgkmcnt(0)"),
        ("gfx900", [SCALAR.format(0), SCALAR.format(1), READ_SCALAR], "S_WAITCNT 49279", "lgkmcnt(0)"),
        ("gfx1200", [SCALAR.format(0), READ_SCALAR], "S_WAIT_KMCNT 0", "kmcnt(0)"),
        ("gfx900", [FLAT.format(0), FLAT.format(1), READ], "S_WAITCNT 112", "lgkmcnt(0) vmcnt(0)"),
        ("gfx1030", [FLAT.format(0), FLAT.format(1), READ], "S_WAITCNT 369", "lgkmcnt(1) vmcnt(1)"),
        ("gfx900", [FLAT.format(0) + " :: (load (s32), addrspace 1)", READ], "S_WAITCNT 3952", "vmcnt(0)"),
        ("gfx900", [WRITE, EXPORT, WRITE], "S_WAITCNT 53007", "expcnt(0)"),
        ("gfx900", [FIRST, RETURN], "S_WAITCNT 3952", "vmcnt(0)"),
    ],
)
def test_the_missing_wait_is_named_and_inserted(gpu, lines, wait, counts):
    lines = ["S_WAITCNT 0", *lines]
    [found] = findings(*lines, gpu=gpu)
    assert found.help == f"wait for `{counts}` first, with `{wait}`"
    mended = [*lines[:-1], wait, lines[-1]]
    fixed = apply_edits(analyzed("\n".join(lines), gpu).text, found.fixes[0].edits)
    assert fixed == analyzed("\n".join(mended), gpu).text
    assert not findings(*mended, gpu=gpu)


@pytest.mark.parametrize(
    ("gpu", "lines"),
    [
        ("gfx900", [FIRST, FIRST, "S_ENDPGM 0"]),
        ("gfx900", [LOCAL.format(0), LOCAL.format(0)]),
        ("gfx900", [FIRST, "KILL $vgpr0", READ.replace("$vgpr0", "undef $vgpr0")]),
        ("gfx900", [FIRST, SECOND + ", implicit $vgpr0, implicit-def $vgpr0_vgpr1"]),
        ("gfx900", [FIRST, 'INLINEASM &"s_waitcnt vmcnt(0)", 1', READ]),
        ("gfx900", [WRITE, EXPORT, READ]),
        ("gfx1030", [FIRST, "S_WAITCNT_VMCNT undef $sgpr_null, 0", READ]),
        ("gfx1200", [FIRST, LOCAL.format(1), SECOND.replace("r1", "r2"), "S_WAIT_LOADCNT_DSCNT 257", READ]),
        ("gfx1200", [FIRST, "S_WAIT_IDLE", READ]),
    ],
)
def test_what_needs_no_further_wait(gpu, lines):
    assert not findings("S_WAITCNT 0", *lines, gpu=gpu)


def test_a_callee_waits_for_all_but_its_address():
    call = "$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu, implicit $vgpr0, implicit-def $vgpr0"
    address = "$sgpr4_sgpr5 = S_LOAD_DWORDX2_IMM undef $sgpr8_sgpr9, 0, 0"
    assert not findings(address, "S_WAITCNT 0", FIRST, call, READ)
    assert "`$sgpr4_sgpr5` is read" in findings("S_WAITCNT 0", address, FIRST, call)[0].message


def test_counters_that_are_spelt_in_words():
    assert not findings(FIRST, SECOND, "S_WAITCNT .Vmcnt_1_Lgkmcnt_0", READ, llvm=23)
    assert findings(FIRST, "S_WAITCNT .Lgkmcnt_0", READ, llvm=23)


def test_a_function_waits_for_its_arguments():
    body = f"name: f\nbody: |\n  bb.0:\n    liveins: $vgpr0\n    {READ}\n    S_WAITCNT 0\n    {RETURN}\n..."
    [found] = findings(f"--- |\n  define void @f() {{ ret void }}\n...\n---\n{body}")
    assert "the caller's load" in found.message
    assert not findings(f"--- |\n  define amdgpu_ps void @f() {{ ret void }}\n...\n---\n{body}")


def test_one_finding_shows_the_path_that_has_too_few_later_loads():
    checked = check(
        f"""
        bb.0:
          {FIRST}
          S_CBRANCH_SCC1 %bb.2, implicit undef $scc
        bb.1:
          liveins: $vgpr0
          {SECOND}
          S_BRANCH %bb.3
        bb.2:
          liveins: $vgpr0
        bb.3:
          liveins: $vgpr0
          S_WAITCNT 3953
          {READ}
          ;                      ^^^^^^ amdgpu-missing-wait: on the path `%bb.0` → `%bb.2` → `%bb.3`
          {READ}
          {RETURN}
        """,
        "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900",
    )
    assert checked.diagnostics[0].related[-1].message == "`vmcnt(1)` leaves it in flight"


def test_a_load_goes_round_a_loop():
    loop = ["liveins: $vgpr0", READ, FIRST, "S_CBRANCH_SCC1 %bb.1, implicit undef $scc"]
    [found] = findings(
        "bb.0:", "  S_WAITCNT 0", f"  {WRITE}", "bb.1:", *(f"  {each}" for each in loop), "bb.2:"
    )
    assert found.message.endswith("`%bb.1` → `%bb.1`")


@pytest.mark.parametrize(
    ("stage", "first", "is_checked"),
    [
        ("-start-before=si-insert-waitcnts", "S_WAITCNT 0", False),
        ("-run-pass=post-RA-hazard-rec", "S_WAITCNT 0", False),
        ("-start-after=si-insert-waitcnts", "S_NOP 0", False),
        ("-start-after=si-insert-waitcnts", "S_WAITCNT 0\nS_WAITCNT_soft 0", False),
        ("-start-before=branch-relaxation", "S_WAITCNT 0", True),
        ("-run-pass=none", "S_WAITCNT 0", False),
        ("-run-pass=none", "S_WAITCNT 0\nS_CLAUSE 0", True),
    ],
)
def test_the_stage(stage, first, is_checked):
    assert bool(findings(first, FIRST, READ, gpu="gfx1030", stage=stage)) == is_checked


def test_what_llc_printed_is_checked_though_its_only_wait_is_gone():
    keys = "noPhis: true\nisSSA: false\nnoVRegs: true\nhasFakeUses: false"
    assert findings(keys, "body: |", "  bb.0:", f"    {FIRST}", f"    {READ}")


def test_a_line_in_error_may_be_the_wait():
    found = analyzed(f"S_WAITCNT 0\n{FIRST}\nS_WAITCNTT 0\n{READ}").diagnostics
    assert [each.rule.name for each in found] == ["unknown-opcode"]


def test_hints_list_the_loads_in_flight():
    wide = "$vgpr2_vgpr3 = GLOBAL_LOAD_DWORDX2 undef $vgpr8_vgpr9, 0, 0, implicit $exec"
    checked = analyzed("\n".join([FIRST, wide, "S_WAITCNT 3953", READ, "S_WAITCNT 0"]))
    hints = [each for each in inlay_hints(checked, Span(0, len(checked.text))) if "flight" in each.text]
    texts = ["in flight: v0", "in flight: v0, v[2:3]", "in flight: v[2:3]", "no load in flight"]
    assert [(each.text, checked.text[each.offset]) for each in hints] == [(text, "\n") for text in texts]
