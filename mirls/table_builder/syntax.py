"""Makes an opcode's assembly template from how a sample's text changes with each operand."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

_TOKEN = re.compile(r"-?\d+\.\d+(?:e[-+]\d+)?(?!\w)|-\d\w*|\w+|\s+|.")
_FIRST_WORD = re.compile(r"\w*")
# What printers write for a value that they do not know.
_COMPLAINT = re.compile(r"invalid_type|<(und|unknown|illegal|invalid)")
_NUMBERS = 1, 0, 3, 4, 7
# These reach the other kinds of shift and extension, the sign of an offset, and rare names.
_WIDER_NUMBERS = {"AArch64": (5, 8, 15, 66, 130), "ARM": (8, 10, 11, 15, 258, 4098, 16386)}


class _Hole(NamedTuple):
    start: int
    end: int
    position: int


def numbers_to_try(target: str) -> str:
    return " ".join(map(str, _NUMBERS + _WIDER_NUMBERS.get(target, ())))


class Syntax:
    """`printed` is what the dumper's `syntax` command gives for the opcode."""

    def __init__(self, printed: list[Any], mnemonic: str, tied_to: Sequence[int | None]) -> None:
        self._sample, self._other = _tidy(printed[0]), _tidy(printed[1])
        self._operands = printed[2]
        self._mnemonic = _tidy(mnemonic.partition("(")[0])
        self._tied_to = tied_to
        self._infix = _infix(self._sample, self._mnemonic)
        if self._infix is None and self._has_one_first_word():
            self._infix = (len(_first_word(self._sample)),) * 2
        self._optional: set[str] = set()  # Text that some value makes vanish.
        self._holes = self._find_holes() if self._is_instruction() else None

    def template(self) -> str | None:
        """None unless it also fits a sample in which every operand is another."""
        if self._holes is None:
            return None
        pieces, done = [], 0
        for start, end, _ in self._holes:
            pieces.append(self._sample[done:start])
            done = max(done, end)
        pieces.append(self._sample[done:])
        fixed = "".join(pieces)
        if _COMPLAINT.search(fixed):
            return None
        if any(fixed.count(opening) != fixed.count(closing) for opening, closing in ("()", "[]", "{}")):
            return None
        if self._is_same_form(self._other) and not self._fits(self._other, pieces):
            return None
        numbers = [f"{{{position}}}" for position in self._shown_positions(self._holes)]
        return "".join(map(str.__add__, pieces, [*numbers, ""]))

    def examples(self) -> list[str]:
        """For each hole: its text in the sample, and for an immediate, after a `|`, its text for 1."""
        examples = []
        for start, end, position in self._holes or ():
            is_register, (first, *_) = self._operands[position]
            text, varied = self._sample[start:end], _tidy(first)
            for_one = varied[start : len(varied) - len(self._sample[end:])]
            examples.append(text if is_register else f"{text}|{for_one}")
        return examples

    def _is_instruction(self) -> bool:
        """LLVM prints a comment for an opcode that is never meant to be printed, and an alias for some."""
        first = self._sample[:1]
        return bool(first) and (first.isalnum() or first in "%[$") and self._infix is not None

    def _has_one_first_word(self) -> bool:
        texts = [self._sample, self._other, *(text for _, texts in self._operands for text in texts if text)]
        return len({_first_word(text.strip()) for text in texts}) == 1

    def _is_same_form(self, text: str) -> bool:
        """Not an alias, which some printers use even when told not to."""
        start, end = self._infix or (0, 0)
        word, ending = _first_word(text), _first_word(self._sample)[end:]
        if start < end and len(word) <= start + len(ending):
            return False
        return bool(text) and text.startswith(self._sample[:start]) and word.endswith(ending)

    def _fits(self, text: str, pieces: list[str]) -> bool:
        optional = " ".join(self._optional)
        done = 0
        for word in re.findall(r"\w+", " ".join(pieces)):
            if (place := text.find(word, done)) >= 0:
                done = place + len(word)
            elif word not in optional:
                return False
        return True

    def _find_holes(self) -> list[_Hole] | None:
        holes = sorted(
            (_Hole(*span, at) for at in range(len(self._operands)) for span in self._spans(at)),
            key=self._reading_order,
        )
        joined: list[_Hole] = []
        for hole in holes:
            if joined and self._continues(joined[-1], hole):
                joined[-1] = joined[-1]._replace(end=max(joined[-1].end, hole.end))
            else:
                joined.append(hole)
        return None if any(hole[:2] == (0, len(self._sample)) for hole in joined) else joined

    def _spans(self, position: int) -> set[tuple[int, int]]:
        """A value that only makes text vanish counts if no other changes any: a zero offset is still one."""
        is_register, texts = self._operands[position]
        texts = [_tidy(text) for text in texts]
        without = texts.pop() if is_register else ""
        changes = [self._changes(text) for text in texts if text != self._sample and self._is_same_form(text)]
        if not changes and self._is_same_form(without):
            absent = self._changes(without)
            return {(a, b) for a, b, vanishes in absent if vanishes and self._sample[a:b].startswith(",")}
        if is_register:
            # A list that wraps around is printed in another way.
            changes = [max(changes, key=len)] if changes else []
        # A value that changes the first word is an alias, if the operand is printed elsewhere too.
        plain = [each for each in changes if each[0][:2] != self._infix]
        found = [change for each in plain or changes for change in each]
        self._optional.update(self._sample[a:b] for a, b, vanishes in found if vanishes)
        return {(a, b) for a, b, vanishes in found if not vanishes} or {(a, b) for a, b, _ in found}

    def _changes(self, text: str) -> list[tuple[int, int, bool]]:
        word, other = _first_word(self._sample), _first_word(text)
        if not self._mnemonic:
            word = other = ""
        changes = _differences(self._sample[len(word) :], text[len(other) :])
        shifted = [(start + len(word), end + len(word), vanishes) for start, end, vanishes in changes]
        return [(*self._infix, False), *shifted] if word != other and self._infix else shifted

    def _reading_order(self, hole: _Hole) -> tuple[int, int, int]:
        """Two operands may add text at one place, as ARM's `s` and condition do."""
        if hole.start < hole.end:
            return hole.start, hole.end, hole.position
        added = _tidy(self._operands[hole.position][1][0])[hole.start : hole.start + 1]
        return hole.start, hole.end, self._other.find(added, hole.start)

    def _continues(self, hole: _Hole, later: _Hole) -> bool:
        """A list of registers, or a shift and its amount, is one hole; a register that comes again is two."""
        if hole.position != later.position:
            return False
        if not self._operands[hole.position][0]:
            return True
        first = _TOKEN.findall(self._sample[hole.start : hole.end])[:1]
        return later.start <= hole.end or [self._sample[later.start : later.end]] != first

    def _shown_positions(self, holes: list[_Hole]) -> list[int]:
        """Tied operands that are printed once go by the definition; if twice, the second is the use."""
        uses = {tied: use for use, tied in enumerate(self._tied_to) if tied is not None and tied < use}
        definitions = {use: tied for tied, use in uses.items()}
        shown: list[int] = []
        for hole in holes:
            position = definitions.get(hole.position, hole.position)
            shown.append(uses.get(position, position) if position in shown else position)
        return shown


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _first_word(text: str) -> str:
    return "".join(_FIRST_WORD.findall(text)[:1])


def _infix(text: str, mnemonic: str) -> tuple[int, int] | None:
    """Where a condition stands, or could, in the first word; None if the text has another mnemonic."""
    word, plain = _first_word(text), _first_word(mnemonic)
    if plain in text.split()[1:2]:  # After a prefix, such as X86's `lock`.
        return len(word), len(word)
    start = _shared_length(word, plain)
    end = len(word) - len(plain[start:])
    return (start, end) if start <= end and word.endswith(plain[start:]) else None


@lru_cache(maxsize=50_000)
def _differences(sample: str, varied: str) -> list[tuple[int, int, bool]]:
    """The spans of the sample that change, and whether each just vanishes."""
    before, after = _TOKEN.findall(sample), _TOKEN.findall(varied)
    if len(before) == len(after):
        places = [(at, at + 1, False) for at, token in enumerate(before) if token != after[at]]
    else:
        start = _shared_length(before, after)
        same_end = _shared_length(before[start:][::-1], after[start:][::-1])
        places = [(start, len(before) - same_end, start + same_end == len(after))]
    return [(len("".join(before[:a])), len("".join(before[:b])), vanishes) for a, b, vanishes in places]


def _shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))
