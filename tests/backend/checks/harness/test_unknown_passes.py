import shutil

import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.source.text_edits import apply_edits
from mirls_backend.tables import shipped_tables

FUNCTION = "---\nname: f\nbody: |\n  bb.0:\n...\n"
LLVM_22 = Options(22)
X86 = "llc -mtriple=x86_64"


def found(command, options=LLVM_22, more=""):
    analysis = Engine(options).analyze(f"# RUN: {command} %s\n{more}{FUNCTION}")
    return analysis, [each for each in analysis.diagnostics if each.rule.name.endswith(("-pass", "-error"))]


@pytest.mark.parametrize(
    "command",
    [
        f"{X86} -run-pass=none,machine-cp, -run-pass machine-sink",
        f"{X86} -run-pass=si-fold-operands",
        f"{X86} -start-before=greedy,1 -stop-after prologepilog",
        f"{X86} -print-after=global-merge,machine-cp",
        f"{X86} -passes='require<profile-summary>,function(machine-function(greedy<all>,print<live-vars>))'",
        f"{X86} -p 'require<live-vars>,invalidate<live-vars>,machine-cp,verify'",
        f"{X86} -passes='default<O2>,function<eager-inv>(loop-mssa(licm)),invalidate<all>'",
        f"{X86} -enable-new-pm -stop-after=two-address-instruction",
        f"{X86} -enable-new-pm=0 -stop-after=twoaddressinstruction",
        "llc -passes=si-fold-operands",
        f"{X86} -run-pass=%pass",
        f"not {X86} -run-pass=nonesuch",
        "opt -passes=nonesuch",
    ],
)
def test_quiet(command):
    assert found(command)[1] == []


@pytest.mark.parametrize(
    ("flags", "word", "message", "fixed"),
    [
        ("-run-pass=machine-cp,machine-snik", "machine-snik", "did you mean `machine-sink`?", "machine-sink"),
        ("-run-pass dead-mi-elim", "dead-mi-elim", "LLVM 22 has no pass", "dead-mi-elimination"),
        ("-run-pass=non", "non", "did you mean", "none"),
        ("-stop-after=gredy,1", "gredy", "did you mean", "greedy"),
        ("-print-after=gredy", "gredy", "so nothing is printed", "greedy"),
        ("-stop-after=global-merge", "global-merge", "too late for `-stop-after`", None),
        (
            "-run-pass=virt-reg-rewriter",
            "virt-reg-rewriter",
            "name of the new pass manager",
            "virtregrewriter",
        ),
        ("-passes=livevars", "livevars", "name of the legacy pass manager", "require<live-vars>"),
        ("-passes=live-vars", "live-vars", "did you mean", "require<live-vars>"),
        ("-passes=none", "none", "name of the legacy pass manager", None),
        ("-enable-new-pm -stop-after=virtregrewriter", "virtregrewriter", "legacy", "virt-reg-rewriter"),
        ("-passes='gredy<all>'", "gredy", "did you mean", "greedy"),
        ("-passes='print<live-var>'", "print<live-var>", "did you mean", "print<live-vars>"),
        ("-passes='machine-cp<a>'", "machine-cp<a>", "takes no parameters", "machine-cp"),
        ("-passes='machine-functon(machine-cp)'", "machine-functon", "kind of pipeline", "machine-function"),
        ("-passes='function(machine-cp)'", "machine-cp", "stands among passes for IR", None),
        ("-passes='require<profile-summary>,machine-cp'", "machine-cp", "stands among passes for IR", None),
        ("-passes=machine-cp,dce", "dce", "stands among machine passes", None),
        (
            "-passes=si-fold-operands",
            "si-fold-operands",
            "a pass of AMDGPU, but this command is for X86",
            None,
        ),
        ("-run-pass=x86-pseudo", "x86-pseudo", "now called `x86-expand-pseudo`", "x86-expand-pseudo"),
        ("-run-pass=prolog-epilog", "prolog-epilog", "still called `prologepilog`", "prologepilog"),
    ],
)
def test_reported(flags, word, message, fixed):
    analysis, [diagnostic] = found(f"{X86} {flags}")
    assert (diagnostic.rule.name, diagnostic.span.of(analysis.text)) == ("unknown-pass", word)
    assert message in diagnostic.message
    assert [fix.edits[0].text for fix in diagnostic.fixes[:1]] == [fixed] * bool(fixed)


@pytest.mark.parametrize(("options", "is_safe"), [(Options(22), True), (Options(), False)])
def test_a_rename_is_an_upgrade_once_the_version_is_chosen(options, is_safe):
    analysis, [diagnostic] = found(f'{X86} -run-pass="x86-pseudo"', options)
    [fix] = diagnostic.fixes
    assert (fix.name, fix.is_safe) == ("upgrade", is_safe) and "LLVM 19, 20 and 21" in diagnostic.help
    assert '-run-pass="x86-expand-pseudo" %s' in apply_edits(analysis.text, fix.edits)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (f"{X86} -run-pass=x86-argument-stack-slot", Options()),
        (f"{X86} -mcpu=ourchip9000 -run-pass=own", Options()),
        (f"{X86} -run-pass=own", Options(24)),
        (f"{X86} -load own.so -run-pass=own", Options(22)),
        (f"{X86} %loadbye -passes=own", Options(22)),
        ("llc -mtriple=toy -run-pass=toy-isel", Options(22)),
    ],
)
def test_another_llvm_may_have_it(command, options):
    assert [each.rule.name for each in found(command, options)[1]] == ["newer-pass"]


@pytest.mark.parametrize(
    ("expected", "count"), [("nonesuch", 0), ("pass is not registered", 0), ("Bad machine code", 1)]
)
def test_a_failure_is_excused_only_if_it_is_the_expected_one(expected, count):
    command = f"not {X86} -run-pass=nonesuch %s 2>&1 | FileCheck"
    assert len(found(command, more=f"# CHECK: {expected}\n")[1]) == count


@pytest.mark.parametrize(("files", "count"), [(["llc"], 1), ([], 0)])
def test_imported_tables(tmp_path, files, count):
    for name in "common", "X86", *files:
        shutil.copy(shipped_tables(22).folder / f"{name}.tables", tmp_path)
    diagnostics = found(f"{X86} -run-pass=nonesuch", Options().with_llvm(None, str(tmp_path)))[1]
    assert [each.rule.name for each in diagnostics] == ["unknown-pass"] * count
