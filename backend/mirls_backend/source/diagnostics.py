"""Rules, their findings, and the edits that repair them."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from mirls_grammar.text import Span

Severity = Literal["error", "warning", "hint"]
"""`error`: llc refuses the file. `warning`: llc accepts it, but the code is wrong. `hint`: it is legal."""


class Rule:
    """A kind of finding. Its name is public and permanent; its text is the user's manual for it."""

    __slots__ = ("example", "explanation", "flags", "name", "severity", "summary")

    def __init__(
        self,
        name: str,
        severity: Severity,
        summary: str,
        explanation: str,
        example: str = "",
        flags: str = "-mtriple=s390x-linux-gnu -mcpu=z15",
    ) -> None:
        self.name = name
        self.severity = severity
        self.summary = summary
        """One sentence."""
        self.explanation = explanation
        """Markdown, indented as in the source: why it matters, and what to do."""
        self.example = example
        """A snippet (see snippets.py) that has this finding and no other error."""
        self.flags = flags
        """The llc flags for the example."""

    def __repr__(self) -> str:
        return self.name


class TextEdit(NamedTuple):
    span: Span
    text: str
    """With `\\n` for line ends; the engine gives them the file's own."""


class Fix(NamedTuple):
    name: str
    """Public and permanent, such as `long-displacement`: the end of its LSP kind."""
    title: str
    edits: tuple[TextEdit, ...]
    """They do not overlap, and all apply to the same text."""
    is_safe: bool = False
    """Whether it is so plainly right that it may be applied with nobody looking."""


UPGRADE = "upgrade"


def upgrade(title: str, *edits: TextEdit, is_certain: bool = True) -> Fix:
    """From an older LLVM's spelling. A certain one stays safe only if the user has chosen the version."""
    return Fix(UPGRADE, title, edits, is_certain)


class Related(NamedTuple):
    span: Span
    message: str


class Misspelling:
    """A name that is not among the known ones. The search for what was meant is slow, so it waits."""

    def __init__(self, written: str, known: Iterable[str]) -> None:
        self.written = written
        self._known = known

    @cached_property
    def meant(self) -> list[str]:
        known, self._known = self._known, ()
        return similar_names(self.written, known)


class Diagnostic(NamedTuple):
    rule: Rule
    span: Span
    message: str
    help: str = ""
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()
    right_in: tuple[int, ...] = ()
    """The other shipped versions of LLVM that accept what is written here, oldest first."""
    novelty: str = ""
    """What another LLVM may have added to make this right, where the rule alone does not tell."""
    misspelling: Misspelling | None = None
    """Until `with_suggestions` has worded it."""


class Report(list[Diagnostic]):
    """Where checks put what they find. Messages start in lower case, with MIR in backquotes."""

    def add(
        self,
        rule: Rule,
        span: Span,
        message: str,
        *,
        help: str = "",
        related: Iterable[Related] = (),
        fixes: Iterable[Fix] = (),
        novelty: str = "",
    ) -> None:
        self.append(Diagnostic(rule, span, message, help, tuple(related), tuple(fixes), novelty=novelty))

    def add_unknown_name(
        self,
        rule: Rule,
        span: Span,
        message: str,
        written: str,
        known: Iterable[str],
        *,
        help: str = "",
        novelty: str = "",
    ) -> None:
        """`span` covers `written`. `known` is spelt in the same way, and is read late or never."""
        misspelling = Misspelling(written, known)
        self.append(Diagnostic(rule, span, message, help, novelty=novelty, misspelling=misspelling))


_MOST_SUGGESTED_NAMES = 20
"""A function with more unknown names than this is for another LLVM, and they are no slips."""


def with_suggestions(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Adds "did you mean" and its fixes to the unknown names of one function."""
    meant: dict[tuple[str, str], list[str]] = {}
    worded = []
    for diagnostic in diagnostics:
        if misspelling := diagnostic.misspelling:
            key = diagnostic.message, misspelling.written
            if key not in meant and len(meant) < _MOST_SUGGESTED_NAMES:
                meant[key] = misspelling.meant
            diagnostic = _suggesting(diagnostic, misspelling.written, meant.get(key, []))
        worded.append(diagnostic)
    return worded


def _suggesting(diagnostic: Diagnostic, written: str, names: list[str]) -> Diagnostic:
    # Of the file's own names, `%A` may be another value than `%a`, and have lost its definition.
    is_safe = len(names) == 1 and names[0].lower() == written.lower() and not written.startswith(("%", "@"))
    return diagnostic._replace(
        message=diagnostic.message + (f"; did you mean {one_of(names)}?" if names else ""),
        fixes=tuple(
            Fix("spelling", f"Change to `{name}`", (TextEdit(diagnostic.span, name),), is_safe)
            for name in names
        ),
        misspelling=None,
    )


def shifted_fix(fix: Fix, distance: int) -> Fix:
    return fix._replace(edits=tuple(TextEdit(span.shifted(distance), text) for span, text in fix.edits))


def shifted(diagnostic: Diagnostic, distance: int) -> Diagnostic:
    return diagnostic._replace(
        span=diagnostic.span.shifted(distance),
        related=tuple(Related(span.shifted(distance), message) for span, message in diagnostic.related),
        fixes=tuple(shifted_fix(fix, distance) for fix in diagnostic.fixes),
    )


LINE_MARK = "\0"


def line_of(span: Span) -> str:
    """Reads "line 14" in a message or title. The number is filled in late, because functions move."""
    return f"line {LINE_MARK}{span.start}{LINE_MARK}"


def one_of(names: Sequence[str]) -> str:
    quoted = [f"`{name}`" for name in names]
    return quoted[0] if len(quoted) == 1 else f"{', '.join(quoted[:-1])} or {quoted[-1]}"


def similar_names(written: str, known: Iterable[str]) -> list[str]:
    """Up to three of the names that are fewest slips away from `written`, case aside."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    allowed = 1 if len(written) < 5 else 2 if len(written) < 9 else 3
    # The VS Code extension has rapidfuzz in pure Python, so what is plainly too far is dropped first.
    own = re.escape("".join(set(written) - {"\n"})) or " "
    with_few_other_letters = rf"(?mi)^[{own}]*+(?:[^{own}\n][{own}]*+){{0,{allowed}}}$"
    candidates = re.findall(with_few_other_letters, "\n".join(known))
    near = [name for name in candidates if name and abs(len(name) - len(written)) <= allowed]
    found = process.extract(
        written, sorted(near), scorer=OSA.distance, processor=str.lower, score_cutoff=allowed, limit=3
    )
    return [name for name, distance, _ in found if distance == found[0][1] and name != written]
