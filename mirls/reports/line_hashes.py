"""The hash by which GitHub's code scanning knows an alert again after lines have moved.

Its upload action warns of each hash that differs from its own, so this is that one: the polynomial in 37 of
the 100 UTF-16 units from the line's start, blanks aside, and then a count of the lines that share it so far.
"""

import re
from array import array
from collections import Counter
from operator import mul

_WINDOW = 100
_POWERS = [pow(37, _WINDOW - 1 - place, 1 << 64) for place in range(_WINDOW)]
_END_OF_FILE = "\uffff"


def line_hashes(text: str, line_count: int) -> list[str]:
    """Of the first lines."""
    squeezed = re.sub(r"\r\n?", "\n", text).replace(" ", "").replace("\t", "") + _END_OF_FILE
    seen: Counter[int] = Counter()
    hashes, start = [], 0
    for line in squeezed.split("\n")[:line_count]:
        # The first unit is the byte-order mark.
        units = array("H", squeezed[start : start + _WINDOW].encode("utf-16"))[1:]
        value = sum(map(mul, units, _POWERS)) % (1 << 64)
        seen[value] += 1
        hashes.append(f"{value:x}:{seen[value]}")
        start += len(line) + 1
    return hashes
