"""Gives something another name, wherever the file mentions it, FileCheck lines included."""

import re
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.following.commands import doubt_filters
from mirls_backend.following.messages import Messages, follow_messages, follow_numbers
from mirls_backend.following.names import follow_name
from mirls_backend.following.registers import follow_register
from mirls_backend.following.result import Following
from mirls_backend.ide.cursor import cursor_at
from mirls_backend.source.mentions import (
    NUMBERED_KINDS,
    Mention,
    Symbol,
    mention_at,
    mentions_of,
    namesake_of,
)
from mirls_backend.source.mentions.checks import spelt_at
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.source.words import words_of
from mirls_grammar.text import Span, line_around
from mirls_grammar.yaml import Mapping, Scalar, Sequence

_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")
_REGISTER_NAME = re.compile(
    r"(?!(?:bb|stack|fixed-stack|const|jump-table|subreg|ir|ir-block)$)[A-Za-z_][\w-]*", re.ASCII
)
_IR_NAME = re.compile(r"[A-Za-z_][\w.$-]*", re.ASCII)


class CannotRename(Exception):
    """The message is for the user."""


class Renaming(NamedTuple):
    edits: tuple[TextEdit, ...]
    note: str
    """Why the FileCheck lines may need updating; empty if they do not."""


def renamable_at(analysis: CheckedFile, offset: int) -> Mention | None:
    """In a FileCheck line, only what has a name: a number there is llc's, not the input's."""
    if spelt := spelt_at(analysis, offset):
        found = renamable_at(analysis, spelt[1])
        return found._replace(span=spelt[0]) if found and not found.symbol.name.isdecimal() else None
    mention = mention_at(analysis, offset)
    if mention is None:
        return None
    kind, name, _ = mention.symbol
    if kind == "!" or (kind in ("@", "%ir") and name.isdecimal()):
        raise CannotRename(f"{mention.symbol} is numbered by the IR, and cannot be renamed")
    if kind == "@" and name.startswith("llvm."):
        raise CannotRename("the name of an intrinsic is fixed")
    module = analysis.part_at(offset).module
    if kind == "%ir" and module is None:
        raise CannotRename("this name comes from the IR, and the file has none")
    if module and (namesake := namesake_of(module, mention.symbol)):
        raise CannotRename(f"a {namesake} in the IR has the same name")
    return mention


def rename(analysis: CheckedFile, offset: int, written: str) -> Renaming:
    """`written` is the new name, with or without its sigil."""
    mention = renamable_at(analysis, offset)
    if mention is None:
        raise CannotRename("there is nothing to rename here")
    old, offset = mention.symbol, mention.name_span.start
    new = old._replace(name=_bare_name(old, written.strip()))
    if new == old:
        return Renaming((), "")
    if any(mentions_of(analysis, new, offset)):
        raise CannotRename(f"{new} is already in use")
    found = list(mentions_of(analysis, old, offset))
    edits = [TextEdit(each.name_span, new.name) for each in found]
    if old.kind == "%" and not new.name.isdecimal():
        cursors = (cursor_at(analysis, each.span.start) for each in found if each.access != "declaration")
        if not all(cursor and cursor.is_in_body for cursor in cursors):
            raise CannotRename(f"the header refers to {old}, and can do so only by number")
        edits = [edit for edit, each in zip(edits, found, strict=True) if each.access != "declaration"]
        if found[0].access == "declaration":
            edits += _move_class_to_body(analysis, found)
    following = _followed(analysis, old, new, offset, edits)
    return Renaming((*edits, *following.edits), following.note)


def _followed(
    analysis: CheckedFile, old: Symbol, new: Symbol, offset: int, edits: list[TextEdit]
) -> Following:
    """llc numbers blocks and slots by itself, so only its parser's messages tell of theirs."""
    following = Following(analysis)
    doubt_filters(analysis, [old.name if old.kind in ("@", "%ir") else str(old)], following)
    messages, placed = Messages(analysis.harness), analysis.function_at(offset)
    if old.kind in ("@", "%ir"):
        follow_name(analysis, old, new.name, offset, following)
    elif placed:
        follow_numbers(messages, placed, {str(old): str(new)}, following)
        if old.kind == "%":
            follow_register(analysis, placed.offset, old.name, new.name, following)
    follow_messages(messages, edits, following)
    return following


def _bare_name(old: Symbol, written: str) -> str:
    if old.kind in NUMBERED_KINDS:
        name = written.removeprefix("%").removeprefix(f"{old.kind[1:]}.")
        if not _NUMBER.fullmatch(name):
            raise CannotRename(f"{old} can only be given another number")
    elif old.kind == "%":
        name = written.removeprefix("%")
        if not (_NUMBER.fullmatch(name) or _REGISTER_NAME.fullmatch(name)):
            raise CannotRename("a register needs a number, or a name of ASCII letters, digits, _ and -")
    else:
        name = re.sub(r"^(?:@|%ir\.|%ir-block\.|%)", "", written)
        if not _IR_NAME.fullmatch(name) or name.startswith("llvm."):
            raise CannotRename("a name starts with a letter, and has only ASCII letters, digits, _ . $ and -")
    return name


def _move_class_to_body(analysis: CheckedFile, found: list[Mention]) -> list[TextEdit]:
    """`registers:` takes only numbers, so a register that gets a name leaves that list."""
    text, declared = analysis.text, found[0]
    placed = analysis.function_at(declared.span.start)
    assert placed
    base, source = placed
    registers = source.header.get("registers")
    assert isinstance(registers, Sequence)
    entry = next(item for item in registers.items if item.span.shifted(base).touches(declared.span.start))
    assert isinstance(entry, Mapping)
    start, end = entry.span.shifted(base)
    lines = Span(line_around(text, start).start, line_around(text, end - 1).end)
    register_class = entry.get("class")
    in_body = [mention for mention in found if source.body_span.shifted(base).touches(mention.span.start)]
    has_more = any(
        value.value if isinstance(value, Scalar) else isinstance(value, Sequence) and value.items
        for key, value in entry.entries
        if key.value not in ("id", "class")
    )
    is_alone = text[lines.start : start].strip() == "-" and not text[end : lines.end].strip()
    if has_more or not is_alone or not in_body or not isinstance(register_class, Scalar):
        raise CannotRename(f"{declared.symbol} needs its entry under registers:, which takes only numbers")
    # llc must know the class by the first mention, where it goes after any subregister index.
    first = in_body[0].span
    words = words_of(text[first.start : line_around(text, first.start).end], first.start)
    last = 2 if words[1:2] and words[1].text == "." and words[2:] else 0
    if words[last + 1 : last + 2] and words[last + 1].text == ":":
        return [TextEdit(lines, "")]
    after = words[last].span.end
    return [TextEdit(lines, ""), TextEdit(Span(after, after), f":{register_class.value}")]
