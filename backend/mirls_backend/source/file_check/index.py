"""Tells which function each FileCheck line is about."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Protocol

from mirls_backend.model import analysis
from mirls_backend.model.memo import Memo
from mirls_backend.source.file_check.check import HOLE, Check, output_read_by
from mirls_backend.source.map import SourceMap
from mirls_grammar.harness.file_check.commands import FileCheckCommand
from mirls_grammar.harness.reader import Harness
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_NAME = r"[\w.$-]++"
_HEADING = lazy_pattern(
    rf"""(?x) (?:{HOLE}\s*+)? (?:
      name:?(?>(?:\s|{HOLE})*)['"]?(?P<start>{_NAME})
    | (?:define\b[^@]*+@|.*?\bfunction:?\s++['"@]?)(?P<whole>{_NAME})
    | (?:[0-9a-f]++\s)?[@<"]?(?P<part>{_NAME})[>"]?(?:[:(].*|\s*+{HOLE}:?)?$
    )"""
)
_AFTER_A_LABEL = lazy_pattern(r'(?:[>"]?:(?:\s+[#;/@].*)?)?')
_NO_FUNCTIONS = frozenset(("body", "name", "stack", "registers", "liveins", "constants", "successors"))


class TestedFile(Protocol):
    """What is needed here of the engine's `CheckedFile`. Each function comes with its offset."""

    @property
    def text(self) -> str: ...

    @property
    def harness(self) -> Harness: ...

    @property
    def memo(self) -> Memo: ...

    @property
    def functions(self) -> Sequence[tuple[int, SourceMap]]: ...

    def function_at(self, offset: int) -> tuple[int, SourceMap] | None: ...

    def position(self, offset: int) -> tuple[int, int]: ...


@analysis
def checks_in(file: TestedFile) -> list[Check]:
    """All that some command reads, in order."""
    harness, checks = file.harness, dict[int, Check]()
    sequences: dict[object, list[Check]] = {}
    for command in harness.file_checks:
        directives, functions = harness.directives_of(command), _functions_read_by(file, command)
        key = id(directives), functions[:1] and functions[0][0]
        if key not in sequences:
            sequences[key] = sequence = []
            for each in directives:
                start = each.pattern_span.start
                if start not in checks:
                    checks[start] = Check(
                        each.kind, start, each.pattern, each.head_span, each.head.is_literal
                    )
                checks[start].commands.append(len(sequences))
                sequence.append(checks[start])
            _Subjects(file, functions).assign(sequence)
        output = output_read_by(harness, command)
        for check in (*sequences[key], *(checks.setdefault(each.start, each) for each in _in_flags(command))):
            check.reads |= output
    return [checks[start] for start in sorted(checks)]


def checks_about(file: TestedFile, function_offset: int) -> list[Check]:
    """With those that may be about any function."""
    by_subject = _by_subject(file)
    return sorted([*by_subject[function_offset], *by_subject[None]], key=lambda check: check.start)


@analysis
def _by_subject(file: TestedFile) -> dict[int | None, list[Check]]:
    by_subject = defaultdict(list)
    for check in checks_in(file):
        by_subject[check.subject].append(check)
    return by_subject


def _in_flags(command: FileCheckCommand) -> Iterator[Check]:
    for value in command.values("implicit-check-not"):
        if value.is_verbatim:
            yield Check("NOT", value.span.start, value.text, None)
    for definition in command.values("D"):
        value = definition.cut(definition.text.find("=") + 1)
        if value.is_verbatim:
            yield Check("LABEL", value.span.start, value.text, None, is_literal=True)


def _functions_read_by(file: TestedFile, command: FileCheckCommand) -> tuple[tuple[int, SourceMap], ...]:
    """As llc prints them, which is in the order of the IR."""
    functions, run = file.functions, file.harness.llc_of(command)
    for name, span in file.harness.parts if run else ():
        if run and any(f"/{word}".endswith(f"/{name}") for word in run.arguments):
            functions = [each for each in file.functions if span.start <= each[0] < span.end]
    return tuple(sorted(functions, key=lambda each: ir.span.start if (ir := each[1].function.ir) else 0))


class _Subjects:
    """Goes through one command's directives as FileCheck goes through the output."""

    def __init__(self, file: TestedFile, functions: Sequence[tuple[int, SourceMap]]) -> None:
        self._file = file
        self._offsets = [offset for offset, _ in functions]
        self._names = {offset: source.function.name for offset, source in functions}
        self._by_name = {name: offset for offset, name in self._names.items()}
        self._places = {offset: place for place, offset in enumerate(self._offsets)}
        self._passed = 0

    def assign(self, checks: list[Check]) -> None:
        subject = self._offsets[0] if len(self._offsets) == 1 else None
        last_home = None
        for check in checks:
            home = self._home_of(check)
            if (labelled := self._labelled(check, home)) is not None:
                subject, self._passed = labelled, self._places[labelled] + 1
            elif home not in (None, last_home):
                subject = home
            last_home = home if home is not None or labelled is not None else last_home
            if check.subject is None:
                check.subject = subject

    def _home_of(self, check: Check) -> int | None:
        """The function in whose text it stands."""
        placed = self._file.function_at(check.start)
        if placed is None or placed[0] not in self._names:
            return None
        base, source = placed
        return base if source.name_span.start < check.start - base < source.body_span.end else None

    def _labelled(self, check: Check, home: int | None) -> int | None:
        is_instruction = "=" in check.pattern and "function" not in check.pattern
        if check.kind not in ("", "LABEL", "NEXT") or (check.kind != "LABEL" and is_instruction):
            return None
        found = _HEADING.match(check.masked)
        if not found or not found.lastgroup:
            return None
        form, word = found.lastgroup, found[found.lastgroup]
        start = check.start + found.start(form)
        # Some platforms put an underscore before every symbol.
        if form == "part" and word not in self._by_name and word[0] in "_." and word[1:] in self._by_name:
            word, start = word[1:], start + 1
        subject = self._by_name.get(word)
        if form == "start" or (check.kind == "LABEL" and word not in _NO_FUNCTIONS):
            subject = self._first_with(word, home, is_start=form != "part")
        elif form == "part" and not _AFTER_A_LABEL.fullmatch(check.masked, found.end(form)):
            return None
        if subject is not None:
            check.heading = check.heading or Span(start, start + len(word))
        return subject

    def _first_with(self, word: str, home: int | None, *, is_start: bool) -> int | None:
        """A pattern matches a part of a line, so `name: add` also finds `add_carry`."""

        def fits(offset: int | None) -> bool:
            name = "" if offset is None else self._names[offset]
            return name.startswith(word) if is_start else word in name

        exact = self._by_name.get(word)
        if fits(home) and (exact == home or self._places[home or 0] >= self._passed):
            return home
        if exact is not None and self._places[exact] >= self._passed:
            return exact
        later = (self._offsets[place] for place in range(self._passed, len(self._offsets)))
        first = (
            next(filter(fits, later), None) if exact is not None or not re.match(r"bb\.|\.", word) else None
        )
        return exact if first is None else first
