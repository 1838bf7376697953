"""AArch64's drawings of actions, in which `LOAD(64)`, `STORE(64)` and `FLAGS` are short for what they say."""

import re

from tests.backend.rewrites.support import Drawings

AARCH64 = "-mtriple=aarch64-linux-gnu"


def _spell_out(text):
    text = re.sub(r"(LOAD|STORE)\((\d+)\)", lambda found: f"({found[1].lower()} (s{found[2]}))", text)
    return text.replace("FLAGS", "implicit-def $nzcv")


DRAWINGS = Drawings(AARCH64, "$x0, $x1, $x2, $q0, $q1", "RET_ReallyLR", spell_out=_spell_out)
check_rewrite, check_refusal, check_absent = (
    DRAWINGS.check_rewrite,
    DRAWINGS.check_refusal,
    DRAWINGS.check_absent,
)
