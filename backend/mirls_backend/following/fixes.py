"""Follows fixes and other edits to a function, by finding the lines that spell what each one changes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from mirls_backend.following.alignment import Body, Line, alignments, pairs
from mirls_backend.following.instructions import Respelling
from mirls_backend.following.messages import Messages, follow_messages
from mirls_backend.following.result import Following, lines_named
from mirls_backend.following.rewrites import checks_of_code
from mirls_backend.following.spelt import Part, Spelt, plain, spelt
from mirls_backend.model import Function, analysis
from mirls_backend.model.findings import UPGRADE
from mirls_backend.source.diagnostics import QuickFix
from mirls_backend.source.file_check import Check, TestedFile
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.comments import comment_start
from mirls_grammar.text import Span, line_around

_RESPELLINGS = ("spelling", UPGRADE)
"""These give llc what was meant all along, so its passes do what they did."""


def followed_fixes(file: TestedFile, fixes: Iterable[tuple[QuickFix, bool]]) -> Following:
    """Each fix comes with whether it mends an error, which llc refused."""
    following = Following(file)
    if not file.harness.file_checks:
        return following
    by_lines: dict[Span, list[TextEdit]] = defaultdict(list)
    kinds: dict[Span, set[tuple[bool, bool]]] = defaultdict(set)
    for fix, mends_error in fixes:
        for edit in fix.edits:
            by_lines[lines := _lines_of(file.text, edit.span)].append(edit)
            kinds[lines].add((fix.name in _RESPELLINGS, mends_error))
    changes = _Changes(file, following)
    for lines, edits in by_lines.items():
        is_respelling, mends_error = map(all, zip(*kinds[lines], strict=True))
        changes.add(lines, edits, is_respelling=is_respelling, mends_error=mends_error)
    changes.finish()
    follow_messages(_messages(file), [edit for edits in by_lines.values() for edit in edits], following)
    return following


@analysis
def _messages(file: TestedFile) -> Messages:
    return Messages(file.harness)


def _lines_of(text: str, span: Span) -> Span:
    return Span(line_around(text, span.start).start, line_around(text, max(span.start, span.end - 1)).end)


def _code(lines: str) -> list[str]:
    return [code for line in lines.split("\n") if (code := line[: comment_start(line)].strip())]


def _squeezed(text: str) -> str:
    return "".join(text.split())


class _Paired:
    """A function's instructions, each with the lines that may spell it."""

    def __init__(self, file: TestedFile, base: int, source: SourceMap) -> None:
        self.body = Body(base, source)
        self.by_start = {_start(each): each for each in self.body.instructions}
        self.lines = [line for each in alignments(file, base, self.body) for line in each.lines]

    @cached_property
    def lines_of(self) -> dict[Spelt, list[Line]]:
        lines = defaultdict(list)
        for line in self.lines:
            for twin in line.twins:
                lines[twin].append(line)
        return lines


def _start(instruction: Spelt) -> int:
    return instruction.opcode.span.start


@analysis
def _paired_functions(_: TestedFile) -> dict[int, _Paired]:
    return {}


