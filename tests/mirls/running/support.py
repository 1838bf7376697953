"""Small tests for LLVM 22's tools, and stand-ins for tools."""

import json
import os

from tests.mirls.cli.command import mirls, write
from tests.support import require

LLC = "llc -mtriple=s390x -run-pass=none -o - %s"
CHECKED = f"# RUN: {LLC} | FileCheck %s\n"
BODY = """\
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $r2d
    $r3d = LGR $r2d
    $r4d = LGHI 1
    Return implicit $r3d
...
"""


def real_tools():
    return os.path.dirname(os.path.realpath(require("FileCheck-22")))


def program(path, script):
    write(path, f"#!/bin/sh\n{script}\n").chmod(0o755)


def failures(text, *arguments, name="a.mir"):
    write(name, text)
    done = mirls("test", "--format", "json", *(arguments or ("--bin", real_tools())), name)
    rows = json.loads(done.out)
    assert (done.status, done.err) == (int(bool(rows)), "")
    return rows


def verdicts(*arguments):
    lines = mirls("test", "--verbose", "--format", "json", *arguments).err.splitlines()
    return {
        line.split()[1]: line.split(":")[0]
        for line in lines
        if line.split(":")[0].isupper() and line[0] != " "
    }
