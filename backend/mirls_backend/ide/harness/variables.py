"""Definitions, references and renaming for FileCheck's variables."""

from collections import defaultdict

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.harness.bindings import Link, links
from mirls_backend.ide.rename import CannotRename
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.harness.file_check.variables import NAME, Variable
from mirls_grammar.harness.reader import Harness


def definitions_of(harness: Harness, variable: Variable) -> list[Variable]:
    """One for each set of prefixes, where those differ."""
    read = {read for each, read, _ in links(harness, [variable.name]) if each == variable and read}
    return sorted(read, key=lambda each: each.span)


def bound_with(harness: Harness, variable: Variable) -> list[Variable]:
    """The definitions and uses that must keep one name, in order."""
    neighbours: dict[Variable, list[Variable]] = defaultdict(list)
    for each, read, _ in links(harness, [variable.name]):
        if read:
            neighbours[each].append(read)
            neighbours[read].append(each)
    found, waiting = {variable}, [variable]
    while waiting:
        further = set(neighbours[waiting.pop()]) - found
        found |= further
        waiting += further
    return sorted(found, key=lambda each: each.span)


def rename_variable(analysis: CheckedFile, old: Variable, written: str) -> tuple[TextEdit, ...]:
    harness, new = analysis.harness, written.strip()
    if not NAME.fullmatch(new):
        raise CannotRename("a variable's name has only ASCII letters, digits and _, and no digit first")
    if new == old.name:
        return ()
    group = bound_with(harness, old)
    if any(each.span.of(analysis.text) != old.name for each in group):
        raise CannotRename(f"one mention of {old.name} is not written out in one piece")
    renamed, names = set(group), (old.name, new)
    before = links(harness, names)
    after = links(harness, names, lambda each: new if each in renamed else each.name)
    if changed := [each for each, _, _ in set(before) ^ set(after)]:
        line = analysis.position(min(each.span.start for each in changed))[0] + 1
        raise CannotRename(f"with the name {new}, line {line} would read another definition")
    if namesake := _namesake(before, renamed, new):
        line = analysis.position(namesake.span.start)[0] + 1
        raise CannotRename(f"{new} is already in use on line {line}")
    return tuple(TextEdit(each.span, new) for each in group)


def _namesake(all_links: list[Link], group: set[Variable], name: str) -> Variable | None:
    """Whatever its scope, a number shares its name with no string, and with no number of another format."""
    checks = {check for each, _, check in all_links if each in group}
    is_numeric = any(each.is_numeric for each in group)
    others = (each for each, _, check in all_links if each.name == name and check in checks)
    return next((each for each in others if is_numeric or each.is_numeric), None)
