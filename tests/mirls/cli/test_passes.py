"""`mirls passes`, and `mirls check` on a log."""

import json
import os
import re
import shutil
import subprocess

import pytest

from mirls.cli import main
from mirls_backend.engine import Engine
from mirls_backend.pipeline import Log, Views, faults_in, is_log, normalised
from mirls_grammar.listing.index import index_log
from mirls_grammar.text import Span
from tests.listings import ALLOCATED, BROKEN, CLEAN, FAULTY, SELECTED, log_of
from tests.skips import is_installed


@pytest.fixture
def passes(tmp_path, capsys):
    def run(text, *words, command="passes", name="a.log"):
        (tmp_path / name).write_bytes(text.encode(errors="surrogateescape"))
        status = main([command, *words, str(tmp_path / name)])
        output, errors = capsys.readouterr()
        return status, json.loads(output) if "json" in words else output, errors

    return run


def faults(text):
    log = Log.of_text(text)
    return [
        (log.label(step), each.rule.name, each.span.of(log.text_of(step)))
        for step, each in faults_in(Views(log))
    ]


def test_each_dump_has_a_row(passes):
    _, rows, _ = passes(CLEAN, "--format", "json")
    found = [(row["pass"], row["instance"], row["changed"], row["instructions"]) for row in rows]
    assert found == [("finalize-isel", 0, True, 8), ("greedy", 0, False, 8), ("greedy", 1, True, 3)]
    assert re.search(r"greedy,1 +3 +\+\d+ -\d+", passes(CLEAN)[1])


def test_the_pieces_may_be_cut_anywhere():
    assert index_log(CLEAN[n : n + 7] for n in range(0, len(CLEAN), 7)) == index_log([CLEAN])


def test_slot_indexes_are_no_change():
    log = Log.of_text(log_of(("a", ALLOCATED), ("b", re.sub(r"(?m)^(\d+B)?\t", "", ALLOCATED))))
    assert not log.steps[1].dump.is_changed
    assert normalised(log, log.steps[0]) == normalised(log, log.steps[1])


def test_what_a_listing_leaves_out_is_no_finding(passes):
    assert passes(CLEAN, "--check")[:2] == (0, "No errors or warnings in 3 dumps.\n")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "".join(f"2026-01-02T03:04:{n}.5Z {line}\n" for n, line in enumerate(text.split("\n"))),
        lambda text: re.sub(r"(?m)^", "> ", text),
        lambda text: re.sub(r"(?m)^(.+)$", "\x1b[32m\\1\x1b[0m", text),
        lambda text: f"It is \udcff wrong:\n```\n{text}```\n",
    ],
)
@pytest.mark.parametrize("command", [("passes", "--check"), ("check",)])
def test_a_fault_is_reported_once_on_its_line(passes, saved, command):
    text = saved(FAULTY)
    status, (row,), _ = passes(text, *command[1:], "--format", "json", command=command[0])
    assert (status, row["line"]) == (1, text[: text.index("%7")].count("\n") + 1)
    assert row.get("pass") == "machine-cse" or row["message"].startswith("after machine-cse: ")


@pytest.mark.parametrize(
    ("text", "old", "new", "rule"),
    [
        (SELECTED, "%1:gr32", "%1:gr64", "register-class"),
        (SELECTED, "%fixed-stack.0", "%stack.0", "undefined-slot"),
        (SELECTED, "  liveins: $edi\n", "", "undefined-register"),
        (SELECTED, "%bb.1(0x8", "%bb.4(0x8", "undefined-block"),
        (ALLOCATED, "COPY $ebx", "COPY $ecx", "undefined-register"),
        (ALLOCATED, "$ebx(tied-def 0)", "$edi(tied-def 0)", "operand-tie"),
    ],
)
def test_real_faults_are_found(text, old, new, rule):
    assert faults(log_of(("a", text), ("b", text.replace(old, new))))[0][:2] == ("after b", rule)


