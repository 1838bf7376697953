"""Where the comment on one line of a file starts, be the line YAML, IR or a body's."""

from mirls_grammar.lazy_pattern import lazy_pattern

_STRINGS = r"""(?:"(?>(?:[^"\\\n]++|\\.?)*)"?|(?<![^\s\[{,'])'[^'\n]*+'|/\*.*?(?:\*/|$))"""
# After a space, `#0` is one of the IR's attribute groups.
_MARKS = lazy_pattern(rf"{_STRINGS}|(;)|((?:^|(?<=[\s\ufeff]))#(?!\d))")


def comment_start(line: str) -> int:
    """The index of the `;` or `#`, or else the line's length. One in a string starts no comment."""
    return next((mark.start() for mark in _MARKS.finditer(line) if mark.lastindex), len(line))
