"""Hovers, navigation, structure and hints in a pass log."""

import re

import pytest

from mirls_backend.engine import Engine
from mirls_backend.ide.logs.cursor import cursor_in
from mirls_backend.ide.logs.hints import log_hints
from mirls_backend.ide.logs.hover import log_hover
from mirls_backend.ide.logs.navigation import definitions, occurrences
from mirls_backend.ide.logs.outline import log_folds, log_outline
from mirls_backend.pipeline import FaultFinder, Log, Views
from mirls_grammar.text import Span, line_around
from tests.listings import ALLOCATED, CLEAN, FAULTY, SELECTED, log_of, real_log

SAVED = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: re.sub(r"(?m)^", "12:00:01 ", text),
]


def place(text, marked):
    """`‸` marks the cursor in a piece of the text."""
    return text.index(marked.replace("‸", "")) + marked.index("‸")


def hovered(text, marked):
    found = log_hover(Views(Log.of_text(text)), text, place(text, marked))
    return found and (found.span.of(text), found.markdown)


def lines_of(text, spans):
    return [line_around(text, span.start).of(text).strip() for span in spans]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("marked", "word", "said"),
    [
        ("= ADD‸32rr %0", "ADD32rr", "tied to operand 0"),
        ("%‸0:gr32 = COPY", "%0", "**Defined:** on line 14\n- **Used:** on lines 15, 17"),
        (
            "%‸2:gr32 = ADD",
            "%2",
            "%0:gr32(tied-def 0), %1:gr32, implicit-def dead $eflags, debug-location !8\n",
        ),
        ("%fixed-‸stack.0", "%fixed-stack.0", "**Named on lines:** 16"),
        ("fi‸#-1", "fi#-1", "**Size:** 4 bytes"),
        ("predecessors: %b‸b.0", "%bb.0", "Block `bb.0`"),
        ("cp‸#0", "cp#0", "1.500000e+00, align=4"),
        ("$eax = COPY $e‸bx", "$ebx", "**This value is written:** on line 62"),
    ],
)
def test_a_hover_speaks_of_the_logs_own_lines(saved, marked, word, said):
    found, markdown = hovered(saved(CLEAN), marked)
    assert found == word
    assert said in markdown


def test_a_mask_and_a_banner_have_hovers():
    assert "`csr_64`" in hovered(CLEAN, "<regmask $b‸h")[1]
    _, markdown = hovered(CLEAN, "Pass (gree‸dy) ***:\n# Machine code for function f: NoPHIs")
    assert "After the pass `greedy,1`" in markdown
    assert "against the dump `after greedy` on line 30" in markdown


@pytest.mark.parametrize(
    "marked",
    ["@‸g", "%ir‸.3", "!tbaa !‸4", "Tracks‸Liveness", "1‸6B", "$0:[reg‸use", "side‸effect", "a.c:‸3:4"],
)
def test_nothing_that_is_made_up_is_shown(marked):
    assert hovered(CLEAN, marked) is None


def test_names_of_the_ir_lead_to_the_logs_own():
    text = real_log()
    views = Views(Log.of_text(text))
    for marked, line in [
        ("CallBRASL @we‸igh", "declare i64 @weigh(i64)"),
        ("from %ir.lsr‸.iv1,", "%lsr.iv1 = phi ptr"),
    ]:
        (found,) = lines_of(text, definitions(cursor_in(views, place(text, marked))))
        assert found.startswith(line)
        assert line in hovered(text, marked)[1]


@pytest.mark.parametrize("saved", SAVED)
def test_navigation_stays_in_its_dump(saved):
    text = saved(CLEAN)
    views = Views(Log.of_text(text))
    second = views.log.steps[1].dump.span
    found = occurrences(cursor_in(views, text.index("%2:gr32", second.start) + 1))
    assert [(span.of(text), access) for span, access in found] == [
        ("%2", "write"),
        ("%2", "read"),
        ("%2", "read"),
    ]
    assert all(second.touches(span.start) for span, _ in found)
    for marked, word in [("%fixed-‸stack.0", "fi#-1"), ("; predecessors: %bb‸.0", "bb.0")]:
        assert [span.of(text) for span in definitions(cursor_in(views, place(text, marked)))] == [word]


def test_any_place_in_any_log_may_be_asked_about():
    for text in (FAULTY[:-200], ALLOCATED.split("\n", 2)[2], "# Machine code for function f: \nbb.0:\n  %1"):
        views = Views(Log.of_text(text))
        for offset in range(0, len(text) + 1, 3):
            found, cursor = log_hover(views, text, offset), cursor_in(views, offset)
            assert found is None or found.span.touches(offset)
            assert cursor is None or all(span.end <= len(text) for span, _ in occurrences(cursor))


def test_the_outline_has_functions_and_their_passes():
    other = ALLOCATED.replace("function f", "function g")
    text = CLEAN + log_of(("a", other), ("b", ALLOCATED))
    found = [(f.name, [(p.name, p.detail) for p in f.children]) for f in log_outline(Log.of_text(text), text)]
    assert found == [
        ("f", [("finalize-isel", "first dump"), ("greedy", ""), ("greedy,1", "+5 -20")]),
        ("g", [("a", "first dump")]),
        ("f", [("b", "")]),
    ]


@pytest.mark.parametrize("saved", SAVED)
def test_dumps_and_blocks_fold(saved):
    text = saved("*** IR Dump After X (x) ***\ndefine void @f() {\n}\n" + log_of(("a", SELECTED)))

    def ends(limit):
        folds = (
            span.of(text).replace("12:00:01", "").strip()
            for span in log_folds(Log.of_text(text), text, limit)
        )
        return [(each.split("\n")[0].strip()[:9], each.split("\n")[-1].strip()[:9]) for each in folds]

    dumps = [("*** IR Du", "}"), ("# *** IR ", "# End mac")]
    assert ends(3) == dumps
    assert ends(9) == [*dumps, ("bb.0 (%ir", "%2:gr32 ="), ("bb.1.next", "RET 0, $e")]


def test_hints_are_for_what_is_in_sight():
    views, start = Views(Log.of_text(CLEAN)), CLEAN.index("  %1:gr32 = MOV32rm")
    hints = log_hints(views, line_around(CLEAN, start), lambda: None)
    assert [(hint.text, CLEAN[hint.offset : hint.offset + 2]) for hint in hints][:2] == [
        ("base:", "%f"),
        ("scale:", "1,"),
    ]
    assert not list(log_hints(Views(Log.of_text(CLEAN * 9)), Span(0, len(CLEAN) * 9), lambda: None))


def test_after_an_edit_clean_dumps_are_not_analysed_again(monkeypatch):
    clean, analysed, analyze = set(), [], Engine.analyze

    def faults(text):
        views = Views(Log.of_text(text))
        finder = FaultFinder(views.another(), lambda rule: rule.severity != "hint", clean)
        with monkeypatch.context() as patch:
            patch.setattr(
                Engine, "analyze", lambda *words, **more: analysed.append(1) or analyze(*words, **more)
            )
            return [fault.step.name for step in views.log.steps for fault in finder.new_in(step)]

    assert (faults(CLEAN), len(analysed)) == ([], 2)
    assert (faults("noise\n" + CLEAN.replace("COPY $ebx", "COPY $zz")), len(analysed)) == (["greedy,1"], 3)