def test_a_log_may_end_anywhere():
    for end in range(len(CLEAN) // 2 - 60, 0, -23):
        assert faults(log_of(("a", SELECTED)) + log_of(("b", SELECTED))[:end]) == []


def test_a_dump_before_a_pass_blames_the_one_before():
    dumps = [(f"p{n}", SELECTED if n < 9 else BROKEN) for n in range(14)]
    assert faults(log_of(*dumps, banner="# *** IR Dump Before P ({}) ***:\n"))[0][0] == "after p8"
    assert faults(log_of(*dumps[8:10], banner="# *** IR Dump Before P ({}) ***:\n"))[0][0] == "before p9"


@pytest.mark.parametrize(
    ("banner", "name"),
    [
        ("; *** IR Dump After RAGreedyPass on f ***\n", "greedy"),
        ("*** IR Dump After Spill on demand (spill) on f ***\n", "spill"),
        ("# After Greedy Register Allocator\n", "greedy"),
        (
            "; *** IR Dump After RequireAnalysisPass<llvm::LiveVariablesAnalysis, X> on f ***\n",
            "require<live-vars>",
        ),
        ("; *** IR Dump After SelectionDAGISelPass on f ***\n", "SelectionDAGISelPass"),
        (
            "; *** IR Dump After AMDGPUCodeGenPreparePass on f ***\n; *** IR Dump After SelectionDAGISelPass on f ***\n",
            "amdgpu-isel",
        ),
        ("", ""),
    ],
)
def test_banners(banner, name):
    assert [step.id for step in Log.of_text(banner + ALLOCATED).steps] == [name]


@pytest.mark.parametrize(
    ("running", "said"),
    [
        (
            "'Machine Copy Propagation Pass' on function '@f'",
            "llc crashed in `machine-cp` on `f`, after dump 3.",
        ),
        ("'CodeGen Prepare' on function '@g'", "No errors or warnings in 3 dumps."),
    ],
)
def test_the_pass_that_crashed_is_named(passes, running, said):
    text = f"{CLEAN}Stack dump:\n1.\tRunning pass 'Function Pass Manager' on module 'a'.\n2.\tRunning pass {running}\n"
    assert passes(text, "--check")[1].splitlines()[-1] == said


def test_the_verifiers_complaint_is_passed_on(passes):
    text = f"{CLEAN}# After Greedy Register Allocator\n{ALLOCATED}*** Bad machine code: Too odd ***\n"
    assert passes(text)[1].splitlines()[-1] == "llc's verifier refuses `f` after greedy,1: Too odd."


@pytest.mark.parametrize(
    "code",
    [
        "renamable $w29 = MOVi32imm 1\n  $w0 = COPY killed renamable $w29",
        "$x0 = COPY $fp",
    ],
)
def test_aarch64s_frame_pointer_is_reserved_only_where_it_is_one(passes, code):
    listing = f"# Machine code for function f: NoPHIs, TracksLiveness, NoVRegs\n\nbb.0:\n  {code}\n"
    text = log_of(("virtregrewriter", f"{listing}  RET_ReallyLR\n\n# End machine code for function f.\n"))
    assert errors_in(passes(text, "--show", "1")[1], "aarch64") == []


@pytest.mark.parametrize("directive", ["def_cfa_offset <mcsymbol .Ltmp0>8", "<unserializable cfi directive>"])
def test_cfi_that_llc_cannot_read_back_is_no_fault(passes, directive):
    text = ALLOCATED.replace("32B\t", f"24B\t  CFI_INSTRUCTION {directive}\n32B\t")
    assert faults(text) == []
    assert errors_in(passes(text, "--show", "1")[1]) == []


def test_print_changed_as_a_diff():
    first = "*** IR Dump After A (a) on f ***\n" + re.sub(r"(?m)^", "+", SELECTED.rstrip())
    second = re.sub(r"(?m)^", " ", SELECTED.rstrip()).replace("   $eax =", "-  RET 1\n+  $eax =")
    text = f"{first}\n*** IR Dump After B (b) on f omitted because no change ***\n"
    log = Log.of_text(f"{text}*** IR Dump After C (c) on f ***\n{second}\n")
    assert [(s.id, s.dump.is_changed) for s in log.steps] == [("a", True), ("b", False), ("c", False)]


def test_blocks_without_a_heading_are_a_listing_but_mir_is_not():
    assert faults(ALLOCATED.split("\n", 2)[2].replace("COPY $ebx", "COPY $zz"))[0][2] == "$zz"
    assert not is_log(f"name: f\nbody: |\n  bb.0:\n{ALLOCATED}")


def test_an_equal_dump_is_not_analysed_again(monkeypatch):
    views, analysed = Views(Log.of_text(CLEAN)), []
    assert views.guess.options.target.triple.startswith("x86_64")
    analyze = Engine.analyze
    monkeypatch.setattr(
        Engine, "analyze", lambda *words, **more: analysed.append(1) or analyze(*words, **more)
    )
    assert not list(faults_in(views))
    assert len(analysed) == 2


def test_offsets_map_both_ways():
    view = Views(Log.of_text(CLEAN)).at(CLEAN.index("ADD32rr"))
    for word in ("ADD32rr", "%fixed-stack.0", "$ssp", "@g"):
        span = Span(view.text.index(word), view.text.index(word) + len(word))
        assert view.to_mir(span).of(view.checked.text) == word
        assert view.to_listing(view.to_mir(span)) == span


def test_find_and_diff(passes):
    assert [row["pass"] for row in passes(FAULTY, "--find", "%7", "--format", "json")[1]] == ["machine-cse"]
    status, output, _ = passes(FAULTY, "--diff", "machine-cse")
    assert (status, re.findall(r"(?m)^[-+].*", output)) == (
        1,
        ["-  $eax = COPY %2:gr32", "+  $eax = COPY %7:gr32"],
    )
    assert passes(FAULTY, "--diff", "machine-sink")[0] == 0


def test_follow(passes):
    merged = SELECTED.replace("%2:", "%0:")
    store = "  MOV32mr %stack.1, 1, $noreg, 0, $noreg, %8:gr32 :: (store (s32) into %stack.1)\n"
    split = merged.replace("%0:gr32 = ADD32rr %0", "%8:gr32 = ADD32rr %8").replace(
        "\nbb.1.", f"{store}\nbb.1."
    )
    assigned = split.replace("%8:gr32", "$ecx").replace("%0:gr32", "$ebx")
    text = log_of(("a", SELECTED), ("b", merged), ("c", split), ("d", assigned))
    rows = passes(text, "--follow", "%2", "--format", "json")[1]
    assert [row["message"] for row in rows] == [
        "%2 first appears",
        "%2 is merged into %0",
        "%0 is split into %8",
        "the value is spilled to %stack.1",
        "%0 is assigned to $ebx",
        "%8 is assigned to $ecx",
    ]


def errors_in(text, triple="x86_64"):
    if is_installed("llc-22"):
        words = ["llc-22", "-x=mir", f"-mtriple={triple}", "-run-pass=none", "-o", "-"]
        assert subprocess.run(words, input=text, text=True, capture_output=True).stderr == ""
    return [each.message for each in Engine().analyze(text).diagnostics if each.rule.severity != "hint"]


def test_show_writes_a_file_that_loads(passes):
    _, text, notes = passes(CLEAN, "--show", "greedy")
    assert errors_in(text) == []
    for part in (
        "# RUN: llc -mtriple=x86_64",
        "offset: 0, size: 4",
        "'float 1.5",
        "@g, csr_64,",
        "ADD32rr %0, %1,",
    ):
        assert part in text
    assert "is a stand-in" in notes
    assert "$ebx = ADD32rr" in passes(CLEAN, "--show", "greedy,1")[1]


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("hello\n", (), "has no listing"),
        (CLEAN, ("--show", "greedy,2"), "runs 2 times"),
        (CLEAN, ("--diff", "gredy"), "`greedy`"),
        (CLEAN, ("--function", "h"), "no function `h`"),
        (CLEAN, ("--follow", "%77"), "no dump has"),
    ],
)
def test_misuse(passes, text, words, message):
    status, _, errors = passes(text, *words)
    assert status == 2
    assert message in errors


