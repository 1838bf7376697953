"""Finds what still loads, but meant something else in the LLVM that the file was written for.

It takes a whole input, since one function may show how old the others are.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from mirls_backend.engine.checked_file import CheckedFile, Part, PlacedFunction
from mirls_backend.engine.plugins import target_for
from mirls_backend.engine.rules import CHANGED_MEANING
from mirls_backend.facets.history import History
from mirls_backend.model.findings import UPGRADE
from mirls_backend.rewrites.migration.advice import worded
from mirls_backend.rewrites.migration.intrinsics import taken_names
from mirls_backend.rewrites.migration.names import successor_of
from mirls_backend.rewrites.migration.numbers import FLAG_WORD, Move, Numbers
from mirls_backend.rewrites.migration.parts import moved_parts, part_by_tables
from mirls_backend.rewrites.migration.releases import lineage_of
from mirls_backend.source.diagnostics import Diagnostic, QuickFix, RelatedSpan
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.tables import RegisterClass, Subtarget, TableSet
from mirls_grammar.text import Span, line_around

Reread = Callable[[TableSet], CheckedFile]
"""The same text with those tables, and with its functions kept."""

_MOST_RELATED = 20


def with_changed_meanings(
    file: CheckedFile, part: Part, found: list[Diagnostic], odd_intrinsics: list[str], reread: Reread
) -> list[Diagnostic]:
    """One fix does all that is certain, and upgrades what shows the file's age: half done, it is a riddle."""
    assert part.choice.subtarget
    meanings = _Meanings(file, part, part.choice.subtarget, found, reread)
    parts = list(meanings.parts())
    moves = [*parts, *meanings.opcodes(), *meanings.numbers(odd_intrinsics)]
    hints = []
    for is_certain in True, False:
        own = [move for move in moves if move.is_certain == is_certain]
        if not (shown := [move for move in own if move.message]):
            continue
        edits = [edit for move in own for edit in move.edits]
        edits += meanings.in_checks(edits)
        is_atomic = is_certain and any(move.is_certain for move in parts)
        for upgrade in meanings.upgrades if is_atomic else ():
            if not any(_meet(new.span, edit.span) for new in upgrade.edits for edit in edits):
                edits += upgrade.edits
        fix = QuickFix(
            CHANGED_MEANING.name, "Keep the old meaning in the whole file", tuple(edits), is_certain
        )
        related = tuple(RelatedSpan(move.span, move.message) for move in shown[1:_MOST_RELATED])
        help = "" if is_certain else "nothing shows whether the file has been upgraded already"
        hint = Diagnostic(CHANGED_MEANING, shown[0].span, shown[0].message, help, related, (fix,))
        hints.append(worded(hint, part.llvm.version, part.llvm.is_certain))
        if is_atomic:
            found = [
                each._replace(fixes=(*hints[-1].fixes, *each.fixes))
                if meanings.makes_a_moved_name(each)
                else each
                for each in found
            ]
    return found + hints


def _meet(first: Span, second: Span) -> bool:
    return first.start <= second.end and second.start <= first.end