class _Changes:
    def __init__(self, file: TestedFile, following: Following) -> None:
        self._file = file
        self._following = following
        self._new: dict[Spelt, tuple[_Paired, Spelt, bool]] = {}
        """By the old instruction; with whether the new one is only spelt otherwise."""
        self._unsure: list[int] = []

    def add(self, lines: Span, edits: list[TextEdit], *, is_respelling: bool, mends_error: bool) -> None:
        file, text = self._file, lines.of(self._file.text)
        changed = apply_edits(text, (TextEdit(span.shifted(-lines.start), new) for span, new in edits))
        old, new = _code(text), _code(changed)
        if _squeezed("".join(old)) == _squeezed("".join(new)):
            return
        base, source = file.function_at(lines.start) or (0, None)
        checks = checks_of_code(file, base) if source else []
        if not (source and checks):
            return
        if is_respelling:
            self._follow_words(checks, edits)
        if source.body_span.touches(lines.start - base) and len(old) == len(new) == 1 and spelt(old[0]):
            is_known = self._follow_instruction(
                base, source, lines.start + text.index(old[0]), old[0], new[0], is_respelling
            )
        else:
            is_known = self._follow_text(checks, source, old, new)
        if not (is_respelling or (is_known and (mends_error or _runs_no_pass(source.function)))):
            self._unsure.append(file.position(lines.start)[0] + 1)

    def _follow_words(self, checks: list[Check], edits: list[TextEdit]) -> None:
        """llc never prints a name that it does not know."""
        for span, new in edits:
            old = span.of(self._file.text)
            if re.fullmatch(r"\$?[A-Za-z][\w-]{2,}", old) and re.fullmatch(r"\$?[\w-]+", new):
                for check in (check for check in checks if old in check.pattern):
                    for found, _ in check.find(rf"(?<![\w$%@&-]){re.escape(old)}(?![\w-])"):
                        self._following.replace(found, new)

    def _follow_instruction(
        self, base: int, source: SourceMap, start: int, old_text: str, new_text: str, is_respelling: bool
    ) -> bool:
        """Whether some line spells it, as it was or as it becomes."""
        known = _paired_functions(self._file)
        paired = known.get(base) or known.setdefault(base, _Paired(self._file, base, source))
        written, new = spelt(old_text, start), spelt(new_text)
        old = written and paired.by_start.get(_start(written))
        if not (old and new):
            return False
        if _shape(old) == _shape(new):
            return False
        self._new[old] = paired, new, is_respelling
        return bool(paired.lines_of.get(old)) or any(_spells(line, new) for line in paired.lines)

    def _follow_text(self, checks: list[Check], source: SourceMap, old: list[str], new: list[str]) -> bool:
        """Of the header, or of a block's lists. Whether the checks are now in step with it."""
        spelt_lines = {check: _squeezed(check.pattern) for check in checks}
        gone, come = [each for each in old if each not in new], [each for each in new if each not in old]
        if come and all(_squeezed(each) in spelt_lines.values() for each in come):
            return True
        same = [check for check, pattern in spelt_lines.items() if [pattern] == [*map(_squeezed, gone)]]
        if same and len(come) == 1 and source.text.count(f" {gone[0]}\n") < 2 and "%" not in come[0]:
            for check in same:
                self._following.replace(check.span, come[0])
            return True
        keys = {each.lstrip("-{ ").partition(":")[0] for each in (*gone, *come)}
        is_list = keys <= {"liveins", "successors"}
        return is_list and not any(
            check.kind == "NEXT" or any(key in check.pattern for key in keys) for check in checks
        )

    def finish(self) -> None:
        for old, (paired, new, is_respelling) in self._new.items():
            for line in paired.lines_of.get(old, ()):
                if _spells(line, new) and not _spells(line, old):
                    continue
                edits = Respelling(paired.body, line, old).to(new)
                if edits is None or (edits and not all(twin in self._new for twin in line.twins)):
                    if not is_respelling:
                        self._following.doubt("may spell what was fixed", line.check)
                    continue
                for edit in edits:
                    self._following.replace(*edit)
        if self._unsure:
            self._following.doubt(f"the fix on {lines_named(self._unsure)} may change what llc prints")


def _shape(instruction: Spelt) -> list[str]:
    return [instruction.opcode.text, *(_squeezed(part.text) for part in instruction.parts)]


def _spells(line: Line, instruction: Spelt) -> bool:
    """Whether it has all that the instruction has, whichever its virtual registers are."""
    own = line.instruction
    if own.opcode.text != instruction.opcode.text or len(own.operands) != len(instruction.operands):
        return False
    return all(_outline(first) == _outline(second) for first, second in pairs(own, instruction))


def _outline(part: Part) -> str:
    flags = part.text[: part.register_start - part.span.start] if part.register else ""
    return flags + ("%" if part.is_virtual else plain(part))


def _runs_no_pass(function: Function) -> bool:
    return all(command.passes in ("none", "machineverifier") for command in function.surroundings.commands)
