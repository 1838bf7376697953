import json
import re
from pathlib import Path

import pytest

from mirls_backend.engine import Engine
from mirls_backend.ide.completion import completions
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.ide.signature import signature_at
from mirls_backend.readers.header.keys import FUNCTION
from mirls_backend.source.text_edits import apply_edits
from mirls_backend.tables import SHIPPED_VERSIONS
from tests.backend.ide.support import at
from tests.support import SYSTEMZ

START = "%0:gr32bit = LHI 1\n%1:addr64bit = LGHI 1\n"
SLOT = "stack:\n  - { id: 0, size: 8 }\nbody: |\n  bb.0:\n    "


def labels(snippet, flags=SYSTEMZ):
    return [item.label for item in completions(*at(snippet, flags)).items]


@pytest.mark.parametrize(
    ("snippet", "offered", "left_out"),
    [
        ("‸\nReturn", ["L"], ["$r2d"]),
        ("li‸", ["liveins"], []),
        (START + "$r2l = L ‸", ["%1", "$r1d", "$noreg"], ["%0", "$r0d", "$r1l"]),
        (START + "$r2l = LR killed %‸", ["%0"], ["%1"]),
        (START + "$r2l = LR $r3‸, 1", ["$r3l"], ["$r3d"]),
        (START + "$r2l = AHI $r2l, 1, ‸", ["implicit-def $cc"], []),
        (START + "%2:gr‸", ["gr32bit"], []),
        (START + "$r2l = COPY %1.‸", ["subreg_l32"], ["subreg_h64"]),
        (SLOT + "$r2l = L %st‸", ["%stack.0"], []),
        (SLOT + "$r2l = L $r2d, 0, $noreg :: (load (s32) from ‸", ["%stack.0"], ["volatile"]),
        ("$r2l = L $r2d, 0, $noreg :: (vol‸", ["volatile"], []),
        ("bb.0:\n  J ‸\nbb.1:", ["%bb.1"], ["$r2d"]),
        ("bb.0:\n  successors: %bb.‸\nbb.1:", ["%bb.0", "%bb.1"], []),
        ("bb.0 (lan‸", ["landing-pad"], []),
        ("$r2d = frame-‸", ["frame-setup"], []),
        ("G_INTRINSIC intrinsic(@llvm.s390.vs‸", ["@llvm.s390.vsl"], []),
        ("%0:_(s1) = G_ICMP intpred(‸", ["ult"], ["oeq"]),
        ("name: f\ntr‸\nbody: |\n  bb.0:", ["tracksRegLiveness"], []),
        ("name: f\n‸\nbody: |\n  bb.0:", ["stack"], ["name", "body", "hasCalls"]),
        ("name: f\nframeInfo:\n  hasCalls: true\n  ‸\nbody: |", ["stackSize"], ["stack"]),
        ("name: f\nframeInfo:\n  hasCalls: ‸\nbody: |", ["true"], ["stackSize"]),
        ("name: f\nstack:\n  - { id: 0, ‸\nbody: |", ["size"], ["class"]),
        ("name: f\nstack:\n  - { id: 0, type: ‸ }\nbody: |", ["spill-slot"], ["size"]),
        ("name: f\nstack:\n- id: 0\n  ‸\nbody: |", ["size"], ["body"]),
        ("name: f\nregisters:\n  - { id: 0, class: addr‸", ["addr64bit"], []),
    ],
)
def test_completion(snippet, offered, left_out):
    found = labels(snippet)
    assert set(offered) <= set(found) and not set(left_out) & set(found), found


@pytest.mark.parametrize(
    "snippet",
    [
        *("Return ; L‸", 'INLINEASM &"l‸', "Return /* L‸", "CallBRASL &l‸", "DBG_VALUE !D‸", "name: f # t‸"),
        *(
            "Return\n...‸",
            "bb.0:‸",
            "bb.0.‸",
            "bb.0.l‸",
            "liveins:‸",
            "Return ::‸",
            "bb.0:\n  successors: %bb.0(‸",
        ),
        *("name: f\n...‸", "name: f\nlegalized:‸", "name: f‸", "name: f.‸"),
    ],
)
def test_no_completion_where_no_word_starts(snippet):
    assert labels(snippet) == []


WHOLE_WORDS = [
    "$r2d = LGHI 1‸",
    "Return‸",
    START + "%10:gr32bit = LHI 1\n$r2l = COPY %1‸",
    "bb.0:\n  J %bb.1‸\nbb.10:",
    "$r2l = LR $r1l‸",
    "Return implicit‸",
    "%0:gr64bit‸",
    "name: f\nlegalized: true‸",
]


@pytest.mark.parametrize("snippet", WHOLE_WORDS)
def test_no_completion_after_a_whole_word(snippet):
    assert labels(snippet) == []


