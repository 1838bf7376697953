"""What a comparison finds, as plain data and as text."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

Subject = Literal["run", "ir", "header", "body", "checks", "text"]
"""`text` is what could only be compared as it is written."""
Style = Literal["heading", "removed", "added"]

_NOUNS = {"run": "lit directives", "ir": "IR", "header": "header", "body": "body", "checks": "checks"}


class Line(NamedTuple):
    number: int
    """Counted from 1."""
    text: str


class Change(NamedTuple):
    subject: Subject
    removed: tuple[Line, ...]
    added: tuple[Line, ...]
    function: str = ""
    place: str = ""
    """A block, a key of the header or a FileCheck prefix."""
    part: str = ""
    """Of a test that `split-file` splits."""

    @property
    def heading(self) -> str:
        """Such as `sum, bb.1`."""
        noun = "" if self.place else _NOUNS.get(self.subject, "")
        return ", ".join(filter(None, (self.part, self.function, self.place, noun))) or "text"

    def as_json(self) -> dict[str, object]:
        sides = ("removed", self.removed), ("added", self.added)
        lines = {key: [{"line": number, "text": text} for number, text in side] for key, side in sides}
        return {key: getattr(self, key) for key in ("subject", "part", "function", "place")} | lines


def render(changes: Iterable[Change], paint: Callable[[Style, str], str] = lambda _, line: line) -> str:
    """`paint` is given each line without its line end."""
    lines: list[str] = []
    for change in changes:
        sides = ("-", change.removed), ("+", change.added)
        numbers = " ".join(f"{sign}{side[0].number}" for sign, side in sides if side)
        lines.append(paint("heading", f"@@ {numbers} @@ {change.heading}"))
        lines += (paint("removed", f"-{line.text}") for line in change.removed)
        lines += (paint("added", f"+{line.text}") for line in change.added)
    return "".join(f"{line}\n" for line in lines)
