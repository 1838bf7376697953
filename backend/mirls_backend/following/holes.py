"""What the regular expressions of a pattern match, and how they come to match a new name."""

import re
from functools import lru_cache

from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.harness.file_check.patterns import Piece
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_TOKEN = lazy_pattern(r"\[(\^?+)(\]?+(?>(?:\[:[a-z]++:\]|[^\]])*))\]|\\(.)|.")
_MEMBER = lazy_pattern(r"\[:([a-z]+):\]|(.)(?:-(.))?")
_CLASSES = {
    "alnum": "0-9A-Za-z", "alpha": "A-Za-z", "blank": r" \t", "digit": "0-9", "graph": "!-~", "lower": "a-z",
    "print": " -~", "punct": r"!-/:-@\[-`{-~", "space": r"\s", "upper": "A-Z", "xdigit": "0-9A-Fa-f",
}  # fmt: skip
_MOST_REPEATS = 4
_MOST_ALTERNATIVES = 12
_LONGEST_NAME = 200


def admits(hole: Piece, text: str) -> bool:
    """Whether it matches all of the text. A variable's use matches what its definition did, so never this."""
    if hole.kind == "numeric":
        return text.isdecimal() and "@LINE" not in hole.text and hole.text.endswith((":]]", "#]]"))
    regex = _compiled(hole.regex)
    return regex is not None and len(text) < _LONGEST_NAME and regex.fullmatch(text) is not None


def widened(hole: Piece, old: str, new: str) -> TextEdit | None:
    """So that it matches `new` where it matched `old`. None if its kind allows no such change."""
    if not hole.regex:
        return None
    old, new = (text.replace(".", r"\.").replace("$", r"\$") for text in (old, new))
    choices = [hole.regex] if "(" in hole.regex else re.split(r"(?<!\\)\|", hole.regex)
    # A name that it spells is replaced, unless the rest matches the new one as it is.
    others = [choice for choice in choices if choice != old]
    if not admits(hole._replace(regex="|".join(others)), new):
        others.append(new)
    end = hole.span.end - 2
    return TextEdit(Span(end - len(hole.regex), end), "|".join(others))


@lru_cache(maxsize=1024)
def _compiled(posix: str) -> re.Pattern[str] | None:
    """None for one that could keep Python's backtracking busy, which FileCheck does not have."""
    tokens = [_translated(token) for token in _TOKEN.finditer(posix)]
    repeats = [place for place, token in enumerate(tokens) if token in ("*", "+", "?", "{")]
    is_nested = any(tokens[place - 1] == ")" and tokens[place] != "?" for place in repeats)
    if not posix or is_nested or len(repeats) > _MOST_REPEATS or tokens.count("|") > _MOST_ALTERNATIVES:
        return None
    try:
        return re.compile("".join(tokens))
    except (re.error, OverflowError, RecursionError):
        return None


def _translated(token: re.Match[str]) -> str:
    if token[3]:
        return re.escape(token[3])
    if token[2] is None:
        return token[0]
    members = (
        _CLASSES.get(name, "") if name else re.escape(first) + (f"-{re.escape(last)}" if last else "")
        for name, first, last in _MEMBER.findall(token[2])
    )
    return f"[{token[1]}{''.join(members)}]"
