"""What becomes of the FileCheck lines."""

from collections.abc import Iterable

from mirls_backend.source.file_check import Check, TestedFile, checks_in
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.source.wording import listed
from mirls_grammar.text import Span, line_around

NEEDS_UPDATING = "the FileCheck lines may need updating"


class Following:
    """Gathers the edits to the checks, and the reasons why those may not be enough."""

    def __init__(self, file: TestedFile) -> None:
        self._file = file
        self._edits: dict[Span, str] = {}
        self._doubts: dict[str, list[int]] = {}
        self._removed: set[Check] = set()

    @property
    def edits(self) -> list[TextEdit]:
        """Of two that overlap, the one that starts first, or else the wider."""
        self._loosen_after_removed()
        edits: list[TextEdit] = []
        for span in sorted(self._edits, key=lambda span: (span.start, span.start != span.end, -span.end)):
            if not edits or edits[-1].span.end <= span.start:
                edits.append(TextEdit(span, self._edits[span]))
        return edits

    def replace(self, span: Span, text: str) -> None:
        if span.of(self._file.text) != text:
            self._edits.setdefault(span, text)

    def remove(self, check: Check) -> None:
        """With its line, unless that has more."""
        if check.head is None:
            return
        text = self._file.text
        line = line_around(text, check.start)
        is_alone = not text[line.start : check.head.start].strip("#; \t")
        self.replace(line if is_alone else Span(check.head.start, check.span.end), "")
        self._removed.add(check)

    def _loosen_after_removed(self) -> None:
        """A `-NEXT` line no longer knows its place if the line that began its run is gone."""
        adrift: set[int] = set()
        for check in checks_in(self._file) if self._removed else ():
            if check in self._removed:
                adrift.update(check.commands if check.kind != "NEXT" else ())
            elif check.head:
                if check.kind == "NEXT" and adrift.intersection(check.commands):
                    self.replace(check.head, check.head.of(self._file.text).replace("-NEXT", ""))
                adrift.difference_update(check.commands)

    def allow(self, check: Check, span: Span, text: str) -> None:
        """Where it cannot be told whether llc prints the new text or the old, a pattern takes both."""
        if check.is_literal or check.head is None:
            self.doubt("may spell the old name", check)
        else:
            old, new = (each.replace(".", r"\.").replace("$", r"\$") for each in (check.written(span), text))
            self.replace(span, f"{{{{{old}|{new}}}}}")

    def doubt(self, reason: str, check: Check | None = None) -> None:
        """With a check, the reason follows the words "line 12"."""
        lines = self._doubts.setdefault(reason, [])
        if check:
            lines.append(self._file.position(check.start)[0] + 1)

    @property
    def reasons(self) -> list[str]:
        return [
            f"{lines_named(lines)} {reason}" if lines else reason for reason, lines in self._doubts.items()
        ]

    @property
    def note(self) -> str:
        return note_of(self.reasons)


def lines_named(lines: Iterable[int]) -> str:
    distinct = sorted(set(lines))
    return f"line{'s' * (len(distinct) > 1)} {listed(distinct)}"


def note_of(reasons: Iterable[str]) -> str:
    """For the user; empty if there is no reason. The front doors add how to update the checks."""
    first = [*dict.fromkeys(reasons)][:3]
    return f"{NEEDS_UPDATING}: {'; '.join(first)}" if first else ""
