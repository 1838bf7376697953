"""Actions applied throughout a test, which must then pass llc's verifier under its own `RUN:` lines."""

import re
import subprocess

import pytest

from mirls_backend.engine import Engine
from mirls_backend.engine.rewriting import rewrite
from tests.snippets import complete
from tests.support import SYSTEMZ, require

SLOT = "stack: [{ id: 0, type: spill-slot, size: 8, alignment: 8 }]\n"
THREE_ADDRESS = f"""{SLOT}body: |
  bb.0:
    liveins: $r2d
    %0:gr64bit = COPY $r2d
    STG %0, %stack.0, 0, $noreg
    %1:gr64bit = LG %stack.0, 0, $noreg
    %2:gr64bit = AGRK %0, %1, implicit-def dead $cc
    Return implicit %2
"""
PHYSICAL = "$r2d = LGHI 7\nReturn implicit $r2d"


def rewritten(action, snippet, *runs):
    text = "".join(f"# RUN: llc {SYSTEMZ} {run} -o - %s\n" for run in runs) + complete(snippet)
    return rewrite(Engine(), text, action)


def verified(changed, run):
    command = [require("llc-22"), "-x=mir", *SYSTEMZ.split(), *run.split(), "-verify-machineinstrs"]
    done = subprocess.run(command, input=changed.text, capture_output=True, text=True, timeout=60)
    assert not done.returncode, done.stderr + changed.text
    return changed.text


@pytest.mark.parametrize(
    ("action", "snippet", "runs", "count"),
    [
        ("spill-register", PHYSICAL, ["-start-before=prologepilog"], 1),
        ("spill-register", PHYSICAL, ["-run-pass systemz-post-rewrite"], 1),
        ("spill-register", PHYSICAL, ["-passes=print<machine-loops>"], 1),
        ("spill-register", PHYSICAL, ["-start-after=prologepilog"], 0),
        ("spill-register", PHYSICAL, ["-passes=machine-function(post-ra-pseudos)"], 0),
        ("spill-register", PHYSICAL, ["-run-pass=none", "-start-before=systemz-elim-compare"], 0),
        ("spill-register", PHYSICAL, ["-start-before=gc-analysis"], 0),
        ("spill-register", PHYSICAL, ["-run-pass=my-pass"], 0),
        ("spill-register", "%0:gr64bit = LGHI 7\nReturn implicit %0", ["-run-pass=my-pass"], 1),
        ("fold-reload", THREE_ADDRESS, ["-start-before=twoaddressinstruction"], 1),
        ("fold-reload", THREE_ADDRESS, ["-start-after=twoaddressinstruction"], 0),
        ("fold-reload", THREE_ADDRESS, ["-run-pass=machine-cse", "-run-pass=register-coalescer"], 0),
        ("fold-reload", THREE_ADDRESS, ["-run-pass=my-pass"], 0),
        ("fold-reload", f"isSSA: true\n{THREE_ADDRESS}", ["-run-pass=my-pass"], 1),
    ],
)
def test_every_run_line_has_a_say_in_the_stage(action, snippet, runs, count):
    assert rewritten(action, snippet, *runs).edit_count == count


def test_a_new_opcode_must_suit_the_cpu_of_every_run_line():
    trap = "bb.0:\n  liveins: $r2d\n  CLG $r2d, $r2d, 0, $noreg, implicit-def $cc :: (load (s64))\n"
    trap += "  CondTrap 14, 4, implicit $cc\n  Return"
    assert rewritten("fuse-compare", trap, "").edit_count == 1
    assert rewritten("fuse-compare", trap, "", "-mcpu=z10").edit_count == 0


@pytest.mark.parametrize(
    ("run", "registers"), [("-start-after=finalize-isel", 3), ("-start-before=greedy", 1)]
)
def test_a_wide_constant_is_in_the_form_of_its_stage(run, registers):
    changed = rewritten("load-immediate", "%0:gr64bit = LGHI 81985529216486895\nReturn implicit %0", run)
    assert len(set(re.findall(r"%\d", verified(changed, run)))) == registers


def test_each_definition_of_a_spilled_register_has_its_own_name():
    snippet = """
        bb.0:
          liveins: $r2d
          %0:gr64bit = COPY $r2d
          CGIJ %0, 0, 8, %bb.2, implicit-def dead $cc
        bb.1:
          dead %0 = LGHI 6
          %0 = RISBGN undef %0, undef $r3d, 0, 191, 0
          undef %1.subreg_l32:gr64bit = LHI 1
          %1.subreg_h32 = IIHF 2
          %0 = AGR %0, %1, implicit-def dead $cc
        bb.2:
          $r2d = COPY %0
          Return implicit $r2d
    """
    changed = rewritten("spill-register", snippet, run := "-start-before=greedy")
    text = verified(changed, run)
    assert (changed.edit_count, text.count("type: spill-slot")) == (3, 3)
    assert len(re.findall(r"%0(?::\w+)? =", text)) == 1


def test_rewrites_that_are_made_together_get_their_own_slots_and_registers():
    snippet = "".join(f"%{n}:gr64bit = LGHI {n}\n" for n in range(12))
    snippet += "Return " + ", ".join(f"implicit %{n}" for n in range(12))
    text = verified(rewritten("spill-register", snippet, run := "-start-before=greedy"), run)
    for n in range(12):
        assert f"STG %{n}, %stack.{n}, 0, $noreg :: (store (s64) into %stack.{n})" in text
        assert f"%{12 + n}:gr64bit = LG %stack.{n}, 0, $noreg :: (load (s64) from %stack.{n})" in text
    assert "Return " + ", ".join(f"implicit %{12 + n}" for n in range(12)) in text


@pytest.mark.parametrize(
    ("action", "offsets"),
    [("spill-register", [8, 12]), ("lower-copy", [5, 7]), ("fold-spill", [3, 5]), ("fuse-compare", [4, 5])],
)
def test_call_sites_follow_their_calls(action, offsets):
    snippet = f"""{SLOT}frameInfo: {{ adjustsStack: true }}
callSites:
  - {{ bb: 0, offset: 4, fwdArgRegs: [] }}
  - {{ bb: 0, offset: 6 }}
body: |
  bb.0:
    liveins: $r2q, $r6d
    $r0d = LGHI 1
    STG $r0d, %stack.0, 0, $noreg
    $r4q = COPY $r2q
    $r1d = LGR $r4d
    CallBRASL &g, csr_systemz_elf
    CGHI $r6d, 0, implicit-def $cc
    CallBCR 14, 8, $r6d, csr_systemz_elf, implicit $cc
    Return
"""
    if action == "spill-register":
        snippet = re.sub(r"CGHI (.*)", r"$r6d = AGHI \1", snippet)
        snippet = re.sub(r"CallBCR.*", "CallBASR $r6d, $noreg, csr_systemz_elf", snippet)
    run = "-emit-call-site-info -run-pass=none"
    text = verified(rewritten(action, snippet, run), run)
    assert [int(offset) for offset in re.findall(r"offset: (\d+)", text)] == offsets
