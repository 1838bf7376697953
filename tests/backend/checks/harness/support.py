"""Tests of a harness are a head of comments above one small function."""

from textwrap import dedent

from mirls_backend.engine import Engine, Options
from mirls_backend.source.text_edits import apply_edits

LLC = "llc -mtriple=s390x-linux-gnu -run-pass=none -o - %s"
FUNCTION = """\
---
name: copy_and_add
body: |
  bb.0:
    %0:gr64bit = COPY $r3d
    Return implicit %0
...
"""


def whole(head, flags=""):
    """Lines of `head` become comments. Unless it has a command, it gets one, with `flags` for FileCheck."""
    lines = dedent(head).strip("\n").split("\n")
    if "LLC" not in head:
        lines.insert(0, f"RUN: LLC | FileCheck %s {flags}".rstrip())
    return "".join(f"# {line}\n" for line in lines).replace("LLC", LLC) + FUNCTION


def diagnostics(text, llvm=22):
    return Engine(Options(llvm_version=llvm)).analyze(text).harness_diagnostics


def found(head, flags="", llvm=22):
    """Each finding's rule and the text that it covers. A file with Windows line ends gives the same."""
    text = whole(head, flags)
    plain, windows = (
        [(each.rule.name, each.span.of(saved)) for each in diagnostics(saved, llvm)]
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n"))
    )
    assert plain == windows
    return plain


def assert_fixed(before, after, flags=""):
    text = whole(before, flags)
    fixed = apply_edits(text, next(fix for each in diagnostics(text) for fix in each.fixes).edits)
    assert fixed == whole(after, flags)
    assert diagnostics(fixed) == []
