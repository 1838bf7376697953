"""Helpers for tests that are written as MIR snippets."""

import os
import re
import shutil
import subprocess

import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.source.text_edits import apply_edits
from tests.skips import is_installed
from tests.snippets import complete

SYSTEMZ = "-mtriple=s390x-linux-gnu -mcpu=z15"
VERSIONS_WITH_LLC = (19, 20, 21, 22)
"""No package has the llc of LLVM 23, so no test asks it, and none is skipped for it."""
_EXPECTATION = re.compile(r"[ \t]*[;#] *(\^+) ([a-z0-9-]+)(?:: (.*))?")


def require(program):
    """The path of a program, or a skip."""
    return shutil.which(program) or pytest.skip(f"{program} is not on PATH")


def source(snippet, flags=SYSTEMZ):
    """A whole file from a snippet; see `tests.snippets`."""
    return f"# RUN: llc {flags} -run-pass=none -o - %s\n" + complete(snippet)


def analyze(snippet, flags=SYSTEMZ, llvm=22):
    return Engine(Options(llvm_version=llvm)).analyze(source(snippet, flags))


def function_of(snippet, flags=SYSTEMZ, llvm=22):
    return analyze(snippet, flags, llvm).functions[0].function


def can_ask_llc(llvm=22):
    """Without that llc the test goes on, and is then reported as skipped."""
    return llvm in VERSIONS_WITH_LLC and is_installed(f"llc-{llvm}")


def llc_complaint(text, flags=SYSTEMZ, llvm=22):
    """What llc has against the text; None if it accepts it."""
    command = [require(f"llc-{llvm}"), "-x=mir", *flags.split(), "-run-pass=none", "-verify-machineinstrs"]
    done = subprocess.run([*command, "-o", os.devnull], input=text.encode(), capture_output=True, timeout=60)
    return (done.stderr.decode(errors="replace") or "crashed") if done.returncode else None


def check(snippet, flags=SYSTEMZ, llvm=22, hints=False):
    """Asserts that the diagnostics are just those drawn in comments under their lines:

        $r2d = LGHI $r3d
        ;           ^^^^ operand-kind: part of the message

    Carets that directly follow the comment sign may stand for a span that starts further left. Hints count only if
    one is drawn or `hints` is set. llc must refuse the snippet exactly if there is an error.
    """
    analysis = analyze(snippet, flags, llvm)
    expected, subject = [], 0
    for number, line in enumerate(analysis.text.split("\n")):
        if drawn := _EXPECTATION.fullmatch(line):
            is_flush = line[drawn.start(1) - 1] in ";#"
            expected.append(
                (subject, None if is_flush else drawn.start(1), drawn.end(1), drawn[2], drawn[3] or "")
            )
        else:
            subject = number
    drawn_rules = {rule for *_, rule, _ in expected}
    found = [
        d for d in analysis.diagnostics if hints or d.rule.severity != "hint" or d.rule.name in drawn_rules
    ]
    actual = [
        (*analysis.position(d.span.start), analysis.position(d.span.end)[1], d.rule.name, d.message)
        for d in found
    ]
    listing = analysis.text + "".join(f"\n{row}" for row in actual)
    assert len(actual) == len(expected), listing
    for want, got in zip(sorted(expected, key=lambda row: (row[0], row[1] or 0)), actual, strict=True):
        assert (want[0], want[2], want[3]) == (got[0], got[2], got[3]), f"wanted {want} in\n{listing}"
        assert want[1] in (None, got[1]), f"wanted {want} in\n{listing}"
        assert want[4] in got[4], f"wanted {want} in\n{listing}"
    _assert_llc_agrees(analysis, flags, llvm)
    return analysis


def _assert_llc_agrees(analysis, flags, llvm):
    if can_ask_llc(llvm):
        complaint = llc_complaint(analysis.text, flags, llvm)
        has_error = any(d.rule.severity == "error" for d in analysis.diagnostics)
        assert has_error == (complaint is not None), complaint or f"llc accepts\n{analysis.text}"


def check_fix(before, after, name, flags=SYSTEMZ, llvm=22):
    """Applies the first quick fix called `name`, and holds it to the laws of every fix: its diagnostic goes,
    no new error comes, and llc agrees.
    """
    analysis = analyze(before, flags, llvm)
    fixes = [(d, fix) for d in analysis.diagnostics for fix in d.fixes if fix.name == name]
    assert fixes, f"no {name} among {analysis.diagnostics}"
    diagnostic, fix = fixes[0]
    fixed = Engine(Options(llvm_version=llvm)).analyze(apply_edits(analysis.text, fix.edits))
    assert fixed.text == source(after, flags)
    remaining = [d.rule for d in analysis.diagnostics if d is not diagnostic]
    for left in (d for d in fixed.diagnostics if d.rule.severity == "error" or d.rule is diagnostic.rule):
        assert left.rule in remaining, left
        remaining.remove(left.rule)
    _assert_llc_agrees(fixed, flags, llvm)