OTHER = "---\nname: other\nbody: |\n  bb.0:\n    RET 0\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        f"It fails:\n```\n{SELECTED}```\n",
        f"{OTHER}...\n{SELECTED}",
        f"{OTHER}...\n---\n{SELECTED}...\n",
        OTHER + SELECTED,
        f"--- |\n  define void @other() {{ ret void }}\n...\n{OTHER}...\n{SELECTED}".replace("\n", "\r\n"),
        "name: f\ntracksRegLiveness: true\nbody: |\n" + re.sub(r"(?m)^(?=.)", "  ", SELECTED),
        f"name: f\nbody: |\n{ALLOCATED}",
    ],
)
def test_convert_to_mir(text):
    (diagnostic,) = [each for each in Engine().analyze(text).diagnostics if each.rule.name == "not-mir"]
    (fix,) = diagnostic.fixes
    for span, new in reversed(fix.edits):
        text = text[: span.start] + new + text[span.end :]
    assert (fix.title, errors_in(text)) == ("Convert to MIR", [])
    assert "ADD32rr" in text


def test_llc_makes_the_log(passes):
    if not is_installed("llc-22"):
        return
    text = "; RUN: llc -mtriple=s390x -mcpu=z15 < %s\ndefine i64 @f(ptr %p) {\n  %v = load i64, ptr %p\n  ret i64 %v\n}\n"
    folder = os.path.dirname(os.path.realpath(shutil.which("llc-22")))
    _, shown, notes = passes(text, "--bin", folder, "--show", "finalize-isel", name="a.ll")
    assert "%v = load i64" in shown
    assert "= LG %0, 0, $noreg :: (load (s64) from %ir.p)" in shown
    assert "stand-in" not in notes
    assert (
        passes(shown, "--bin", folder, "--llc-flags=-run-pass=livevars", "--diff", "livevars", name="a.mir")[
            0
        ]
        == 1
    )


