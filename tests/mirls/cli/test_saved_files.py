"""Files as people save them, and things that are not MIR."""

import pytest

from tests.mirls.cli.command import CLEAN, TYPO, found, mirls, rows, write
from tests.support import llc_complaint, source

FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.removesuffix("\n...\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "tabs": lambda text: text.replace(" = ", "\t=\t"),
    "non-ASCII": lambda text: text.replace("name: f", "name: größe").replace(" 1\n", " 1 ; 一 \U0001f600\n"),
}
DUMP = """\
# *** IR Dump After Finalize ISel (finalize-isel) ***:
# Machine code for function f: IsSSA, TracksLiveness
Function Live Ins: $r2d in %0

bb.0 (%ir-block.0):
  liveins: $r2d
  %0:gr64bit = COPY $r2d
  Return implicit $r2d

# End machine code for function f.
"""


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_form_changes_no_finding_and_survives_a_fix(form):
    write("a.mir", TYPO)
    expected = rows("a.mir")
    path = write("a.mir", form(TYPO))
    assert rows("a.mir") == expected
    assert mirls("check", "--fix").status == 0
    assert path.read_bytes() == form(CLEAN).encode()


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_llc_takes_the_form_too(form):
    assert llc_complaint(form(CLEAN)) is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (DUMP, "debug listing"),
        (DUMP * 3, "debug listing"),
        ("0B\tbb.0 (%ir-block.0):\n16B\t  Return\n", "debug listing"),
        (source("body: |\n" + "".join(f"  {line}\n" for line in DUMP.splitlines()[1:])), "debug listing"),
        ("bb.0:\n  Return\n", "no function around them"),
        ("; ModuleID = 'a.c'\ndefine void @f() {\n  ret void\n}\n", "LLVM IR"),
        ('\t.file\t"a.c"\nf:\n\tbr\t%r14\n', "assembly"),
    ],
)
def test_what_is_not_mir_gets_one_message(text, words):
    (row,) = rows("-", "--stdin-filename", "a.mir", stdin=text)
    assert row["rule"] == "not-mir"
    assert words in row["message"]


def test_bare_carriage_returns_do_not_pass_for_one_long_comment():
    assert found(TYPO.replace("\n", "\r")) == [(1, "not-checked")]


def test_a_listing_in_comments_is_only_comments():
    assert found(DUMP.partition("Function")[0] + CLEAN + "# Machine code for function f: IsSSA\n") == []


OTHER = TYPO.partition("\n")[2].replace("name: f", "name: g")


def nested(depth):
    return source(
        "Return debug-location " + "!DILocation(line: 1, scope: !0, inlinedAt: " * depth + "!0" + ")" * depth
    )


def test_a_very_long_line_is_read():
    assert found(source("Return " + "implicit $noreg, " * 7000 + "implicit $r99d")) == [
        (7, "unknown-register")
    ]


def test_deep_nesting_costs_its_function_and_says_so():
    assert found(nested(2000) + OTHER) == [(7, "not-checked"), (14, "unknown-opcode")]
    assert {rule for _, rule in found(nested(200))}.isdisjoint({"not-checked", "internal-error"})
    assert mirls("check", "-", stdin=nested(201).replace("llc", "not llc")).status == 1
    assert mirls("format", "-", stdin=nested(2000)).out.endswith(nested(2000).partition("bb.0")[2])


@pytest.mark.parametrize("unread", [nested(2000), "---\ndefine void @f() {\n...\n", "---\n- name: f\n...\n"])
def test_a_graph_leaves_out_no_function_in_silence(unread):
    done = mirls("cfg", "-", stdin=unread + OTHER)
    assert (done.status, done.out, "not every function can be drawn" in done.err) == (2, "", True)
    assert mirls("cfg", "-", "--function", "g", stdin=unread + OTHER).status == 0


@pytest.mark.parametrize(
    "text",
    [
        source("stack: " + "[" * 5000 + "\nbody: |\n  bb.0:"),
        source("stack:\n  " + "- " * 5000 + "a\nbody: |\n  bb.0:"),
        source("%0:_(" + "<1 x " * 5000 + "s32" + ">" * 5000 + ") = G_IMPLICIT_DEF"),
        source("Return " + "target-flags(a) " * 3000 + "1"),
        source("Return " + "!{" * 5000 + "}" * 5000),
        source("DBG_VALUE 0, 0, !DILocation(" + "inlinedAt: !DILocation(" * 3000 + "line: 1" + ")" * 3001),
    ],
    ids=range(6),
)
def test_deep_nesting_is_an_ordinary_error(text):
    rules = {rule for _, rule in found(text)}
    assert rules and "internal-error" not in rules
