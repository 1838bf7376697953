"""Compares two files: finds which part and function is which, and compares each with the other."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mirls_backend.compare.changes import Change
from mirls_backend.compare.functions import listing_of
from mirls_backend.compare.harness import compare_checks, compare_commands
from mirls_backend.compare.ir import ComparedIr, compare_ir
from mirls_backend.compare.matching import changes_between, changes_in, match
from mirls_backend.compare.parts import Document, Part, holds_mir, parts_of
from mirls_backend.compare.rows import NOTHING, Listing, Meaning, Row
from mirls_backend.compare.sequences import align, gaps
from mirls_backend.compare.text import code_listing, compare_texts, text_listing
from mirls_backend.engine import CheckedFile
from mirls_grammar.lazy_pattern import lazy_pattern

_NUMBER = lazy_pattern(r"%[\w$-]+(?![\w$.-])|\d+")


def compare_files(old: CheckedFile, new: CheckedFile) -> list[Change]:
    """Empty if they mean the same. Files that are not MIR are compared as they are written."""
    if not (holds_mir(old) or holds_mir(new)):
        return compare_texts(old.text, new.text)
    changes = compare_commands(old, new)
    old_parts, new_parts = parts_of(old), parts_of(new)
    renamings: dict[str, Mapping[str, str]] = {}
    for name in {**old_parts, **new_parts}:
        found = _compare_parts(old_parts.get(name, Part()), new_parts.get(name, Part()), renamings)
        changes += (change._replace(part=name) for change in found)
    return changes + compare_checks(old, new, renamings)


def _compare_parts(old: Part, new: Part, renamings: dict[str, Mapping[str, str]]) -> Iterator[Change]:
    """`renamings` gains those of the functions."""
    yield from changes_between(old.text, new.text)
    ir = _compare_ir(old, new)
    yield from ir.changes
    for left, right, has_moved in _paired(old.functions, new.functions):
        name = next(each.name for each in (right, left) if each)
        found, renamed = _compare_documents(left, right, ir)
        if any(before != after for before, after in renamed.items()):
            renamings[name] = renamed
        # Without IR, the order of the documents is that of the module's functions.
        if left and right and has_moved and not (old.ir and new.ir):
            found.insert(0, Change("header", left.name_line(), right.name_line(), place="moved"))
        yield from (change._replace(function=name) for change in found)


def _compare_ir(old: Part, new: Part) -> ComparedIr:
    if any(each and not each.is_read for each in (old.ir, new.ir)):
        return ComparedIr(_compare_as_text(old.ir, new.ir))
    inlines = any("!DILocation" in each.page.text for each in (*old.functions, *new.functions))
    return compare_ir(*(each.page if each else None for each in (old.ir, new.ir)), inlines_locations=inlines)


class _Versions(NamedTuple):
    old: Document | None
    new: Document | None
    has_moved: bool = False


def _paired(old: Sequence[Document], new: Sequence[Document]) -> list[_Versions]:
    """By name. One that stands where another is gone from was renamed."""
    old_names, new_names = _distinct_names(old), _distinct_names(new)
    in_order = align([*old_names], [*new_names])
    paired = {(right, 1): [_Versions(old[left], new[right])] for left, right in in_order}
    old_keys, new_keys = [*old_names], [*new_names]
    for left, right in gaps(in_order, len(old), len(new)):
        gone = [old[index] for index in left if old_keys[index] not in new_names]
        come = [new[index] for index in right if new_keys[index] not in old_names]
        moved = [_Versions(old_names[new_keys[i]], new[i], True) for i in right if new_keys[i] in old_names]
        if len(gone) == len(come):
            others = [*map(_Versions, gone, come)]
        else:
            others = [*(_Versions(each, None) for each in gone), *(_Versions(None, each) for each in come)]
        paired[right.start, 0] = others + moved
    return [versions for place in sorted(paired) for versions in paired[place]]


def _distinct_names(documents: Sequence[Document]) -> dict[tuple[str, int], Document]:
    seen: Counter[str] = Counter()
    named = {}
    for document in documents:
        seen[document.name] += 1
        named[document.name, seen[document.name]] = document
    return named


def _compare_documents(
    old: Document | None, new: Document | None, ir: ComparedIr
) -> tuple[list[Change], Mapping[str, str]]:
    """Also gives the new side's name for each of the old side's."""
    if old and new and old.page.text == new.page.text and ir.is_spelt_alike:
        return [], {}
    if not (old and new and old.is_read and new.is_read and old.source and new.source):
        return _compare_as_text(old, new), {}
    left = listing_of(old.source, old.first_line, ir.old_spellings)
    right = listing_of(new.source, new.first_line, ir.new_spellings)
    hunks, renaming = match(left, right)
    changes = changes_in(hunks, left, right)
    if not (changes or ir.changes):
        changes = _compare_errors(old, new)
    if changes and (old.source.function.broken.header or new.source.function.broken.header):
        # A misspelt key takes the meaning from all that is under it.
        changes = min(changes, _compare_as_text(old, new) or changes, key=_size)
    return changes, renaming.forward


def _compare_as_text(old: Document | None, new: Document | None) -> list[Change]:
    listing = code_listing if any(each and each.is_mir for each in (old, new)) else text_listing
    changes = changes_between(*(listing(each.page) if each else NOTHING for each in (old, new)))
    return changes or _compare_errors(old, new)


def _compare_errors(old: Document | None, new: Document | None) -> list[Change]:
    """What llc's parser refuses never means the same as what it reads."""
    return changes_between(*(_errors(each) if each else NOTHING for each in (old, new)))


def _errors(document: Document) -> Listing:
    rows = [
        Row(Meaning(f"{error.rule.name} {_NUMBER.sub('', ''.join(words))}"), error.span, "text")
        for error in document.errors
        for words in [error.span.of(document.page.text).split()]
    ]
    return Listing(document.page, (), rows)


def _size(changes: list[Change]) -> int:
    return sum(len(change.removed) + len(change.added) for change in changes)
