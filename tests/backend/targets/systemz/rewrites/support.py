"""SystemZ's drawings of actions, in which `RELOAD(0)`, `SPILL(0)` and `CC` are short for what they say."""

from tests.backend.rewrites.support import Drawings
from tests.support import SYSTEMZ

SLOTS = """\
stack:
  - { id: 0, type: spill-slot, size: 8, alignment: 8 }
  - { id: 1, type: spill-slot, size: 4, alignment: 4 }
  - { id: 2, type: spill-slot, size: 16, alignment: 8 }
  - { id: 3, size: 8, alignment: 8 }
"""
Z10 = "-mtriple=s390x-linux-gnu -mcpu=z10"
_BITS = {"0": 64, "1": 32, "2": 128}


def _spell_out(text):
    text = text.replace(" CC", " implicit-def $cc").replace("DEAD_CC", "implicit-def dead $cc")
    for word, verb in (("RELOAD", "load (s{}) from"), ("SPILL", "store (s{}) into")):
        for slot, bits in _BITS.items():
            access = f"%stack.{slot}, 0, $noreg :: ({verb.format(bits)} %stack.{slot})"
            text = text.replace(f"{word}({slot})", access)
    return text


_DRAWINGS = Drawings(SYSTEMZ, "$r2d, $r3d, $r4d, $r5d, $v0, $v2", "Return", SLOTS, _spell_out)
check_rewrite, check_refusal = _DRAWINGS.check_rewrite, _DRAWINGS.check_refusal
