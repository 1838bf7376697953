import os
import subprocess

import pytest

from mirls_backend.engine import Engine
from mirls_backend.engine.fixing import fix_all
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span
from tests.mirls.cli.command import CLEAN, TYPO, mirls, write
from tests.support import require, source


def test_fixes_go_on_until_none_is_left():
    path = write(
        "a.mir", source("$r2d = lghi 1 ; one\n$r2d = lg $r2d, 0, $noreg\n$r2d = aghi $r2d, 1\n$r2d = LGHIX 1")
    )
    done = mirls("check", "--fix", "--format", "concise")
    fixed = "$r2d = LGHI 1 ; one\n$r2d = LG $r2d, 0, $noreg\n$r2d = AGHI $r2d, 1, implicit-def $cc\n$r2d = LGHIX 1"
    assert path.read_text() == source(fixed)
    assert (done.status, done.out.splitlines()[1:]) == (1, ["Checked 1 file: 1 error. Applied 4 fixes."])


def test_a_fix_that_was_taken_back_is_not_advertised():
    write("a.mir", source("CondTrap 14, 8"))
    assert mirls("check", "--fix", "--format", "concise").out.splitlines()[1:] == ["Checked 1 file: 1 error."]


def test_fixes_that_undo_each_other_stop():
    def flip(analysis):
        edit = TextEdit(Span(1, 2), "b" if "a" in analysis.text else "a")
        return [Diagnostic(None, edit.span, "", fixes=(QuickFix("flip", "", (edit,), True),))]

    assert fix_all(Engine(), "#a\n", flip)[:2] == ("#a\n", 0)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (TYPO.replace("llc", "not llc"), ""),
        (TYPO.replace(" 1\n", " 1 ; mirls: ignore[unknown-opcode]\n"), ""),
        (TYPO, "--ignore unknown-opcode"),
    ],
)
def test_what_is_not_reported_is_not_fixed(text, flags):
    path = write("a.mir", text)
    before = path.stat().st_ino
    assert mirls("check", "--fix", *flags.split()).status == 0
    assert (path.read_text(), path.stat().st_ino) == (text, before)


def test_mode_and_links_are_kept():
    path = write("real/a.mir", TYPO)
    path.chmod(0o750)
    os.symlink("real/a.mir", "link.mir")
    mirls("check", "--fix", "link.mir")
    assert os.path.islink("link.mir")
    assert (path.read_text(), path.stat().st_mode & 0o777, os.listdir("real")) == (CLEAN, 0o750, ["a.mir"])


def test_a_failed_write_leaves_the_original(monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    path = write("a.mir", TYPO)
    done = mirls("check", "--fix")
    assert (done.status, done.err) == (
        2,
        "mirls: a.mir: no space left on device, so it is not written\nmirls: the run has failed, so no file is changed\n",
    )
    assert (path.read_text(), os.listdir()) == (TYPO, ["a.mir"])
    assert "unknown-opcode" in done.out


def test_standard_input_is_fixed_to_standard_output():
    assert mirls("check", "--fix", "-", stdin=TYPO)[:2] == (0, CLEAN)
    assert mirls("check", "--fix", "-", stdin=CLEAN)[:2] == (0, CLEAN)


@pytest.mark.parametrize(
    "form", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").removesuffix("\r\n...\r\n")]
)
def test_the_diff_is_one_that_patch_applies(form):
    path = write("a dir/a.mir", form(TYPO))
    done = mirls("check", "--diff")
    assert (done.status, done.err, path.read_bytes()) == (
        1,
        "Would apply 1 fix in 1 file.\n",
        form(TYPO).encode(),
    )
    subprocess.run([require("patch"), "-p0", "--binary"], input=done.out.encode(), check=True)
    assert path.read_bytes() == form(CLEAN).encode()
    assert mirls("check", "--diff")[:2] == (0, "")
