"""Tells one crash of llc from another."""

import re
import signal
from contextlib import suppress
from itertools import dropwhile

_MESSAGES = (
    r"\*\*\* (Bad machine code: .*?) \*\*\*",
    r"(Assertion .* failed)",
    r"(?m)^(LLVM ERROR: .*)",
    r"(?m)^((?:.*\n)?UNREACHABLE executed.*)",
)
# What a message quotes of the code, and reducing that code changes.
_OF_THE_CODE = (
    (r" \(in function: .*|,? debug-location .*| :: .*|\b(?:killed|dead|undef|renamable) ", ""),
    (r"(%(?:[a-z-]+\.)?|0x|\bt)\d[\w.]*", r"\1_"),
)
_FRAME = re.compile(r"(?m)^ *#?\d+ +(?:(\S+) +)?0x([0-9a-f]{8,})(.*)")
_OF_THE_SYSTEM = re.compile(r"\blib(?:c|pthread|system_\w+)[.-]|__restore_rt|/sysdeps/|/nptl/")
_TOP_FRAMES = 3
_HANDLER_FRAMES = 4


def crash_in(status: int, errors: str) -> tuple[str, ...]:
    """Words for the user, and then what else tells it apart. Empty if llc has not crashed."""
    if not status:
        return ()
    passes = re.findall(r"""Running pass ['"](.*?)['"] on""", errors)[-1:]
    for pattern in _MESSAGES:
        if found := re.search(pattern, errors):
            message = " ".join(found[1].split())
            for part, rest in _OF_THE_CODE:
                message = re.sub(part, rest, message)
            # The verifier may say the same of a candidate as it is loaded, or after another pass.
            return message, *re.findall(r"(?m)^# (?:After|Before) .*", errors)[:1], *passes
    if status > 0 and "Stack dump" not in errors:
        return ()
    name = f"status {status}"
    with suppress(ValueError):
        name = signal.Signals(-status).name
    return (name + "".join(f" in the pass '{each}'" for each in passes), *_top_frames(errors))


def _top_frames(errors: str) -> list[str]:
    """Each by its address within a page, which is the same wherever a library is loaded."""
    frames = list(_FRAME.finditer(errors))
    from_signal = list(
        dropwhile(lambda frame: not _OF_THE_SYSTEM.search(frame[0]), frames[: _HANDLER_FRAMES + 2])
    )
    start = frames.index(from_signal[0]) if from_signal else _HANDLER_FRAMES
    own = (frame for frame in frames[start:] if not _OF_THE_SYSTEM.search(frame[0]))
    return [frame[2][-3:] for frame in own][:_TOP_FRAMES]
