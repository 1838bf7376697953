"""Composes what ARM and AArch64 say of an opcode and its operands. Only editors import it.

A family is a regular expression for the opcode's whole name, with a template. `<word>` in the expression
stands for one of the spellings in `words["word"]`, and in the template for what that spelling means:
`<word.1>` if it has several meanings, and `<word2>` for a second use. The first match counts.

A template mentions its source registers as `{d}`, `{t}`, `{t2}`, `{n}`, `{m}`, `{s}` and `{a}`, which is
the order that they stand in. `{m:divisor}` also says what one is for, by a key of the glossary. Where that
order does not hold, the template ends in ` | ` and the names of the inputs that have no role, with those of
the results before an `=`. A name may have such a key too, and `_` in it is a space.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from mirls_backend.facets.descriptions import Descriptions, OperandWords
from mirls_backend.facets.layouts import Layouts
from mirls_backend.model import Target
from mirls_backend.tables import Opcode
from mirls_grammar.named_tuple import NamedTuple

Meaning = str | tuple[str, ...]
Words = Mapping[str, Mapping[str, Meaning]]
_SLOTS = ("d", "t", "t2", "n", "m", "s", "a")
_COUNTS = {1: "one", 2: "two", 4: "four", 8: "eight", 16: "sixteen"}
_WORD = re.compile(r"<([a-z_]+\d?)(?:\.(\d))?>")
_SLOT = re.compile(r"\{(\w+)(?::([\w ]+))?\}")
_MANUAL_NAME = re.compile(r"[RVZPSDQ](d|t|t2|n|m|s|a|da|dn|dLo|dHi|g)")

GLOSSARY = {
    "n": "the first source",
    "m": "the second source",
    "a": "the addend",
    "d": "the old value of the destination",
    "da": "the accumulator, which the result replaces",
    "dn": "the first source, which the result replaces",
    "t": "the value that is stored",
    "t2": "the second value that is stored, at the higher address",
    "s": "the register that holds the shift amount",
    "source": "the source",
    "minuend": "the minuend, which is subtracted from",
    "subtrahend": "the subtrahend, which is subtracted",
    "factor": "the multiplicand, the first factor of the product",
    "by": "the multiplier, the second factor of the product",
    "dividend": "the dividend, or numerator",
    "divisor": "the divisor, or denominator",
    "shifted": "the source value that is shifted",
    "amount": "the shift amount, in bits",
    "inverted": "the second source, whose bits are inverted",
    "left": "the first source, the left side of the comparison",
    "right": "the second source, the right side of the comparison",
    "true": "the first source, which is selected if the condition is true",
    "false": "the second source, which is used if the condition is false",
    "tested": "the register that is tested",
    "selector": "the mask that selects the bits",
    "table": "the table that is looked up",
    "indices": "the indices into the table",
    "callee": "the address of the target",
    "expected": "the expected value, which memory is compared with",
    "new": "the new value, which is stored",
    "operand": "the value that is combined with memory",
    "imm": "the immediate constant",
    "target": "the label of the target",
    "base": "`Rn`, the base of the address",
    "index": "`Rm`, the index register: the offset that is added to the base",
    "displacement": "the immediate offset from the base",
    "updated base": "the base register after write-back",
    "condition": "`cond`, the condition code that is tested",
    "shift": "the kind and amount of the shift",
    "lane": "the index of the lane (element)",
    "passthru": "the old value of the destination, for the elements that are not written",
    "encoded float": "a floating-point constant, encoded in 8 bits",
    "fraction bits": "`fbits`, the number of fraction bits of the fixed-point value",
    "barrier": "the barrier's option: its domain, and the accesses that it orders",
    "status": "`Rs`, the status: 0 if the store succeeded, otherwise 1",
    "scratch": "a scratch register, which is overwritten",
    "symbol": "the symbol whose address is meant",
    "size": "the size in bytes",
    "popped": "the bytes that the callee pops",
    "jump table": "the jump table",
    "comment": "a number for the exception's handler",
    "start": "the position at which the result starts",
}


class Prose(NamedTuple):
    summary: str = ""
    operands: tuple[OperandWords, ...] = ()


class Arrangement(NamedTuple):
    length: int
    bits: int

    def words(self, kind: str = "") -> str:
        return f"{_COUNTS.get(self.length, self.length)} {self.bits}-bit {kind}lane{'s' * (self.length > 1)}"

    def each(self, kind: str = "") -> str:
        return f"{'each of ' * (self.length > 1)}{self.words(kind)}"


def fill(template: str, meanings: Mapping[str, Meaning]) -> str:
    """Puts in the words that `meanings` has. They may hold further words."""

    def meaning(word: re.Match[str]) -> str:
        found = meanings.get(word[1])
        if found is None:
            return word[0]
        return fill(found if isinstance(found, str) else found[int(word[2] or 0)], meanings)

    return _WORD.sub(meaning, template)


@cache
def _literal_start(pattern: str) -> str:
    """What every match starts with. It saves compiling most patterns."""
    depth = 0
    for mark in re.findall(r"[()|]", pattern):
        depth += {"(": 1, ")": -1}.get(mark, 0)
        if mark == "|" and not depth:
            return ""
    start = re.match(r"\w*(?![?*{])", pattern)
    return start[0] if start else ""


class Families:
    def __init__(self, words: Words, *tables: Mapping[str, str]) -> None:
        self._words = words
        self._rows = [row for table in tables for row in table.items()]
        self._compiled: dict[str, re.Pattern[str]] = {}

    def _spellings(self, word: str) -> Mapping[str, Meaning]:
        return self._words[word.rstrip("23")]

    def template(self, name: str) -> str:
        """With its words filled in; empty if the name belongs to no family."""
        for pattern, template in self._rows:
            if not name.startswith(_literal_start(pattern)):
                continue
            if pattern not in self._compiled:
                groups = _WORD.sub(
                    lambda word: f"(?P<{word[1]}>{'|'.join(self._spellings(word[1]))})", pattern
                )
                self._compiled[pattern] = re.compile(groups)
            if match := self._compiled[pattern].fullmatch(name):
                spelt = match.groupdict("").items()
                return fill(template, {word: self._spellings(word).get(each, "") for word, each in spelt})
        return ""


def respelt(name: str, rows: Iterable[tuple[str, str | Callable[[re.Match[str]], str]]]) -> str:
    """An irregular name as its family spells it, by the first row that matches."""
    for pattern, spelling in rows:
        if found := re.fullmatch(pattern, name):
            return spelling(found) if callable(spelling) else found.expand(spelling)
    return name


def updates_base(opcode: Opcode, index: int, roles: Sequence[str]) -> bool:
    return any(
        each.tied_to == index and role == "base" for each, role in zip(opcode.operands, roles, strict=True)
    )


def slots_of(template: str) -> list[str]:
    mentioned = {slot for slot, _ in _SLOT.findall(template)}
    return [slot for slot in _SLOTS if slot in mentioned]


def replace_slot(template: str, slot: str, text: str) -> str:
    """`@` in the text stands for the slot as it was."""
    return _SLOT.sub(lambda found: text.replace("@", found[0]) if found[1] == slot else found[0], template)


class Composer:
    """`letter` gives what the manual's names start with for an operand's registers, such as `R` or `V`."""

    def __init__(self, glossary: Mapping[str, str], letter: Callable[[Opcode, int], str]) -> None:
        self._glossary, self._letter = {**GLOSSARY, **glossary}, letter

    def prose(self, opcode: Opcode, template: str, roles: Sequence[str]) -> Prose:
        """`roles` has the name of each operand that the template need not name."""
        text, _, listed = template.partition(" | ")
        results, _, inputs = listed.rpartition("=")
        tokens = [role.replace(" ", "_") for role in roles]
        free = [index for index, role in enumerate(roles) if not role]
        defined = [index for index in free if index < opcode.num_defs]
        _place(tokens, defined, results.split() or self._results(opcode, defined))
        _place(tokens, free[len(defined) :], inputs.split())
        text = self._name_sources(opcode, text, tokens)
        for index, operand in enumerate(opcode.operands):
            if text and not tokens[index] and operand.register_class is None and operand.kind != "generic":
                tokens[index] = "target" if operand.kind == "pcrel" else "imm"
        return Prose(_sentence(text), tuple(map(self._words, tokens)))

    def _results(self, opcode: Opcode, defined: Sequence[int]) -> list[str]:
        if not defined:
            return []
        letter = self._letter(opcode, defined[0])
        if len(defined) > 1:
            return [f"result:={letter}t", f"second_result:={letter}t2"]
        return [f"result:={letter}{'t' if opcode.may_load else 'd'}"]

    def _name_sources(self, opcode: Opcode, text: str, tokens: list[str]) -> str:
        slots, keys = slots_of(text), {slot: key for slot, key in _SLOT.findall(text) if key}
        sources = [
            index
            for index, operand in enumerate(opcode.operands)
            if not tokens[index] and (operand.register_class or operand.kind == "generic")
        ]
        names = {}
        for slot, index in zip(slots, sources, strict=False):
            is_tied = opcode.operands[index].tied_to is not None
            suffix = "da" if keys.get(slot) == "da" else "dn" if slot == "n" and is_tied else slot
            names[slot] = self._letter(opcode, index) + suffix
            is_only = len(slots) == 1 and suffix in ("n", "m") and "`imm`" not in text
            tokens[index] = f"{names[slot]}:{keys.get(slot) or ('source' if is_only else suffix)}"
        if len(names) < len(slots):
            return ""  # The opcode has other operands than its family, so the sentence cannot be trusted.
        return _SLOT.sub(lambda found: f"`{names[found[1]]}`", text)

    def _words(self, token: str) -> OperandWords:
        name, _, key = token.replace("_", " ").partition(":")
        if key.startswith("="):
            order = "second " if key.endswith("2") else ""
            return OperandWords(name, f"`{key[1:]}`, the {order}destination")
        manual = _MANUAL_NAME.fullmatch(name)
        purpose = self._glossary.get(key or (manual[1] if manual else name), "")
        return OperandWords(name, f"`{name}`, {purpose}" if manual and purpose else purpose)


def _sentence(text: str) -> str:
    """Mends the joints between its pieces: commas, doubled words, articles, and plurals marked `(s)`."""
    text = re.sub(r",+(?=[,;:.]| \(|$)", "", text)
    text = re.sub(r"\b(lane|slice|entry) `\1`", r"`\1`", text)
    text = re.sub(r"\ba (?=unsigned|8-bit)", "an ", text)
    text = re.sub(r"(\bone [\w -]*)\(s\)", r"\1", text).replace("(s)", "s")
    return f"{text[0].upper()}{text[1:]}." if text else ""


def _place(tokens: list[str], places: Iterable[int], names: Iterable[str]) -> None:
    for index, name in zip(places, names, strict=False):
        tokens[index] = name


class ComposedDescriptions(Descriptions):
    """A target overrides `compose`."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._memo: dict[Opcode, Prose] = {}

    def compose(self, opcode: Opcode, roles: list[str]) -> Prose:
        """`roles` has what the layout says of each operand."""
        return Prose()

    def _prose(self, opcode: Opcode) -> Prose:
        if opcode not in self._memo:
            layouts = Layouts.of(self.target)
            roles = [layouts.field(opcode, index).role for index in range(len(opcode.operands))]
            self._memo[opcode] = Prose() if opcode.is_target_independent else self.compose(opcode, roles)
        return self._memo[opcode]

    def summary(self, opcode: Opcode) -> str:
        return self._prose(opcode).summary

    def operands(self, opcode: Opcode) -> tuple[OperandWords, ...]:
        prose = self._prose(opcode)
        return prose.operands if prose.summary else super().operands(opcode)
