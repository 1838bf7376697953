"""A kind of finding."""

from typing import Literal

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
        """A snippet (see tests/snippets.py) that has this finding and no other error."""
        self.flags = flags
        """The llc flags for the example."""

    def __repr__(self) -> str:
        return self.name
