"""Values that are one word or one string."""

import re
from functools import lru_cache

from mirls_backend.readers.body.dating import excuse_misprint
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.readers.header.schema.kind import Kind, Reading
from mirls_backend.tables.versions import shipped_from
from mirls_grammar.yaml import BlockScalar, Node, Scalar

TRUTH = {
    spelling: truth
    for truth, words in ((True, ("true", "yes", "on", "y")), (False, ("false", "no", "off", "n")))
    for word in words
    for spelling in (word, word.title(), word.upper())
}
_BASES = {"0x": 16, "0X": 16, "0b": 2, "0B": 2, "0o": 8}


@lru_cache(maxsize=4096)
def parse_integer(text: str) -> int | None:
    """As in C, a leading zero means octal."""
    digits = text.removeprefix("-")
    base = _BASES.get(digits[:2])
    digits, base = (digits[2:], base) if base else (digits, 8 if digits.startswith("0") else 10)
    if not digits or digits.lower().strip("0123456789abcdef"[:base]) or len(digits) > 1000:
        return None
    return -int(digits, base) if text.startswith("-") else int(digits, base)


class Text(Kind):
    """Any string. It is read as its node, since what it names may yet have to be pointed at."""

    noun = "a single value"

    def read(self, node: Node, reading: Reading) -> Scalar | None:
        if type(node) is Scalar:
            return node
        if isinstance(node, BlockScalar):
            from textwrap import dedent

            return Scalar(*node.content, dedent(node.content.of(reading.text)), node.content.start)
        self.refuse(node, reading)
        return None


class Shaped(Kind):
    """A string that starts as `pattern` says, and names nothing."""

    def __init__(self, pattern: str, noun: str) -> None:
        self._pattern = pattern
        self.noun = noun

    def read(self, node: Node, reading: Reading) -> str | None:
        if type(node) is Scalar and re.match(self._pattern, node.value):
            return node.value
        self.refuse(node, reading)
        return None


class Body(Kind):
    noun = "`|` and the function's blocks"

    def read(self, node: Node, reading: Reading) -> BlockScalar | Scalar | None:
        if isinstance(node, (BlockScalar, Scalar)):
            return node
        self.refuse(node, reading)
        return None


class Boolean(Kind):
    noun = "`true` or `false`"

    def read(self, node: Node, reading: Reading) -> bool | None:
        if type(node) is not Scalar:
            self.refuse(node, reading)
            return None
        truth = TRUTH.get(node.value)
        if truth is None:
            message = f"`{node.value}` is neither true nor false"
            reading.report.add_unknown_name(INVALID_VALUE, node.span, message, node.value, ("true", "false"))
        return truth


class Integer(Kind):
    def __init__(self, bits: int, *, signed: bool = False) -> None:
        self.lowest = -(1 << bits - 1) if signed else 0
        self.highest = self.lowest + (1 << bits) - 1
        self.noun = f"an integer from {self.lowest} to {self.highest}"

    def read(self, node: Node, reading: Reading) -> int | None:
        if type(node) is Scalar:
            value = parse_integer(node.value)
            if value is not None and self.lowest <= value <= self.highest:
                return value
        self.refuse(node, reading)
        return None


class Alignment(Kind):
    def __init__(self, *, may_be_zero: bool) -> None:
        self.noun = "a power of two" + (" or 0" if may_be_zero else "")
        self._values = {str(1 << shift): 1 << shift for shift in range(64)} | ({"": 1} if may_be_zero else {})

    def read(self, node: Node, reading: Reading) -> int | None:
        value = self._values.get(node.value.lstrip("0")) if type(node) is Scalar and node.value else None
        if value is None:
            self.refuse(node, reading)
        return value


class Choice(Kind):
    """`since` has more names, each with the first LLVM that knows it."""

    def __init__(self, *names: str, since: dict[str, int] | None = None) -> None:
        self._since = dict.fromkeys(names, 0) | (since or {})
        self.noun = f"a word such as `{names[0]}`"

    def names_in(self, version: int) -> list[str]:
        return [name for name, first in self._since.items() if first <= version]

    def read(self, node: Node, reading: Reading) -> str | None:
        if type(node) is not Scalar:
            self.refuse(node, reading)
            return None
        since = self._since.get(node.value)
        if since is not None and since <= reading.version:
            return node.value
        known = self.names_in(reading.version)
        message = (
            f"`{node.value}` needs LLVM {since}" if since else f"`{node.value}` is not a value of this key"
        )
        help = "the values are " + ", ".join(f"`{name}`" for name in known)
        reading.report.add_unknown_name(
            INVALID_VALUE, node.value_span, message, node.value, known, help=help, novelty=node.value
        )
        if since:
            reading.report[-1] = reading.report[-1]._replace(right_in=shipped_from(since))
        return None


class FrameIndex(Kind):
    """A slot as a target's own keys name it: by its place in the list, whatever its `id`."""

    noun = "`%stack.N` or `%fixed-stack.N`"

    def read(self, node: Node, reading: Reading) -> str | None:
        slot = re.match(r"%((?:fixed-)?stack)\.(-?[0-9]{1,10})", node.value) if type(node) is Scalar else None
        if slot is None:
            self.refuse(node, reading)
            return None
        frame = reading.draft.header().frame
        fixed = sum(stack_object.is_fixed for stack_object in frame.objects.values())
        places = range(fixed) if slot[1] == "fixed-stack" else range(-fixed, len(frame.objects) - fixed)
        if int(slot[2]) not in places and not reading.draft.has_lost_slots:
            help = "this key counts slots from 0 in the order listed, whatever their `id`"
            from mirls_backend.readers.header.slot_places import slot_place_fix

            message, fix = f"the frame has no `{slot[0]}`", slot_place_fix(frame, slot[0], node.span)
            reading.report.add(INVALID_VALUE, node.span, message, help=help, fixes=[fix])
            excuse_misprint(reading.report, reading.tables)
        return slot[0]


TEXT = Text()
BOOLEAN = Boolean()
INT32 = Integer(32, signed=True)
INT64 = Integer(64, signed=True)
UINT16 = Integer(16)
UINT32 = Integer(32)
UINT64 = Integer(64)
ALIGNMENT = Alignment(may_be_zero=True)
NONZERO_ALIGNMENT = Alignment(may_be_zero=False)
