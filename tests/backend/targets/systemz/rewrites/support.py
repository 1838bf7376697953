"""Tests of actions are drawn as diffs.

The first column marks a line: `-` goes, `+` comes, `~` changes away from the cursor, `>` stays. The action is
asked for at each `-` and `>` line. `RELOAD(0)`, `SPILL(0)` and `CC` are short for what they say.
"""

import re
from textwrap import dedent, indent

from mirls_backend.engine import Engine, Options
from mirls_backend.rewrites import Offer, Offers
from mirls_backend.rewrites.text import edits_of
from mirls_backend.source.text_edits import apply_edits
from tests.support import SYSTEMZ, llc_complaint, source

SLOTS = """\
stack:
  - { id: 0, type: spill-slot, size: 8, alignment: 8 }
  - { id: 1, type: spill-slot, size: 4, alignment: 4 }
  - { id: 2, type: spill-slot, size: 16, alignment: 8 }
  - { id: 3, size: 8, alignment: 8 }
"""
Z10 = "-mtriple=s390x-linux-gnu -mcpu=z10"
_LIVE_INS = "liveins: $r2d, $r3d, $r4d, $r5d, $v0, $v2"
_BITS = {"0": 64, "1": 32, "2": 128}


def _text(drawing, hidden, header, flags):
    rows = [(row[:1], row[2:]) for row in dedent(drawing).strip("\n").rstrip().split("\n")]
    lines = [line + " ; here" * (mark in ("-", ">")) for mark, line in rows if mark not in tuple(hidden)]
    text = "\n".join(lines).replace(" CC", " implicit-def $cc").replace("DEAD_CC", "implicit-def dead $cc")
    for word, verb in (("RELOAD", "load (s{}) from"), ("SPILL", "store (s{}) into")):
        for slot, bits in _BITS.items():
            access = f"%stack.{slot}, 0, $noreg :: ({verb.format(bits)} %stack.{slot})"
            text = text.replace(f"{word}({slot})", access)
    if "body:" not in text:
        body = re.sub(r"(?m)^  (bb\.\d)", r"\1", indent(f"{_LIVE_INS}\n{text}", "  "))
        ending = "" if "Return" in body.split("\n")[-1] else "\n  Return"
        text = f"{header}body: |\n" + indent(f"bb.0:\n{body}{ending}", "  ")
    marked = source(text, flags).split("\n")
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


def check_rewrite(name, drawing, header=SLOTS, flags=SYSTEMZ):
    """The action gives the drawn result, also in a CRLF file, and llc accepts that."""
    before, cursors = _text(drawing, "+", header, flags)
    after, _ = _text(drawing, "-~", header, flags)
    assert cursors
    for line in cursors:
        found = outcomes(name, before, line)
        assert found == ([after], []), f"{found} is not\n{after}"
    assert outcomes(name, before.replace("\n", "\r\n"), cursors[0])[0] == [after.replace("\n", "\r\n")]
    complaint = llc_complaint(after, flags)
    assert complaint is None, complaint


def check_refusal(name, reason, drawing, header=SLOTS, flags=SYSTEMZ):
    text, cursors = _text(drawing, "+", header, flags)
    assert cursors
    for line in cursors:
        results, reasons = outcomes(name, text, line)
        assert not results
        assert len(reasons) == 1 and reason in reasons[0], reasons
