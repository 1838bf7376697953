"""Follows fixes and other edits to a function, by finding the lines that spell what each one changes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from mirls_backend.following.alignment import Body, Line, alignments
from mirls_backend.following.instructions import Respelling
from mirls_backend.following.messages import Messages, follow_messages
from mirls_backend.following.result import Following, lines_named
from mirls_backend.following.rewrites import checks_of_code
from mirls_backend.following.spelt import Spelt, plain, spelt
from mirls_backend.model import analysis
from mirls_backend.model.findings import UPGRADE
from mirls_backend.source.diagnostics import QuickFix
from mirls_backend.source.file_check import Check, Output, TestedFile, checks_in
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.comments import comment_start
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around

_RESPELLINGS = ("spelling", UPGRADE, "changed-meaning")
"""These give llc what was meant all along, so its passes do what they did."""
_WORD = lazy_pattern(r"\$?[A-Za-z][\w-]*")
_MOST_PAIRS = 20_000
"""A line that follows no label is compared with every function."""
_LISTS = ("liveins", "successors")


class _Edit(NamedTuple):
    edit: TextEdit
    fix_name: str
    mends_error: bool


def followed_fixes(file: TestedFile, fixes: Iterable[tuple[QuickFix, bool]]) -> Following:
    """Each fix comes with whether it mends an error, which llc refused."""
    following = Following(file)
    by_lines: dict[Span, list[_Edit]] = defaultdict(list)
    for fix, mends_error in fixes if file.harness.file_checks else ():
        for edit in fix.edits:
            by_lines[_lines_of(file.text, edit.span)].append(_Edit(edit, fix.name, mends_error))
    unlabelled = sum(check.subject is None for check in checks_in(file)) if by_lines else 0
    if unlabelled * len(file.functions) > _MOST_PAIRS:
        following.doubt("too many of them follow no label to be matched with the fixes")
        return following
    changes: dict[int, _Changes] = {}
    for lines, edits in by_lines.items():
        if placed := file.function_at(lines.start):
            base, source = placed
            if base not in changes:
                changes[base] = _Changes(_checked_function(file, base, source), following)
            changes[base].add(file.text, lines, edits)
    for each in changes.values():
        each.respell()
    if unsure := [file.position(start)[0] + 1 for each in changes.values() for start in each.unsure]:
        following.doubt(f"the fix on {lines_named(unsure)} may change what llc prints")
    if by_lines:
        follow_messages(
            _messages(file), [each.edit for edits in by_lines.values() for each in edits], following
        )
    return following


class _CheckedFunction:
    """It is kept, since an editor asks for many fixes of one text."""

    def __init__(self, file: TestedFile, base: int, source: SourceMap) -> None:
        self._file = file
        self.base, self.source = base, source
        self.checks = checks_of_code(file, base)
        commands = source.function.surroundings.commands
        self.runs_no_pass = all(command.passes in ("none", "machineverifier") for command in commands)

    @cached_property
    def body(self) -> Body:
        return Body(self.base, self.source)

    @cached_property
    def by_opcode_start(self) -> dict[int, Spelt]:
        return {each.opcode.span.start: each for each in self.body.instructions}

    @cached_property
    def _lines(self) -> list[Line]:
        return [line for each in alignments(self._file, self.base, self.body) for line in each.lines]

    @cached_property
    def lines_of(self) -> dict[Spelt, list[Line]]:
        """Those that may spell each instruction."""
        lines = defaultdict(list)
        for line in self._lines:
            for twin in line.twins:
                lines[twin].append(line)
        return lines

    @cached_property
    def opcodes(self) -> set[str]:
        return {line.instruction.opcode.text for line in self._lines}

    @cached_property
    def outlines(self) -> set[tuple[str, ...]]:
        return {_outline(line.instruction) for line in self._lines}

    @cached_property
    def by_pattern(self) -> dict[str, list[Check]]:
        checks = defaultdict(list)
        for check in self.checks:
            checks[_squeezed(check.pattern)].append(check)
        return checks

    @cached_property
    def may_see_lists(self) -> bool:
        return any(check.kind == "NEXT" or check.pattern.startswith(_LISTS) for check in self.checks)


class _Changes:
    """To one function."""

    def __init__(self, function: _CheckedFunction, following: Following) -> None:
        self._function = function
        self._following = following
        self._words: dict[str, str] = {}
        self._instructions: dict[Spelt, tuple[Spelt, bool]] = {}
        """By the old one, the new one and whether that is only spelt otherwise."""
        self.unsure: list[int] = []
        """The offsets of the lines whose change the checks may not be in step with."""

    def add(self, text: str, lines: Span, edits: list[_Edit]) -> None:
        function, written = self._function, lines.of(text)
        moved = (TextEdit(span.shifted(-lines.start), new) for (span, new), _, _ in edits)
        old, new = _code(written), _code(apply_edits(written, moved))
        if not function.checks or _squeezed("".join(old)) == _squeezed("".join(new)):
            return
        is_respelling = all(each.fix_name in _RESPELLINGS for each in edits)
        if is_respelling:
            self._words.update((span.of(text), word) for (span, word), _, _ in edits)
        is_in_body = function.source.body_span.touches(lines.start - function.base)
        is_one_line = is_in_body and len(old) == len(new) == 1
        if own := spelt(old[0], lines.start + written.index(old[0])) if is_one_line else None:
            becomes = spelt(new[0])
            is_spelt = self._add_instruction(own, becomes, is_respelling)
            # To a pass, a new operand is a new dependence.
            if (
                becomes
                and len(becomes.operands) > len(own.operands)
                and any(each.fix_name == UPGRADE for each in edits)
            ):
                is_respelling = is_spelt = function.runs_no_pass
        else:
            is_spelt = self._add_other(old, new)
        was_refused = all(each.mends_error for each in edits)
        # No test passed with this error, so what counts is only whether a check is left behind.
        if was_refused and own and not any(each.fix_name == UPGRADE for each in edits):
            is_spelt = is_spelt or own.opcode.text not in function.opcodes
        if not (is_respelling or (is_spelt and (was_refused or function.runs_no_pass))):
            self.unsure.append(lines.start)

    def _add_instruction(self, written: Spelt, new: Spelt | None, is_respelling: bool) -> bool:
        """Whether some line spells it, as it was or as it becomes."""
        old = self._function.by_opcode_start.get(written.opcode.span.start)
        if not (old and new) or _texts(old) == _texts(new):
            return False
        self._instructions[old] = new, is_respelling
        return old in self._function.lines_of or _outline(new) in self._function.outlines

    def _add_other(self, old: list[str], new: list[str]) -> bool:
        """Lines of the header, or a block's lists. Whether the checks are now in step with them."""
        function = self._function
        gone, come = [each for each in old if each not in new], [each for each in new if each not in old]
        if come and all(_squeezed(each) in function.by_pattern for each in come):
            return True
        # llc prints other numbers, and there is no telling which of two equal lines a check is for.
        if len(gone) == len(come) == 1 and "%" not in come[0] and _squeezed(gone[0]) in function.by_pattern:
            is_alone = len(re.findall(rf"(?m)^\s*{re.escape(gone[0])}\s*$", function.source.text)) == 1
            for check in function.by_pattern[_squeezed(gone[0])] if is_alone else ():
                self._following.replace(check.span, come[0])
            return is_alone
        return all(each.startswith(_LISTS) for each in (*gone, *come)) and not function.may_see_lists

    def respell(self) -> None:
        self._respell_words()
        for old, (new, is_respelling) in self._instructions.items():
            for line in self._function.lines_of.get(old, ()):
                if _outline(line.instruction) == _outline(new) != _outline(old):
                    continue
                edits = Respelling(self._function.body, line, old).to(new)
                if edits is not None and all(twin in self._instructions for twin in line.twins):
                    for edit in edits:
                        self._following.replace(*edit)
                elif edits != [] and not is_respelling:
                    self._following.doubt("may spell what was fixed", line.check)

    def _respell_words(self) -> None:
        """llc never prints in MIR a name that it does not know."""
        tables = self._function.source.function.target.tables
        words = {
            old: new
            for old, new in self._words.items()
            if _WORD.fullmatch(old) and _WORD.fullmatch(new)
            if not (
                tables.has_opcode(old) or tables.register_class(old) or tables.register(old.removeprefix("$"))
            )
        }
        for check in self._function.checks if words else ():
            if Output.MIR in check.reads and Output.ASSEMBLY not in check.reads:
                for span, word in check.find(r"(?<![\w$%@&(-])\$?[\w-]++"):
                    self._following.replace(span, words.get(word, word))


@analysis
def _checked_functions(_: TestedFile) -> dict[int, _CheckedFunction]:
    return {}


def _checked_function(file: TestedFile, base: int, source: SourceMap) -> _CheckedFunction:
    known = _checked_functions(file)
    return known.get(base) or known.setdefault(base, _CheckedFunction(file, base, source))


@analysis
def _messages(file: TestedFile) -> Messages:
    return Messages(file.harness)


def _lines_of(text: str, span: Span) -> Span:
    return Span(line_around(text, span.start).start, line_around(text, max(span.start, span.end - 1)).end)


def _code(lines: str) -> list[str]:
    return [code for line in lines.split("\n") if (code := line[: comment_start(line)].strip())]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _texts(instruction: Spelt) -> list[str]:
    return [instruction.opcode.text, *(_squeezed(part.text) for part in instruction.parts)]


def _outline(instruction: Spelt) -> tuple[str, ...]:
    """All but which its virtual registers are."""
    operands = (
        part.text[: max(part.register_start - part.span.start, 0)] + ("%" if part.is_virtual else plain(part))
        for part in instruction.parts
    )
    return (instruction.opcode.text, *operands)
