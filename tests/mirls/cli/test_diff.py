import json
import os
import shlex
import subprocess
import sys

import pytest

from tests.mirls.cli.command import mirls, write
from tests.support import require, source

OLD = source("%0:gr64bit = LGHI 1\n$r2d = COPY %0")
RENUMBERED = OLD.replace("%0", "%5")
CHANGED = RENUMBERED.replace("LGHI 1", "LGHI 2")
HUNK = "@@ -7 +7 @@ f, bb.0\n-    %0:gr64bit = LGHI 1\n+    %5:gr64bit = LGHI 2\n"
DIFF = f"{shlex.quote(sys.executable)} -m mirls diff"


def test_statuses():
    write("a.mir", OLD)
    assert mirls("diff", "a.mir", write("b.mir", "\ufeff" + RENUMBERED.replace("\n", "\r\n"))) == (0, "", "")
    assert mirls("diff", "a.mir", "-", stdin=RENUMBERED.rstrip()).status == 0
    assert mirls("diff", "a.mir", "-", stdin=CHANGED) == (1, f"diff a.mir <stdin>\n{HUNK}", "")
    for misuse in (["a.mir"], ["-", "-"], ["a.mir", "gone.mir"], ["a.mir", "b.mir", "--function", "g"]):
        status, out, err = mirls("diff", *misuse)
        assert (status, out, err.count("\n")) == (2, "", 1)


def test_json_and_one_function():
    other = OLD.partition("\n")[2].replace("name: f", "name: g")
    paths = write("a.mir", OLD + other), write("b.mir", CHANGED + other)
    assert mirls("diff", *paths, "--function", "g").status == 0
    assert json.loads(mirls("diff", *paths, "--format", "json").out)["changes"] == [
        {
            "subject": "body",
            "part": "",
            "function": "f",
            "place": "bb.0",
            "removed": [{"line": 7, "text": "    %0:gr64bit = LGHI 1"}],
            "added": [{"line": 7, "text": "    %5:gr64bit = LGHI 2"}],
        }
    ]


def test_the_target_flags_say_what_is_implied():
    body = "name: f\nbody: |\n  bb.0:\n{}    J %bb.0\n"
    paths = write("a.mir", body.format("")), write("b.mir", body.format("    successors: %bb.0\n"))
    assert mirls("diff", *paths, "--triple", "s390x").status == 0


def test_a_line_cannot_drive_the_terminal():
    done = mirls("diff", write("a.mir", OLD), write("b.mir", OLD.replace("LGHI 1", "LGHI 2 ; \x1b[2J")))
    assert "\\x1b[2J" in done.out
    assert "\x1b" not in done.out


def git(*words, **environment):
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = [require("git"), *identity, *words]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True)


@pytest.fixture
def repository():
    git("init", "-q")
    for name in ("changed one.mir", "same.mir"):
        write(name, OLD)
    git("add", ".")
    git("commit", "-qm", "Add tests")
    write("changed one.mir", CHANGED)
    write("same.mir", RENUMBERED)


@pytest.mark.usefixtures("repository")
def test_as_gits_difftool():
    assert git("difftool", "-y", "-x", DIFF).stdout == f"diff changed one.mir\n{HUNK}"


@pytest.mark.usefixtures("repository")
def test_as_gits_external_diff():
    write("a.bin", b"\0\1")
    write("b.c", "a; b;\n")
    write("new.mir", "name: n\nbody: |\n")
    git("add", ".")
    git("mv", "same.mir", "the same.mir")
    done = git("diff", "--cached", "-M10%", GIT_EXTERNAL_DIFF=DIFF)
    assert done.stdout == (
        f"diff b.c\n@@ +1 @@ text\n+a; b;\ndiff changed one.mir\n{HUNK}"
        "diff new.mir\n@@ +1 @@ n\n+name: n\n+body: |\ndiff same.mir the same.mir\n"
    )
    assert "a.bin is not compared" in done.stderr


def test_an_unmerged_path(monkeypatch):
    monkeypatch.setenv("GIT_DIFF_PATH_COUNTER", "1")
    assert mirls("diff", "a.mir") == (0, "* Unmerged path a.mir\n", "")
