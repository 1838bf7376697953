"""Runs `mirls` in this process, in a test's own folder."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from mirls.cli import main
from tests.support import source

CLEAN = source("tracksRegLiveness: false\nbody: |\n  bb.0:\n    $r2d = LGHI 1")
TYPO = CLEAN.replace("LGHI", "lghi")
"""An `unknown-opcode` at 7:12, whose safe fix gives CLEAN."""


class Done(NamedTuple):
    status: int
    out: str
    err: str


def mirls(*arguments, stdin=""):
    out, err = (
        io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="", write_through=True) for _ in range(2)
    )
    piped = io.TextIOWrapper(io.BytesIO(stdin.encode()))
    # A batch run tunes the collector for the rest of its process.
    with (
        redirect_stdout(out),
        redirect_stderr(err),
        patch.object(sys, "stdin", piped),
        patch("gc.freeze"),
        patch("gc.set_threshold"),
    ):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
    return Done(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def rows(*arguments, stdin=""):
    done = mirls("check", "--format", "json", *arguments, stdin=stdin)
    assert done.err == ""
    return json.loads(done.out)


def found(text, *arguments):
    """The line and rule of each finding in a text."""
    return [(row["line"], row["rule"]) for row in rows("-", *arguments, stdin=text)]