class _Meanings:
    def __init__(
        self, file: CheckedFile, part: Part, own: Subtarget, found: list[Diagnostic], reread: Reread
    ) -> None:
        self._file, self._part, self._own, self._found = file, part, own, found
        self._reread = cache(reread)
        self._lineage = lineage_of(own, part.llvm.upgrades_from)
        self._history = History.of(target_for(own))
        self._errors = [each for each in found if each.rule.severity == "error"]
        # Unless the version is named, no upgrade is marked safe.
        self.upgrades = [
            fix
            for each in self._errors
            for fix in each.fixes[:1]
            if (fix.name == UPGRADE or each.right_in) and (fix.is_safe or not part.llvm.is_certain)
        ]

    def _origins(self) -> list[Subtarget]:
        """The one that the user names, or else all that take a file which this LLVM refuses."""
        lineage = self._lineage
        if lineage.origin:
            return [lineage.origin] if self._error_count(lineage.origin) <= len(self._errors) else []
        return [each for each in lineage.older if self.upgrades and not self._error_count(each)]

    def _error_count(self, release: Subtarget) -> int:
        found = self._reread(self._lineage.table_sets[release]).diagnostics
        return sum(
            each.rule.severity == "error" and self._part.span.touches(each.span.start) for each in found
        )

    def opcodes(self) -> Iterator[Move]:
        for old, new in self._history.moved_opcodes.items():
            mentions = [*re.compile(rf"(?<=\s){old}(?=\s|$)").finditer(self._file.text, *self._part.span)]
            origins = self._origins() if mentions and self._own.has_opcode(new) else []
            if origins and not any(each.has_opcode(new) for each in origins):
                edits = tuple(TextEdit(Span(*each.span()), new) for each in mentions)
                yield Move(edits[0].span, f"`{old}` was what is now `{new}`", edits, True)

    def numbers(self, odd_intrinsics: list[str]) -> Iterator[Move]:
        text, within = self._file.text, self._part.span
        successor = partial(successor_of, lineage=self._lineage, history=self._history)
        origins = cache(self._origins) if self._part.llvm.is_certain else list
        yield from Numbers(self._lineage, successor, origins).moves(text, within)
        yield from taken_names(text, within, odd_intrinsics, self._lineage)

    def in_checks(self, edits: list[TextEdit]) -> list[TextEdit]:
        """llc prints a flag word as it has read it, with whatever class that then stands for."""
        text = self._file.text
        words = {
            flag[1]: new for span, new in edits if "/*" in new and (flag := FLAG_WORD.match(span.of(text)))
        }
        taken = {span.start for span, _ in edits}
        found = []
        for flag in FLAG_WORD.finditer(text, *self._part.span) if words else ():
            if flag[1] in words and flag.start() not in taken:
                line = line_around(text, flag.start()).of(text).lstrip()
                if line.startswith((";", "#")) and "INLINEASM" in line:
                    new = words[flag[1]] if flag[2] else words[flag[1]].split()[0]
                    found.append(TextEdit(Span(*flag.span()), new))
        return found

    def makes_a_moved_name(self, diagnostic: Diagnostic) -> bool:
        return diagnostic.rule.name == "unknown-subregister-index" and bool(diagnostic.fixes)

    def parts(self) -> Iterator[Move]:
        history, origin, text = self._history, self._lineage.origin, self._part.span.of(self._file.text)
        if history.moved_parts and self._predates_the_tables(text):
            # A file that has the new names too has been upgraded in part, and there is no telling how far.
            is_old = not any(name in text for name in history.moved_parts.values())

            def stated(whole: RegisterClass, index: str) -> str | None:
                return history.moved_parts.get((index, whole.size_bits))

            for offset, source in self._functions():
                yield from (move._replace(is_certain=is_old) for move in moved_parts(source, offset, stated))
        elif origin:
            by_tables = cache(partial(part_by_tables, origin, self._own))
            moves = [
                move
                for offset, source in self._functions()
                for move in moved_parts(source, offset, by_tables)
            ]
            if moves and self._origins():
                lines = {line_around(self._file.text, each.span.start) for each in self._errors}
                is_refused = any(line_around(self._file.text, move.span.start) in lines for move in moves)
                is_old = bool(self.upgrades) or (is_refused and not self._error_count(origin))
                yield from (move._replace(is_certain=is_old) for move in moves)

    def _predates_the_tables(self, text: str) -> bool:
        """It is told by the text, since one error may hide another."""
        words = set(re.findall(r"\$?\w+", re.sub(r"[;#].*", "", text)))
        if self._errors and not words.isdisjoint(self._history.signs_of_moved_parts):
            return True
        has_old_sigils = any(edit.text == "$" for fix in self.upgrades for edit in fix.edits)
        return has_old_sigils and not any(word[0] == "$" and self._own.register(word[1:]) for word in words)

    def _functions(self) -> list[PlacedFunction]:
        functions = self._file.functions or self._reread(self._part.llvm.tables).functions
        return [each for each in functions if self._part.span.touches(each.offset)]
