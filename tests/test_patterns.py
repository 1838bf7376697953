"""Before Python 3.11.5, a possessive group keeps what its failed round consumed. An atomic group does not."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = ("mirls", "backend", "grammar")
# Escapes and character classes are passed over, since a parenthesis in them closes nothing.
PIECES = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\\n])*\]|(\)(?:[*+?]|\{[\d,]+\})\+)")


def has_possessive_group(pattern):
    return any(PIECES.findall(pattern))


def patterns_in(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".lark":
        yield from enumerate(text.splitlines(), 1)
        return
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.lineno, node.value
        elif isinstance(node, ast.JoinedStr):
            # What is put into an f-string may be a group.
            yield (
                node.lineno,
                "".join(part.value if isinstance(part, ast.Constant) else "()" for part in node.values),
            )


@pytest.mark.parametrize("pattern", ["(?:a|b)*+", "(a)++", "(?:a)?+", "[(](?:a){1,2}+"])
def test_possessive_groups_are_recognised(pattern):
    assert has_possessive_group(pattern)


@pytest.mark.parametrize("pattern", ["(?>(?:a|b)*)", r"\)*+", "[)*+]", "(?:a*+)*"])
def test_other_repetitions_are_not(pattern):
    assert not has_possessive_group(pattern)


def test_no_pattern_has_a_possessive_group():
    paths = [
        path for folder in FOLDERS for kind in ("*.py", "*.lark") for path in (ROOT / folder).rglob(kind)
    ]
    assert any(path.suffix == ".lark" for path in paths)
    assert [
        f"{path.relative_to(ROOT)}:{line}"
        for path in paths
        for line, pattern in patterns_in(path)
        if has_possessive_group(pattern)
    ] == []
