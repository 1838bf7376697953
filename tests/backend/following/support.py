"""Tests that llc and FileCheck really run, before and after a change."""

import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

from mirls_backend.engine import Engine, Options
from mirls_backend.ide.rename import rename
from mirls_backend.source.text_edits import apply_edits
from tests.support import SYSTEMZ, require


def lit_test(snippet, flags="-run-pass=none", check_flags="", target=SYSTEMZ):
    return f"# RUN: llc {target} {flags} -o - %s | FileCheck %s {check_flags}\n" + dedent(snippet).lstrip(
        "\n"
    )


def passes(text, llvm=22):
    tools = Path(require("FileCheck-22")).resolve().parent
    environment = {**os.environ, "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, "test.mir")).write_bytes(text.encode())
        script = " && ".join(line.strip() for line in re.findall("RUN: (.*)", text)).replace("%s", str(path))
        script = re.sub(r"\bllc ", f"{require(f'llc-{llvm}')} ", script)
        command = ["bash", "-o", "pipefail", "-c", script]
        return subprocess.run(command, env=environment, capture_output=True, timeout=60).returncode == 0


def changed_checks(old, new):
    """The FileCheck and RUN lines that `new` has and `old` lacks, from their prefixes on."""
    before, after = (re.findall(r"[;#] (?:RUN|[A-Z\d-]+): *[^\r\n]*", text) for text in (old, new))
    return [line[2:] for line in after if line not in before]


def renamed(marked, name):
    """The new text and the note. `‸` marks what is renamed."""
    text = marked.replace("‸", "")
    edits, note = rename(Engine(Options(22)).analyze(text), marked.index("‸"), name)
    return apply_edits(text, edits), note


def follows_rename(marked, name):
    """The checks that change, of a test that passes before and after with no warning."""
    text, note = renamed(marked, name)
    assert note == ""
    assert passes(marked.replace("‸", "")) and passes(text), text
    return changed_checks(marked.replace("‸", ""), text)
