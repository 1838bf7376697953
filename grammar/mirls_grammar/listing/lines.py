"""A listing's own lines, without what terminals, CI logs, quoting and diffs put around them."""

import re
from functools import lru_cache

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

HEADING = "# Machine code for function "
ENDING = "# End machine code for function "
ESCAPE = r"\x1b\[[0-9;]*[mK]"
COLOUR = lazy_pattern(ESCAPE)
LABEL = lazy_pattern(r"bb\.(\d+)(?:\.(.*?))?(?: \((.*)\))?:$")

_END_COLOUR = lazy_pattern(rf"(?:{ESCAPE}|\s)+$")
_LONGEST_MARGIN = 200


class Line(NamedTuple):
    start: int
    """Of `text`, in the dump."""
    text: str
    """Without its slot index and the space around it."""
    is_indented: bool


@lru_cache(maxsize=16)
def _lead(margin: str) -> re.Pattern[str]:
    # A colour may come before the margin or after it.
    own = r"\d+".join(re.escape(part).replace(r"\ ", r"\ *") for part in margin.split("0"))
    colours = f"(?:{ESCAPE})*"
    return re.compile(rf"\ufeff?{colours}(?:{own})?(?: ?{colours}([-+]))?{colours}(?: *\d+B(?=\s))?(\s*)")


def margin_of(before_heading: str) -> str:
    """The shape of what stands before each line, such as a time, from what stands before the first."""
    return (
        re.sub(r"\d+", "0", COLOUR.sub("", before_heading[-_LONGEST_MARGIN:])).strip("\ufeff").rstrip("+ \t")
    )


def lines_of(text: str, margin: str = "") -> list[Line]:
    """Those that are not blank, and that a diff does not mark as removed."""
    lines, start, lead = [], 0, _lead(margin).match
    for raw in text.split("\n"):
        found = lead(raw)
        assert found
        own = raw[found.end() :].rstrip()
        if "\x1b" in own[-12:]:
            own = own[:-40] + _END_COLOUR.sub("", own[-40:])
        if own and found[1] != "-":
            lines.append(Line(start + found.end(), own, len(found[2]) > 1))
        start += len(raw) + 1
    return lines
