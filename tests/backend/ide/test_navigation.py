import pytest

from mirls_backend.engine import Engine
from mirls_backend.ide.faded import faded
from mirls_backend.ide.live_ins import recomputed_live_ins
from mirls_backend.ide.navigation import definitions, occurrences
from mirls_backend.ide.proposal import worked_out
from mirls_backend.ide.rename import CannotRename, rename
from mirls_backend.ide.renumber import renumberings
from mirls_backend.ide.tablegen import find_record
from mirls_backend.source.text_edits import apply_edits
from mirls_grammar.text import line_around
from tests.backend.ide.support import at, in_example
from tests.support import can_ask_llc, llc_complaint, source


def lines_of(analysis, spans):
    return [line_around(analysis.text, span.start).of(analysis.text).strip() for span in spans]


def assert_valid(text):
    assert [d for d in Engine().analyze(text).diagnostics if d.rule.severity == "error"] == []
    assert not can_ask_llc() or llc_complaint(text) is None


@pytest.mark.parametrize(
    ("marked", "line"),
    [
        ("'%‸3'", "%3 = COPY $r2d"),
        ("'%bb.‸4'", "bb.4.next:"),
        ("%bb.4.n‸ext", "next:"),
        ("%stack.‸2.x", "- { id: 2, name: x, size: 8 }"),
        ("%stack.2.x‸", "%x = alloca i64"),
        ("%‸const.0", "- { id: 0, value: 'i64 7' }"),
        ("%‸jump-table.0", "- { id: 0, blocks: [ '%bb.4' ] }"),
        ("LARL @‸g", "@g = global i64 0"),
        ("%ir.‸p", "define void @f(ptr %p) {"),
    ],
)
def test_definitions(marked, line):
    analysis, offset = in_example(marked)
    assert lines_of(analysis, definitions(analysis, offset)) == [line]


def test_a_physical_register_leads_to_what_reaches_it():
    analysis, offset = at("""
        bb.0:
          liveins: $r2d, $cc
          $r3d = LGR $r2d
          BRC 14, 8, %bb.2, implicit $cc
        bb.1:
          $r2l = LHI 1
        bb.2:
          liveins: $r2d
          $r4d = LGR ‸$r2d
          $r2d = LGHI 2
          Return implicit $r2d
    """)
    assert lines_of(analysis, definitions(analysis, offset)) == ["liveins: $r2d, $cc", "$r2l = LHI 1"]
    reads = [span for span, access in occurrences(analysis, offset) if access == "read"]
    assert lines_of(analysis, reads) == ["$r3d = LGR $r2d", "$r4d = LGR $r2d"]


def test_a_call_is_the_definition_of_what_it_clobbers():
    analysis, offset = at("$r3d = LGHI 1\nCallBRASL &g, csr_systemz_elf\nReturn implicit ‸$r3d")
    assert [span.of(analysis.text) for span in definitions(analysis, offset)] == ["csr_systemz_elf"]


@pytest.mark.parametrize(
    ("marked", "name", "changes"),
    [
        ("%‸3 = COPY", "30", {"id: 3": "id: 30", "%3": "%30"}),
        ("%‸1:", "%base", {"%1": "%base"}),
        ("‸bb.4.next:", "%bb.9", {"bb.4": "bb.9"}),
        ("bb.4.ne‸xt:", "exit", {"next": "exit"}),
        ("id: ‸2", "5", {"id: 2": "id: 5", "stack.2": "stack.5"}),
        ("%‸x = alloca", "y", {"%x": "%y", "name: x": "name: y", "2.x": "2.y"}),
        ("%ir.‸p", "q", {"@f(ptr %p) {": "@f(ptr %q) {", "%p ;": "%q ;", "%ir.p": "%ir.q"}),
        ("name: ‸f", "@h", {"@f": "@h", "name: f": "name: h"}),
    ],
)
def test_renaming(marked, name, changes):
    analysis, offset = in_example(marked)
    wanted = analysis.text
    for old, new in changes.items():
        wanted = wanted.replace(old, new)
    assert apply_edits(analysis.text, rename(analysis, offset, name).edits) == wanted
    assert_valid(wanted)


