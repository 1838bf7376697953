"""Skips for want of a tool, which wait until the test has asserted all that it can without it."""

import shutil

import pytest

_missing: set[str] = set()


def is_installed(program: str) -> bool:
    """If it is not, the test goes on, and is reported as skipped unless it fails."""
    if not shutil.which(program):
        _missing.add(program)
    return program not in _missing


def skip_if_a_tool_was_missing() -> None:
    if _missing:
        pytest.skip(f"the rest holds, but {' and '.join(sorted(_missing))} must be on PATH")


def forget_missing_tools() -> None:
    _missing.clear()