@pytest.mark.parametrize(
    ("start", "word"),
    [
        ("%10:gpr64sp = COPY $x0\n$x0 = ADDXri %", "%1"),
        ("bb.10:\n  B %b", "%bb.1"),
        ("$x0 = ADDXri $", "$x1"),
        ("%0:gp", "gpr64"),
        ("RET_ReallyLR im", "implicit"),
    ],
)
def test_an_earlier_list_has_nothing_that_a_whole_word_matches_fuzzily(start, word):
    found = completions(*at(start + "‸", "-mtriple=aarch64"))
    fuzzy = re.compile(".*".join(map(re.escape, word)), re.IGNORECASE)
    assert not found.is_cut_short
    assert [item for item in found.items if fuzzy.search(item.label)]
    assert [item for item in found.items if fuzzy.search(item.stem)] == []
    assert all(found.spot.typed in item.stem for item in found.items)


@pytest.mark.parametrize(
    ("text", "key"),
    [("na", "name"), ("---\nname: f\ntracksR", "tracksRegLiveness"), ("name: f\n...\nna", "name")],
)
def test_keys_need_no_target_and_no_function(text, key):
    assert completions(Engine().analyze(text), len(text)).items[0].label == key


def test_a_key_of_the_function_is_offered_where_the_editor_has_indented_it():
    found = completions(*at("name: f\nstack:\n  - { id: 0, size: 8 }\n  si‸"))
    assert [(item.label, item.is_outdented) for item in found.items] == [("callSites", True)]


def test_opcodes_are_those_of_the_cpu():
    assert "SELGR" in labels("SELG‸")
    assert "SELGR" not in labels("SELG‸", "-mtriple=s390x-linux-gnu -mcpu=z13")


def test_a_snippet_has_what_the_line_lacks():
    def inserted(snippet):
        return "".join(completions(*at(snippet)).items[0].pieces)

    assert inserted("lg‸") == "result = LG base, displacement, $noreg"
    assert inserted("$r2d = lg‸") == "LG base, displacement, $noreg"
    assert inserted("$r2d = lg‸ $r2d") == ""


@pytest.mark.parametrize(
    ("snippet", "active"),
    [
        ("‸$r2l = AHI", "result:gr32bit"),
        ("result‸ = AHI gr32bit, immediate", "result:gr32bit"),
        ("$r2l = A‸HI", None),
        ("$r2l = AHI %0(tied-def 0), ‸", "immediate"),
        ("$r2l = AHI $r2l, 1, ‸", "implicit-def $cc"),
        ("%0:gr64bit = PHI %1, %bb.0, %2, ‸", "..."),
        ("$r2l = L $r2d, 0, $noreg :: (‸", None),
    ],
)
def test_the_active_operand(snippet, active):
    label, _, parameters, index = signature_at(*at(snippet))
    assert (None if index is None else parameters[index].span.of(label)) == active


def formatted(text):
    once = apply_edits(text, formatting_edits(text))
    assert formatting_edits(once) == []
    return once


TIDY = """\
# CHECK:   a  ,b
---
name:            f
stack:
  - { id: 0, size: 8 }
body:             |
  bb.0 (align 4):
    successors: %bb.1(0x10), %bb.2
    liveins: $r2d:0x1, $r3d
     ; CHECK:   x  ,y

    undef %0.sub:gr64bit(<2 x s32>) = nsw OP @g + 4, /* a  b */ 1 :: (load (s32) from %ir.p, align 4)   ; c  d
    BUNDLE {
      OP target-flags(a, b) &f, intpred(eq)
    }
"""
UNTIDY = """\
# CHECK:   a  ,b
---
name:  f
stack:
  - {id:   0 ,size: 8}
body: |
    bb.0( align  4 ) :\t
    successors:%bb.1 (0x10),%bb.2
          liveins : $r2d : 0x1 ,$r3d
       ; CHECK:   x  ,y

    undef  %0.sub : gr64bit (< 2 x s32 >)=nsw  OP\t@g +4, /* a  b */ 1::( load(s32) from %ir.p,align 4 )   ; c  d
    BUNDLE{
    OP target-flags (a,b)&f,intpred( eq )
        }
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_formatting(line_end):
    assert formatted(UNTIDY.replace("\n", line_end)) == TIDY.replace("\n", line_end)


def test_a_broken_line_stays_and_so_does_the_margin_that_it_needs():
    start = "name:            f\nbody:             |\n bb.0:\n OP  (  ,\n"
    assert formatted(start + " OP  1") == start + "   OP 1"


def test_the_first_line_sets_the_margin():
    start = "name:            f\nbody:             |\n"
    assert formatted(start + "    ; c\n    bb.0:\n    OP\n") == start + "  ; c\n  bb.0:\n    OP\n"


def test_vs_code_outdents_every_key_that_only_a_function_has():
    rules = json.loads(
        (Path(__file__).parents[3] / "vscode-extension/language/outside-body.json").read_bytes()
    )
    outdented = re.compile(rules["indentationRules"]["decreaseIndentPattern"])
    keys = {key.name for version in SHIPPED_VERSIONS for key in FUNCTION.keys_in(version)}
    assert {key for key in keys if not outdented.search(f"    {key}:")} == {"name", "alignment", "registers"}