@pytest.mark.parametrize(
    ("marked", "name", "reason"),
    [
        ("%‸3 = COPY", "7", "already in use"),
        ("name: ‸f", "other", "already in use"),
        ("%ir.‸p", "entry", "already in use"),
        ("‸bb.4.next:", "loop", "another number"),
        ("%‸3 = COPY", "stack", "a register needs"),
        ("%‸3 = COPY", "base", "only by number"),
        ("COPY $‸r2d", "r3d", "nothing to rename"),
    ],
)
def test_refused_renames(marked, name, reason):
    with pytest.raises(CannotRename, match=reason):
        rename(*in_example(marked), name)


def test_a_register_that_gets_a_name_takes_its_class_along():
    entry = "  - { id: 3, class: gr64bit }\n"
    analysis, offset = at(
        f"registers:\n{entry}body: |\n  bb.0:\n    undef ‸%3.subreg_l32 = LHI 1\n    $r2d = COPY %3"
    )
    wanted = analysis.text.replace(entry, "").replace("%3", "%base").replace("_l32", "_l32:gr64bit")
    assert apply_edits(analysis.text, rename(analysis, offset, "base").edits) == wanted
    assert_valid(wanted)


def test_renumbering():
    analysis, offset = in_example("‸Return")
    text = apply_edits(
        analysis.text,
        (edit for rewrite in worked_out(renumberings(analysis, offset)) for edit in rewrite.edits),
    )
    for line in (
        "{ id: 0, class",
        "%0 = COPY",
        "%3:addr64bit = LARL %jump",
        "[ '%bb.1' ]",
        "STG %2, %stack.0.x",
    ):
        assert line in text
    assert_valid(text)
    assert renumberings(Engine().analyze(text), text.index("Return")) == []


@pytest.mark.parametrize("eight", ["0x8", "010", "0b1000"])
def test_renumbering_finds_an_id_in_any_base(eight):
    snippet = "stack:\n  - {{ id: {}, size: 8 }}\nbody: |\n  bb.0:\n    {}$r2d = LG %stack.{}, 0, $noreg"
    analysis, offset = at(snippet.format(eight, "‸", 8))
    [rewrite] = worked_out(renumberings(analysis, offset))
    assert apply_edits(analysis.text, rewrite.edits) == source(snippet.format(0, "", 0))


def test_renumbering_does_not_give_a_missing_block_a_meaning():
    [rewrite] = worked_out(renumberings(*at("bb.0:\n  ‸J %bb.1\nbb.2:")))
    assert (rewrite.edits, rewrite.refusal) == ((), "%bb.1 is not defined")


def test_recomputing_live_ins():
    blocks = "bb.0:\n  liveins: $r5d\n  $r2d = LGHI 1\n{}  Return implicit $r2d"
    analysis, offset = at(blocks.format("‸bb.1:\n  successors: %bb.2\nbb.2:\n  liveins: $r3d ; why\n"))
    [rewrite] = worked_out(recomputed_live_ins(analysis, offset))
    wanted = blocks.format("bb.1:\n  successors: %bb.2\n  liveins: $r2d\nbb.2:\n  liveins: $r2d ; why\n")
    assert apply_edits(analysis.text, rewrite.edits) == source(wanted)
    assert [*worked_out(recomputed_live_ins(*at(wanted + "‸")))] == []


def test_what_fades():
    analysis, _ = at("""
        bb.0:
          ‸dead $r2l = AHI undef $r2l, 1, implicit-def dead $cc
          Return
        bb.1 (machine-block-address-taken):
        bb.2:
          Return
    """)
    assert [span.of(analysis.text) for span, _ in faded(analysis)] == ["dead $r2l"]
    assert faded(at("‸%0:gr64bit = LGHI 1\nNOPE (")[0]) == []


def test_a_multiclass_stands_in_for_a_missing_record():
    texts = {"a.td": "defm ADD : M;\ndefm ADD32 : M;\ndef ADD32r : I;"}
    assert [span.of(texts[name]) for name, span in find_record("ADD32rr", texts)] == ["ADD32"]
