"""What is read of a line that is broken or half typed."""

from random import Random

import pytest

from mirls_grammar.body import parse_line
from mirls_grammar.body.partial import PartialLine

WHOLE_LINES = (
    "Return",
    "frame-setup STMG killed $r14d, $r15d, 112, implicit-def dead $cc :: (store (s64) into %stack.0.x)",
    "%0:_(<4 x s32>), undef %1.low:gr64 = nsw nuw G_THING %2(s32), intpred(eq), debug-location !7",
    "$r0 = tMOVr $r1, 14 /* CC::al */, $noreg, shufflemask(0, 1) ; why, = (",
    "%3 = ld_i32 %stack.1, 0 :: (load (s32) from %ir.p, align 8), (store (s8))",
    "CFI_INSTRUCTION offset $r14d, -48, debug-location !2",
    "BUNDLE implicit-def $r0 {",
    'INLINEASM &"a, b", 1, def early-clobber %4, %5(tied-def 3)',
    "bb.0: } $r2 = LHI 0",
)


def texts(parts):
    return [part.text for part in parts]


@pytest.mark.parametrize("text", WHOLE_LINES)
def test_a_whole_line_is_read_as_the_parser_reads_it(text):
    line, instruction = PartialLine(text), parse_line(text).tree.child("instruction")
    parts = [*line.results, *line.operands, *line.memory_operands]
    assert [part.span for part in parts] == [node.span for node in instruction.nodes if node.kind != "head"]
    assert [*line.flags, line.opcode] == instruction.child("head").tokens
    assert line.unfinished is None


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("  ; a remark", "empty"),
        ("# a remark", "empty"),
        ("bb.1.exit (align", "label"),
        ("%bb.1:", "label"),
        ("sucessors %bb.1", "successors"),
        ("next: %bb.1", "successors"),
        ("Live-ins: $r2d", "liveins"),
        ("ins: $r2d", "liveins"),
        ("LIVE_RANGE $r2d,,", "instruction"),
    ],
)
def test_the_kind_survives_a_fault(text, kind):
    assert PartialLine(text).kind == kind


@pytest.mark.parametrize(
    ("text", "results", "opcode", "operands", "unfinished"),
    [
        ("%0 = AR %1, ", ["%0"], "AR", ["%1", ""], (2, "")),
        ("%0 = AR killed, %2", ["%0"], "AR", ["killed", "%2"], (1, "killed")),
        ("%0:gr32 nsw AR %1", ["%0:gr32"], "AR", ["%1"], None),
        ("%0:_(s32 = G_ADD %1, %2", ["%0:_(s32"], "G_ADD", ["%1", "%2"], (0, "%0:_(s32")),
        ("renamabl $r2 = nsww LHI 1", ["renamabl $r2"], "LHI", ["1"], (0, "renamabl $r2")),
        ("$r2 = AHI $r2, #4, implicit $cc", ["$r2"], "AHI", ["$r2", "#4", "implicit $cc"], (2, "#4")),
        ("$r2 = LHI 1 # one, two", ["$r2"], "LHI", ["1"], None),
        ("%0 = %1, %2", ["%0"], None, ["%1", "%2"], None),
        ("dst = AR src, src", ["dst"], "AR", ["src", "src"], (0, "dst")),
        ("ST %0 :: (store (s32), (", [], "ST", ["%0"], (0, "(store (s32), (")),
    ],
)
def test_a_fault_spoils_only_its_own_part(text, results, opcode, operands, unfinished):
    line = PartialLine(text)
    assert (texts(line.results), line.opcode, texts(line.operands)) == (results, opcode, operands)
    assert (line.unfinished and (line.unfinished.position, line.unfinished.text)) == unfinished


def test_registers_after_a_fault_are_found():
    line = PartialLine("} %0 AR ? %1, %stack., implicit-def dead $cc {")
    assert line.registers == [("%0", True), ("%1", False), ("$cc", True)]
    assert line.closes_bundle
    assert line.opens_bundle


@pytest.mark.parametrize(
    ("marked", "position"),
    [
        ("%0, |%1 = X", 1),
        ("%0 = X %1|, 2", 1),
        ("%0 = X shufflemask(0, |", 1),
        ("%0 X %1, |", 2),
        ("X %1 :: (|", None),
        ("CFI_INSTRUCTION offset $r1, |", 0),
    ],
)
def test_the_position_at_a_cursor(marked, position):
    assert PartialLine(marked.replace("|", "")).position_at(marked.index("|")) == position


@pytest.mark.parametrize(
    ("text", "is_prose"),
    [("X ; a", True), ('X &"a', True), ("X /* a", True), ("# a", True), ('X &";" /* ; */', False)],
)
def test_where_prose_starts(text, is_prose):
    assert PartialLine(text).ends_in_prose is is_prose


def test_the_parts_of_any_line_are_in_order():
    random = Random(0)
    words = [*" ".join(WHOLE_LINES).split(), *'=,(){}#"%$.:', "::"]
    for _ in range(2000):
        line = PartialLine(" ".join(random.choices(words, k=random.randrange(8))))
        parts = [*line.results, *line.operands, *line.memory_operands]
        edges = [edge for part in parts for edge in part.span]
        assert edges == sorted(edges), line.text
