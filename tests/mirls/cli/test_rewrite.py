from tests.mirls.cli.command import mirls, write
from tests.support import source

JUMPS = source("""
    bb.0:
      J %bb.1 ; first
    bb.1:
      J %bb.3
    bb.2:
      J %bb.3
    bb.3:
      Return
""")
BRANCHES = """
    bb.0:
      CHI undef $r2l, 0, implicit-def $cc
      BRC 14, {}, %bb.{}, implicit $cc
      J %bb.{}
    bb.1:
      CHI undef $r2l, 1, implicit-def $cc
      BRC 14, {}, %bb.{}, implicit $cc
      J %bb.{}
    bb.2:
      Return
    bb.3:
      Return
    bb.4:
      Return
"""


def test_an_action_is_applied_wherever_it_is_offered():
    two_functions = (JUMPS + JUMPS.replace("name: f", "name: g")).replace("\n", "\r\n")
    path = write("a.mir", two_functions)
    done = mirls("rewrite", "remove-jump", ".")
    assert done == (
        0,
        "",
        "Applied `remove-jump` at 4 places in 1 file. It is refused at 2 lines; `--line` tells why.\n",
    )
    after = two_functions.replace("J %bb.1 ", "").replace("bb.2:\r\n    J %bb.3\r\n", "bb.2:\r\n")
    assert path.read_bytes() == after.encode()


def test_an_action_that_is_offered_on_its_own_result_is_applied_once():
    before, after = source(BRANCHES.format(8, 2, 3, 4, 3, 4)), source(BRANCHES.format(6, 3, 2, 10, 4, 3))
    assert mirls("rewrite", "reverse-branch", "-", stdin=before)[:2] == (0, after)


def test_a_rewrite_that_another_has_made_unsafe_is_left():
    before = source("""
        stack: [{ id: 0, type: spill-slot, size: 16 }]
        body: |
          bb.0:
            MVC %stack.0, 0, 16, undef $r2d, 0
            %0:gr64bit = LG %stack.0, 0, $noreg
            %1:gr64bit = LG %stack.0, 8, $noreg
            %2:gr64bit = AGR %0, %1, implicit-def dead $cc
    """)
    done = mirls("rewrite", "fold-reload", "-", stdin=before)
    assert "at 1 place" in done.err
    assert (done.out.count("= LG "), done.out.count("= AG ")) == (1, 1)


def test_one_line_and_a_diff():
    path = write("a.mir", JUMPS)
    done = mirls("rewrite", "remove-jump", "a.mir", "--line", 11, "--diff")
    assert (done.status, path.read_text()) == (1, JUMPS)
    assert [line for line in done.out.splitlines()[2:] if line[0] in "+-"] == ["-    J %bb.3"]


def test_a_refusal_gives_its_reason():
    write("a.mir", JUMPS)
    done = mirls("rewrite", "remove-jump", "a.mir", "--line", 9)
    assert done == (
        1,
        "",
        "mirls: a.mir:9: `remove-jump` is not offered: `%bb.3` is not the next block in the file\n",
    )


def test_an_unknown_action():
    assert mirls("rewrite", "remove-jmp", ".") == (
        2,
        "",
        "mirls: there is no action `remove-jmp`; did you mean `remove-jump`?\n",
    )
