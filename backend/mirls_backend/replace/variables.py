"""Renames the FileCheck variables that are named after a replaced opcode, as the update script would."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable

from mirls_backend.following.names import variable_stem
from mirls_backend.replace.statements import Statement
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span

_VARIABLE = re.compile(r"\[\[#?\$?(\w+)(:?)")


def new_names(text: str, changed: Iterable[tuple[Statement, str]]) -> dict[str, str]:
    """Each comes with its new opcode. A name stays if another line defines it, or the new one is taken."""
    wanted: dict[str, list[str]] = {}
    for statement, opcode in changed:
        old, new = variable_stem(statement.opcode.text), variable_stem(opcode)
        for result in statement.results or () if statement.check and old != new else ():
            for name, colon in _VARIABLE.findall(result.span.of(text)):
                if colon and re.fullmatch(rf"{old}\d*", name):
                    wanted.setdefault(name, []).append(new + name[len(old) :])
    mentions = Counter(_VARIABLE.findall(text) if wanted else ())
    taken = Counter([*{name for name, _ in mentions}, *(names[0] for names in wanted.values())])
    return {
        name: names[0]
        for name, names in wanted.items()
        if names.count(names[0]) == mentions[name, ":"] and taken[names[0]] == 1
    }


def with_new_names(text: str, edits: list[TextEdit], names: dict[str, str]) -> list[TextEdit]:
    """The names change inside the edits too."""

    def renamed(found: re.Match[str]) -> str:
        return found[0].replace(found[1], names.get(found[1], found[1]))

    changed = [edit._replace(text=_VARIABLE.sub(renamed, edit.text)) for edit in edits]
    starts, ends = zip(*sorted(edit.span for edit in edits), strict=True)
    for found in _VARIABLE.finditer(text):
        place = bisect_right(starts, found.start()) - 1
        if found[1] in names and (place < 0 or ends[place] <= found.start()):
            changed.append(TextEdit(Span(*found.span(1)), names[found[1]]))
    return changed