def listed(*lines, properties="IsSSA, TracksLiveness"):
    body = "".join(f"  {line}\n" for line in lines)
    return (
        f"# Machine code for function f: {properties}\n\nbb.0:\n{body}\n# End machine code for function f.\n"
    )


NARROW_CARRY = (
    "%0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec",
    "%1:vgpr_32, %2:sreg_32_xm0_xexec = V_ADD_CO_U32_e64 %0:vgpr_32, %0:vgpr_32, 0, implicit $exec",
    "%3:vgpr_32 = V_ADD_CO_U32_e32 1, %1:vgpr_32, implicit-def dead $vcc_lo, implicit $exec",
    "S_ENDPGM 0",
)


@pytest.mark.parametrize(
    "lines",
    [
        NARROW_CARRY,
        (
            "%0:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET $private_rsrc_reg, 0, 0, 0, 0, implicit $exec",
            "S_ENDPGM 0",
        ),
        ("frame-setup nomerge NOOP", "nomerge TRAP"),
        ("%0:gr32 = MOV32ri <mcsymbol L__ehtable$?f@@YAHXZ>", "RET 0"),
        (
            "BL8_NOP <mcsymbol .g[PR]>, implicit-def $lr8, implicit $rm, implicit $x2",
            "BLR8 implicit $lr8, implicit $rm",
        ),
    ],
)
def test_what_llc_prints_and_cannot_load_is_no_fault(lines):
    assert faults(log_of(("finalize-isel", listed(*lines)))) == []


def test_a_fault_stands_whichever_gpu_is_tried():
    text = listed(*NARROW_CARRY).replace("1, %1:vgpr_32", "1, %9:vgpr_32")
    assert [found[2] for found in faults(log_of(("machine-cse", text)))] == ["%9:vgpr_32"]


def test_show_widens_a_narrowed_implicit_register(passes):
    shown = passes(log_of(("machine-cse", listed(*NARROW_CARRY))), "--show", "1")[1]
    assert "implicit-def dead $vcc," in shown and "-mcpu=gfx1030" in shown


def test_indentation_from_a_web_page_is_space(passes):
    assert passes(FAULTY.replace("\n  ", "\n\xa0\xa0"), "--check")[1].count("%7") > 0
    assert passes(CLEAN.replace("\n  ", "\n\xa0\xa0"), "--check")[0] == 0


def test_a_name_that_is_not_to_be_mangled(passes):
    text = CLEAN.replace("function f", "function \x01@f@8")
    assert faults(text) == []
    assert errors_in(passes(text, "--show", "1")[1]) == []
