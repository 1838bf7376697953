"""Patterns and templates: an instruction with names in braces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.following.spelt import Part, parts_of
from mirls_grammar.body import parse_piece
from mirls_grammar.text import Span

PLACEHOLDER = re.compile(r"\{(?P<name>\w*)(?:(?P<rest>\.\.\.)|:(?P<choices>\w*(?:\|\w*)*))?\}")
_FORM = re.compile(
    r"""(?:(?P<results>[^="]*)=)?\s*(?P<flags>(?:[a-z][a-z-]*\s+)*)(?P<opcode>[\w*\ue000]+)(?P<operands>\s+[^\s=].*)?"""
)
_LONGEST = 1000
_MOST_WILDCARDS = 3
_UNNAMED = ("", "_")


class PatternError(ValueError):
    """A pattern or a template cannot be read. The message says why."""


class Form(NamedTuple):
    results: tuple[Part, ...] | None
    """None if it has no `=`."""
    flags: tuple[str, ...]
    opcode: str
    operands: tuple[Part, ...]
    implicit: tuple[Part, ...]

    @property
    def names(self) -> Iterator[re.Match[str]]:
        for text in (self.opcode, *(part.text for part in (*(self.results or ()), *self.operands))):
            yield from (each for each in PLACEHOLDER.finditer(text) if each["name"] not in _UNNAMED)

    @property
    def opcode_regex(self) -> str:
        return regex_of(self.opcode, r"\w*").replace(r"\*", r"\w*")

    def may_be_in(self, text: str) -> bool:
        """Quick, so that most files need no more than this."""
        return all(piece in text for piece in PLACEHOLDER.sub("*", self.opcode).split("*"))


def is_rest(part: Part) -> bool:
    found = PLACEHOLDER.fullmatch(part.text)
    return bool(found and found["rest"])


def name_of(part: Part) -> str | None:
    """None unless the operand is nothing but a name in braces; empty for `{_}` and `{...}`."""
    found = PLACEHOLDER.fullmatch(part.text)
    return (
        None if not found or found["choices"] is not None else "" if found["name"] == "_" else found["name"]
    )


def regex_of(text: str, anything: str) -> str:
    """With a group for each name in it."""
    pieces: list[str] = []
    done, seen = 0, set(_UNNAMED)
    for found in PLACEHOLDER.finditer(text):
        name, allowed = found["name"], anything if found["choices"] is None else found["choices"]
        again = f"(?:{allowed})" if name in _UNNAMED else f"(?P=_{name})"
        pieces += re.escape(text[done : found.start()]), again if name in seen else f"(?P<_{name}>{allowed})"
        done, seen = found.end(), seen | {name}
    return "".join(pieces) + re.escape(text[done:])


def read_pattern(text: str) -> Form:
    pattern = _read(text, "pattern")
    for parts in (pattern.results or (), pattern.operands):
        if sum(map(is_rest, parts)) > 1:
            raise PatternError("the pattern has two names with `...` in one list of operands")
    kinds = {(found["name"], bool(found["rest"])) for found in pattern.names}
    if twice := next((name for name, is_list in kinds if (name, not is_list) in kinds), None):
        raise PatternError(f"the pattern has both `{{{twice}}}` and `{{{twice}...}}`")
    return pattern


def read_template(text: str, pattern: Form) -> Form:
    template = _read(text, "template")
    known = {found["name"]: found for found in pattern.names}
    for found in PLACEHOLDER.finditer(text):
        if found["name"] not in known:
            raise PatternError(f"the template has `{found[0]}`, but the pattern gives nothing that name")
        if found["choices"] is not None or found["rest"] != known[found["name"]]["rest"]:
            wanted = f"{{{found['name']}{known[found['name']]['rest'] or ''}}}"
            raise PatternError(f"in the template, write `{wanted}` for `{found[0]}`")
    if "*" in template.opcode:
        raise PatternError("the template's opcode has a `*`; give that part a name, as in `ADD{size}rr`")
    in_opcode = {found["name"] for found in PLACEHOLDER.finditer(pattern.opcode)}
    for found in PLACEHOLDER.finditer(template.opcode):
        if found["name"] not in in_opcode:
            raise PatternError(f"the template's opcode has `{found[0]}`, which is no part of an opcode")
    return template


def _read(text: str, noun: str) -> Form:
    text = text.strip()
    if len(text) > _LONGEST:
        raise PatternError(f"the {noun} is longer than {_LONGEST} characters")
    masked = PLACEHOLDER.sub(lambda found: "\ue000" * len(found[0]), text)
    bare = re.sub(r'"[^"]*"|/\*.*?\*/', "", masked)
    if "::" in bare:
        raise PatternError(f"the {noun} has a memory operand; leave it out, since those stay as they are")
    if re.search(r"[;\r\n]", bare) or "\n" in text:
        raise PatternError(f"the {noun} must be one instruction, with no comment")
    if re.search("[{}]", bare):
        raise PatternError(
            f"the {noun} has a brace that is not of `{{name}}`, `{{name...}}` or `{{name:A|B}}`"
        )
    found = _FORM.fullmatch(masked)
    if found is None or not re.search(r"[A-Z*\ue000]", found["opcode"]):
        raise PatternError(f"the {noun} has no opcode; one looks like `{{d}} = ADDWrr {{a}}, {{b}}`")
    opcode = Span(*found.span("opcode")).of(text)
    if "..." in opcode or opcode.count("*") + opcode.count("{") > _MOST_WILDCARDS:
        raise PatternError(
            f"the {noun}'s opcode takes at most {_MOST_WILDCARDS} names or stars, and no `...`"
        )
    results = (
        None if found["results"] is None else _operands(text, masked, Span(*found.span("results")), noun)
    )
    operands = _operands(text, masked, Span(found.end("opcode"), len(text)), noun)
    explicit = tuple(part for part in operands if part.is_explicit)
    for part in operands:
        if not part.is_explicit and ("{" in part.text or not part.text.startswith("implicit")):
            raise PatternError(
                f"the {noun} has `{part.text}`; it may only name an implicit register outright"
            )
    implicit = tuple(part for part in operands if not part.is_explicit)
    return Form(results, tuple(found["flags"].split()), opcode, explicit, implicit)


def _operands(text: str, masked: str, within: Span, noun: str) -> tuple[Part, ...]:
    if re.search(r"^\s*,|,\s*(,|$)", within.of(masked)):
        raise PatternError(f"the {noun} has a comma with no operand beside it")
    parts = tuple(part._replace(text=part.span.of(text)) for part in parts_of(masked, within, 0))
    for part in parts:
        names = [*PLACEHOLDER.finditer(part.text)]
        is_crowded = len(names) > _MOST_WILDCARDS or re.search(r"\}\s+\{", part.text)
        is_misplaced = any(name["rest"] for name in names) and not is_rest(part)
        if is_crowded or is_misplaced or not (names or "CFI" in text or parse_piece("argument", part.text)):
            raise PatternError(f"`{part.text}` in the {noun} is not one operand")
    return parts
