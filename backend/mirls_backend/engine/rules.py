"""Findings about a file as a whole, and the list of all rules."""

from mirls_backend.diagnostics import Rule
from mirls_backend.discovery import members

YAML_SYNTAX = Rule(
    "yaml-syntax",
    "error",
    "The YAML around the function bodies cannot be read.",
    """
    A file is a series of YAML documents between `---` and `...`: the IR first, if there is any, and
    then one for each function. Indent with spaces, and keep a body's lines under its `body: |`.
    """,
    """
    name: f
    stack: [ { id: 0, size: 8
    body: |
      bb.0:
    """,
)
UNKNOWN_TARGET = Rule(
    "unknown-target",
    "hint",
    "The file's target or CPU is not known, so what depends on it is not checked.",
    """
    mirls takes the target from its own flags, the first llc `RUN:` line, the IR's `target triple`, or
    its settings, in that order. Failing those it guesses from the opcodes and registers, and then skips
    the checks that need the CPU. With no target at all it checks only the syntax.
    """,
    flags="",
    example="%0:_(s32) = G_IMPLICIT_DEF",
)
INTERNAL_ERROR = Rule(
    "internal-error",
    "error",
    "mirls has a bug, and could not finish checking this part of the file.",
    "The file may well be right. Please report it, with the function and the message.",
)


def all_rules() -> list[Rule]:
    """By name. This imports every target's rules, which checking a file does not."""
    return sorted(members("mirls_backend", Rule), key=lambda rule: rule.name)
