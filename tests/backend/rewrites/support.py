"""Tests of actions are drawn as diffs.

The first column marks a line: `-` goes, `+` comes, `~` changes away from the cursor, `>` stays. The action is
asked for at each `-` and `>` line.
"""

import re
from collections.abc import Callable
from textwrap import dedent, indent
from typing import NamedTuple

from mirls_backend.engine import Engine, Options
from mirls_backend.rewrites import Offer, Offers
from mirls_backend.rewrites.text import edits_of
from mirls_backend.source.text_edits import apply_edits
from tests.support import llc_complaint, source


class Drawings(NamedTuple):
    """What surrounds a target's drawings, unless one has a `body:` of its own."""

    flags: str
    live_ins: str
    ending: str
    """The return, which is added unless the last line has its opcode."""
    header: str = ""
    spell_out: Callable[[str], str] = str
    """Replaces the drawings' abbreviations."""

    def check_rewrite(self, name, drawing, header=None, flags=None):
        """The action gives the drawn result, also in a CRLF file, and llc accepts that."""
        before, cursors = self._text(drawing, "+", header, flags)
        after, _ = self._text(drawing, "-~", header, flags)
        assert cursors
        for line in cursors:
            found = outcomes(name, before, line)
            assert found == ([after], []), f"{found} is not\n{after}"
        assert outcomes(name, before.replace("\n", "\r\n"), cursors[0])[0] == [after.replace("\n", "\r\n")]
        complaint = llc_complaint(after, flags or self.flags)
        assert complaint is None, complaint

    def check_refusal(self, name, reason, drawing, header=None, flags=None):
        text, cursors = self._text(drawing, "+", header, flags)
        assert cursors
        for line in cursors:
            results, reasons = outcomes(name, text, line)
            assert not results
            assert len(reasons) == 1 and reason in reasons[0], reasons

    def check_absent(self, name, drawing, header=None, flags=None):
        """The action is neither offered nor refused."""
        text, cursors = self._text(drawing, "+", header, flags)
        assert cursors and all(outcomes(name, text, line) == ([], []) for line in cursors)

    def _text(self, drawing, hidden, header, flags):
        rows = [(row[:1], row[2:]) for row in dedent(drawing).strip("\n").rstrip().split("\n")]
        lines = [line + " ; here" * (mark in ("-", ">")) for mark, line in rows if mark not in tuple(hidden)]
        text = self.spell_out("\n".join(lines))
        if "body:" not in text:
            body = re.sub(r"(?m)^  (bb\.\d)", r"\1", indent(f"liveins: {self.live_ins}\n{text}", "  "))
            ending = "" if self.ending.split()[0] in body.split("\n")[-1] else f"\n  {self.ending}"
            text = f"{self.header if header is None else header}body: |\n"
            text += indent(f"bb.0:\n{body}{ending}", "  ")
        marked = source(text, flags or self.flags).split("\n")
        plain = [line.removesuffix(" ; here") for line in marked]
        return "\n".join(plain), [n for n, line in enumerate(marked) if line.endswith(" ; here")]


def outcomes(name, text, line):
    """The text after each offer, and the reason of each refusal."""
    analysis = Engine(Options()).analyze(text)
    cursor = sum(len(row) + 1 for row in text.split("\n")[:line])
    offset, source = analysis.function_at(cursor)
    results, reasons = [], []
    document = next(each for each in analysis.documents if each.checked and each.checked.source is source)
    # To stay short, drawings reload slots that they have not filled.
    findings = [each for each in document.checked.findings if each.rule.name != "unstored-slot"]
    for action, outcome in Offers(source.function, findings).at(source.instruction_at(cursor - offset)):
        if action.name == name and isinstance(outcome, Offer):
            results.append(apply_edits(text, analysis.place_edits(edits_of(source, outcome.rewrite), offset)))
        elif action.name == name:
            reasons.append(analysis.place_words(source.with_offsets(outcome.reason), offset))
    return results, reasons
