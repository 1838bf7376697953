"""Seeded one-line mistakes, of the kinds that people make in a body."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

_OPCODE = r"(?:^|(?<= ))[A-Za-z]\w*[A-Z0-9]\w*(?= |$)|\bReturn\b"
_PHYSICAL = r"\$\w+"
_VIRTUAL = r"%\d+"
_REGISTER = rf"(?:killed |renamable )*(?:{_PHYSICAL}|{_VIRTUAL})(?:\.\w+)?(?:\([^)]*\))?"
_NUMBER = r"(?<= )-?\d+(?=,| ::|$)"
_TWO_OPERANDS = r"(?<= )[%$\d][^ ,]*, [^ ,]+(?=,| ::|$)"
_UNKILLED_USE = r"(?<=[A-Za-z0-9,] )(?<!killed )(?<!def )(?<!dead )[%$](?=\w+\b(?!\.\d))"
_CLASS = r"(?<=\d:)\w\w+"
_TYPE = r"(?<=[\w])\((?:[sp]\d+|<[^>]*>)\)"

Pool = Callable[[str], str]
"""Gives a random match of a pattern from elsewhere in the body."""


class Mistake(NamedTuple):
    kind: str
    line: int
    """Zero-based."""
    before: str
    after: str


# The kind, what it replaces in a line, and with what.
_KINDS: tuple[tuple[str, str, Callable[[str, Pool, Random], str]], ...] = (
    ("drop-line", r".+", lambda old, pool, random: ""),
    ("drop-character", r"[^ ]", lambda old, pool, random: ""),
    ("misspell-opcode", _OPCODE, lambda old, pool, random: random.choice([old[:-1], old.lower(), old + "X"])),
    ("other-opcode", _OPCODE, lambda old, pool, random: pool(_OPCODE)),
    ("drop-operand", r", [^,():]+(?:\([^)]*\))?(?=,| ::|$)", lambda old, pool, random: ""),
    ("extra-operand", r"(?=, )|(?= ::)|$", lambda old, pool, random: random.choice([", 0", ", $noreg"])),
    ("swap-operands", _TWO_OPERANDS, lambda old, *_: ", ".join(old.split(", ")[::-1])),
    ("other-physical", _PHYSICAL, lambda old, pool, random: pool(_PHYSICAL)),
    ("other-virtual", _VIRTUAL, lambda old, pool, random: pool(_VIRTUAL)),
    ("register-for-number", _NUMBER, lambda old, pool, random: pool(f"{_PHYSICAL}|{_VIRTUAL}")),
    ("number-for-register", rf"(?<= ){_REGISTER}(?=,| ::|$)", lambda old, pool, random: "1"),
    ("other-number", _NUMBER, lambda old, pool, random: str(random.choice([-1, 3, 64, 4096, 70001, 2**33]))),
    ("early-kill", _UNKILLED_USE, lambda old, *_: f"killed {old}"),
    ("dead-definition", r"^(?=.* = )|(?<=implicit-def )(?!dead)", lambda old, pool, random: "dead "),
    ("drop-flag", r"\b(?:undef|implicit|implicit-def|early-clobber|internal) ", lambda old, pool, random: ""),
    ("other-class", _CLASS, lambda old, pool, random: pool(_CLASS)),
    ("other-type", _TYPE, lambda old, pool, random: pool(_TYPE)),
    ("other-block", r"%bb\.\d+", lambda old, pool, random: pool(r"%bb\.\d+")),
    ("other-slot", r"(?<=%stack\.)\d+", lambda old, pool, random: str(int(old) + 1)),
    ("drop-memory-operand", r" :: .*", lambda old, pool, random: ""),
)


def make_mistake(text: str, random: Random) -> Mistake:
    lines = text.split("\n")
    body, is_in_body = {}, False
    for number, line in enumerate(lines):
        is_in_body = line.startswith("body:") or (is_in_body and line.startswith(" "))
        if is_in_body and line.startswith("    ") and line.strip():
            body[number] = line.strip()

    def pool(pattern: str) -> str:
        return random.choice(
            [found for line in body.values() for found in re.findall(pattern, line)] or ["0"]
        )

    while True:
        kind, pattern, replace = random.choice(_KINDS)
        places = {number: found for number, line in body.items() if (found := [*re.finditer(pattern, line)])}
        if places:
            number = random.choice([*places])
            match, line = random.choice(places[number]), body[number]
            changed = line[: match.start()] + replace(match[0], pool, random) + line[match.end() :]
            if changed != line:
                return Mistake(kind, number, line, changed)


def with_mistake(text: str, mistake: Mistake) -> str:
    lines = text.split("\n")
    lines[mistake.line] = lines[mistake.line].replace(mistake.before, mistake.after)
    return "\n".join(lines)
