import pytest

from mirls_backend.ide.harness.hover import harness_hover
from mirls_backend.ide.markdown import escaped, plain_text
from tests.backend.ide.harness.support import LLC, RUN, TWO_TARGETS, at


@pytest.mark.parametrize(
    ("comments", "said"),
    [
        (RUN + "# CHECK: [[A:%[0-9]+]]:gr64bit = LG‸HI 1", "-32768 to 32767"),
        (RUN + "# CHECK: [[A:%[0-9]+]]:gr6‸4bit = LGHI 1", "Register class `gr64bit`"),
        (RUN + "# CHECK: COPY [[A]].sub‸reg_l32", "0 to 31"),
        (RUN + "# CHECK: liveins: $r2‸d{{$}}", "Contains:**"),
        (RUN + "# CHECK: {{%.}}:_(s‸32) = G_ADD", "32 bits"),
        (RUN + "# CHECK: Return imp‸licit $r2d", "`implicit`"),
        (TWO_TARGETS + "# X: MOV64‸ri", "MOV64ri"),
        (TWO_TARGETS + "# BOTH: $r‸ax", "`$eax`"),
        (TWO_TARGETS + "# BOTH: a\n# BOTH-NE‸XT: b", "lines that enable `BOTH`: 1, 2."),
        (TWO_TARGETS + "# X-D‸AG: b", "in any order"),
        (TWO_TARGETS + "# Y-D‸AG: b", "No `RUN:` line enables `Y`"),
        (RUN + "# CHECK: [[A:x+]]\n# CHECK: [[A:y+]]\n# CHECK: [[‸A]]", "```mir\n# CHECK: [[A:y+]]\n```"),
        (TWO_TARGETS + "# X: [[A:x]]\n# BOTH: [[‸A]]", "Not defined for the `RUN:` on line:** 1"),
        (RUN + "# CHECK: [[@LI‸NE+1]]", "number of this line"),
        ("# R‸UN: true", "shell command"),
        ("# REQUIRES: ass‸erts", "assertions"),
        (f"# RUN: n‸ot {LLC}", "succeeds only if"),
        ("# RUN: llc %‸t.o", "temporary"),
        ("# DEFINE: %{go} = llc -O1\n# RUN: %{g‸o} %s", "llc -O1"),
        ("# RUN: llc -mtr‸iple=s390x %s", "`-mtriple=<triple>`"),
        ("# RUN: llc -mtriple s39‸0x-linux %s", "SystemZ backend"),
        ("# RUN: llc -mcpu=z1‸3 \\\n# RUN: -mtriple=s390x %s", "`vector`"),
        ("# RUN: llc -mtriple=x86_64 -mattr=+cmov,+av‸x2 %s", "adds:** `avx`"),
        ("# RUN: llc -global-isel-abort=‸2 %s", "diagnostic"),
        ("# RUN: llc -enable-mis‸ched %s", "scheduling"),
        ("# RUN: llc -run-pass=none,machine-s‸ink %s", "Machine code sinking"),
        ("# RUN: llc -run-pass=live‸vars %s", "`require<live-vars>`"),
        ("# RUN: llc -stop-after=gre‸edy,1 %s", "Greedy"),
        (
            "# RUN: llc -mtriple=amdgcn -p 'function(machine-function(si-fold‸-operands))' %s",
            "SIFoldOperandsPass",
        ),
        ("# RUN: llc -passes='gre‸edy<sgpr>' %s", "RAGreedyPass"),
        ("# RUN: true | FileCheck %s --match-f‸ull-lines", "whole line"),
        ("# RUN: true | FileCheck %s --check-prefixes=A,‸B\n# B: x\n# B: y", "2 directives, from line 2"),
    ],
)
def test_said(comments, said):
    assert said in harness_hover(*at(comments)).markdown


@pytest.mark.parametrize(
    "comments",
    [
        TWO_TARGETS + "# Z: MOV64‸ri",
        RUN + "# CHECK: L‸G{{HI|FI}}",
        RUN + "# CHECK-LABEL: name: L‸G",
        RUN + "# Note: LG‸HI",
        RUN + "# COM: CHECK: LG‸HI",
        "# RUN: llc -none‸such %s",
    ],
)
def test_nothing_to_say(comments):
    assert harness_hover(*at(comments)) is None


def test_llvms_help_stays_text():
    help = "a <b> *c* `d` [e](f) g_h \\"
    assert "<b>" not in escaped(help) and plain_text(escaped(help)) == help
