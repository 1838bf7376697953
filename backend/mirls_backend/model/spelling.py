"""What an unknown name may have been meant to be."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from mirls_grammar.text import common_prefix


class Misspelling:
    """A name that is not among the known ones. The search for what was meant is slow, so it waits."""

    def __init__(self, written: str, known: Iterable[str]) -> None:
        self.written = written
        self._known = known

    @cached_property
    def meant(self) -> list[str]:
        known, self._known = self._known, ()
        return similar_names(self.written, known)


def one_of(names: Sequence[str]) -> str:
    quoted = [f"`{name}`" for name in names]
    return quoted[0] if len(quoted) == 1 else f"{', '.join(quoted[:-1])} or {quoted[-1]}"


def is_one_slip(written: str, meant: str) -> bool:
    """A letter too many, too few, wrong, or swapped with the next. It is quick to load."""
    if written == meant or abs(len(written) - len(meant)) > 1:
        return False
    same = common_prefix(written, meant)
    written, meant = written[same:], meant[same:]
    is_swapped = written[:2] == meant[1::-1] and written[2:] == meant[2:]
    return is_swapped or written[1:] in (meant, meant[1:]) or written == meant[1:]


def similar_names(written: str, known: Iterable[str]) -> list[str]:
    """Up to three of the names that are fewest slips away from `written`, case aside."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    allowed = 1 if len(written) < 5 else 2 if len(written) < 9 else 3
    # The VS Code extension has rapidfuzz in pure Python, so what is plainly too far is dropped first.
    own = re.escape("".join(set(written) - {"\n"})) or " "
    with_few_other_letters = rf"(?mi)\n([{own}]*+(?>(?:[^{own}\n][{own}]*+){{0,{allowed}}}))$"
    # A line break is searched for far more quickly than `^`.
    candidates = re.findall(with_few_other_letters, "\n".join(["", *known]))
    near = [name for name in candidates if name and abs(len(name) - len(written)) <= allowed]
    found = process.extract(
        written, sorted(near), scorer=OSA.distance, processor=str.lower, score_cutoff=allowed, limit=3
    )
    return [name for name, distance, _ in found if distance == found[0][1] and name != written]
