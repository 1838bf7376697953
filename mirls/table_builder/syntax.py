"""Makes an opcode's assembly template from how a sample's text changes with each operand."""

import re
from itertools import takewhile

_TOKEN = re.compile(r"-?\w+|\s+|.")


def template(texts: list[str], mnemonic: str) -> str | None:
    """`texts` has the sample's text, then its text with each operand changed."""
    sample, *variations = (" ".join(text.split()) for text in texts)
    # LLVM prints a comment, such as "# name PSEUDO!", for an opcode that is never meant to be printed.
    if not sample or not (sample[0].isalnum() or sample[0] in "%[$") or not all(variations):
        return None
    spans = sorted(
        (*_changed_span(sample, text, mnemonic), position)
        for position, text in enumerate(variations)
        if text != sample
    )
    pieces = []
    done = 0
    for start, end, position in spans:
        if start == 0 and end == len(sample):
            return None
        pieces.append(f"{sample[done:start]}{{{position}}}")
        done = max(done, end)
    return "".join(pieces) + sample[done:]


def _changed_span(sample: str, varied: str, mnemonic: str) -> tuple[int, int]:
    before, after = _TOKEN.findall(sample), _TOKEN.findall(varied)
    same_start = _shared_length(before, after)
    same_end = _shared_length(before[same_start:][::-1], after[same_start:][::-1])
    start = len("".join(before[:same_start]))
    end = len("".join(before[: len(before) - same_end]))
    # A condition is often spelled as part of the first word.
    if start < len(mnemonic) <= end and sample.startswith(mnemonic) and varied.startswith(mnemonic):
        start = len(mnemonic)
    return start, end


def _shared_length(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))
