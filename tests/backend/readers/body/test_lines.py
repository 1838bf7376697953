"""The memoised route through a line's pieces must agree with parsing the line whole."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirls_backend.engine.plugins import target_for
from mirls_backend.model import Operation
from mirls_backend.readers.body.comments import check_comments
from mirls_backend.readers.body.lines import LineReader
from mirls_backend.readers.body.whole_lines import Line, read_whole_line
from mirls_backend.tables import shipped_tables
from tests.support import analyze, check, function_of

READER = LineReader.of(target_for(shipped_tables(22).subtarget("s390x-linux-gnu")))
FIELDS = (
    "text",
    "references",
    "target_flags",
    "virtual",
    "physical",
    "flags",
    "reads",
    "is_def",
    "is_implicit",
)
FIELDS += ("subregister", "annotation", "type", "tied_def", "number", "slot")
RESULTS = [
    "",
    "",
    "$r2d = ",
    "%0:gr64bit = ",
    "dead %1:_(<2 x s32>), undef %x.subreg_l32 = ",
    "killed $r1d = ",
    "= ",
]
HEADS = [
    "LG",
    "AGHI",
    "nsw G_ADD",
    "frame-setup COPY",
    "lg",
    "liveins:",
    "successors:",
    "bb.1:",
    "CFI_INSTRUCTION",
]
ARGUMENTS = [
    *(
        "$r2d",
        "killed %0",
        "%0(s32)",
        "%0(tied-def 0)",
        "$noreg",
        "_",
        "-12",
        "i32 7",
        "%bb.1",
        "%bb.2(0x10)",
    ),
    *(
        "implicit-def dead $cc",
        "@g + 4",
        '&"a, b"',
        '&"a ; b"',
        '&"x = y"',
        '&") :: ("',
        "1 /* a, b */",
        "$r9",
    ),
    *("shufflemask(0, 1)", "!DIExpression(DW_OP_plus_uconst, 1)", "offset $r14d", "csr_systemz_elf", "(", ""),
    *(
        "debug-location !1",
        "debug-instr-number 2",
        "target-flags(systemz-ada-directfuncdesc) @g",
        "$r2d:0x1",
        "escape 0x01",
    ),
]
ENDS = [
    "",
    "",
    ",",
    " {",
    " ; c, d",
    " :: (load (s64) from %stack.0, align 4)",
    " :: (load 8), (store 8)",
    " ::",
]


def read_whole(text):
    statements, findings = read_whole_line(text, READER.target)
    return Line(statements, [*findings, *check_comments(text, READER.target.tables)])


def meaning(line):
    statements = [
        (str(s), s.ties, s.template.written_order, s.references, s.is_unread)
        if isinstance(s, Operation)
        else s
        for s in line[0]
    ]
    return statements, [
        each._replace(misspelling=each.misspelling and each.misspelling.meant) for each in line[1]
    ]


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(RESULTS),
    st.sampled_from(HEADS),
    st.lists(st.sampled_from(ARGUMENTS), max_size=4),
    st.sampled_from([", ", ", ", ", ", ",", " ", " ,  "]),
    st.sampled_from(ENDS),
)
def test_pieces_agree_with_the_whole_line(results, head, arguments, separator, end):
    line = f"{results}{head} {separator.join(arguments)}{end}".strip()
    assert meaning(READER.read(line)) == meaning(read_whole(line))


def test_a_form_prints_as_llc_prints_it():
    lines = [
        "dead renamable $r2d = nsw AGHI killed renamable $r2d, 1, implicit-def dead $cc",
        "undef %0.subreg_l32:gr64bit = L $r2d, 0, $noreg, debug-instr-number 1 :: (volatile load (s32) from got + 4, align 2)",
        '%1:_(<2 x s32>) = G_LOAD %2(p0) :: (load syncscope("x") acquire (<2 x s32>))',
        "CFI_INSTRUCTION offset $r14d, -48",
        "$r2d = LARL target-flags(systemz-ada-directfuncdesc) &g + 8",
    ]
    function = function_of("\n".join(lines))
    assert [str(instruction.operation) for instruction in function.instructions()] == lines


NUMBERED = [
    "%{}:gr64bit = AGRK killed %{}, %{}, implicit-def dead $cc",
    "undef %{}.subreg_l32:gr64bit = L %stack.{}, 0, %{} :: (load (s32) from %stack.{} + 4)",
    "STG %{}, %stack.{}.x, 0, $noreg :: (store (s64) into %stack.{}.x)",
    "%{}:_(s32) = G_LOAD %{}(p0), debug-location !1 :: (load (s32) from %ir.{}, !tbaa !2) ; %{}",
    "%{}:gr64bit = PHI %{}, %bb.{}, %{}, %bb.{}.loop",
    "%{}:gr64bit = COPY %{} ; a comment",
    "J %bb.{}; %{}",
    "J target-flags(systemz-ada-directfuncdesc) %bb.{}",
    "CallBRASL implicit %{}, &f, %{}",
    'INLINEASM &"a %{} %{}", 0, /* %{} */ %{}',
    "%{} = COPY %{} /* %{} */, %{}",
    "LG %{}, 0, $noreg :: (load 8 from `ptr %{}`)",
    "%{} = COPY %{}(tied-def 0)",
    "successors: %bb.{}(0x40), %bb.{}",
    "bb.{} (%ir-block.{}, align 4):",
    "bb.{}.a (landing-pad, ir-block-address-taken %ir-block.{}): ; (x):",
]
NUMBERS = st.lists(st.sampled_from(["0", "1", "2", "10", "01", "00", "4294967296"]), min_size=5, max_size=5)


def in_full(line):
    """With each operand's every field, since a renumbered one is made without reading its text."""
    forms = [statement for statement in line.statements if isinstance(statement, Operation)]
    fields = [
        (
            [[getattr(operand, name, None) for name in FIELDS] for operand in form.operands],
            [(index, operand is form.operands[index]) for index, operand in form.virtuals],
            form.memory_operands,
            form.explicit_count,
        )
        for form in forms
    ]
    return meaning(line), fields


@settings(max_examples=1000, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(NUMBERED), NUMBERS, NUMBERS)
def test_a_renumbered_line_agrees_with_the_whole_line(template, first, second):
    reader = LineReader(READER.target)
    for line in (template.format(*first), template.format(*second)):
        assert in_full(reader.read(line)) == in_full(read_whole(line))


@pytest.mark.parametrize("other", ["%stack.1", "%stack.01"])
def test_a_line_that_passes_does_not_excuse_one_whose_numbers_differ(other):
    carets = "^" * len(f"(load (s64) from {other})")
    check(f"""
        stack:
          - {{ id: 0, size: 8 }}
          - {{ id: 1, size: 8 }}
        body: |
          bb.0:
            %0:gr64bit = LG %stack.1, 0, $noreg :: (load (s64) from {other})
            %1:gr64bit = LG %stack.0, 0, $noreg :: (load (s64) from {other})
            ;                                      {carets} memory-operand-mismatch
    """)


def test_a_renumbered_line_is_held_against_its_own_registers():
    check("""
        %10:addr64bit = LGHI 0
        %11:gr64bit = LGHI 0
        %12:gr64bit = LG %10, 0, $noreg
        %13:gr64bit = LG %11, 0, $noreg
        ;                ^^^ register-class
    """)


def test_a_comment_in_stars_may_run_over_lines():
    check("""
        /* Two
           lines; */
        $r2d = LGHI /* the
          answer */ 42 ; /* not one
        $r3d = LGHI /* */ $r2d
        ;                 ^^^^ operand-kind
        $r4d = LGHI /* "
          */ $r2d
        ;    ^^^^ operand-kind
    """)


def test_a_comment_ends_at_the_first_close_whatever_it_holds():
    check("""
        $r2d = LGHI 1 /* one
        $r3d = LGHI 2 /* two */
        $r4d = COPY $r3d
        ;           ^^^^ undefined-register
    """)


def test_a_comment_that_never_closes_spoils_only_its_line():
    """llc would not return from this one."""
    found = analyze("$r2d = LGHI 1 /* one */\n$r3d = LGHI 2 /* two\n$r4d = COPY $r3d").diagnostics
    assert [each.message for each in found if each.rule.severity != "hint"] == [
        "this comment has no closing `*/`"
    ]


def test_no_comment_may_follow_one_in_stars():
    check("""
        $r2d = LGHI 1 /* one */ ; two
        ;                       ^ syntax: straight after
        $r3d = LGHI 1 /* one */ /* two */
        ;                       ^^ syntax: straight after
        $r4d = LARL &"*/ ;" ; /* one */ ; two
    """)


def test_llvm_19_wants_no_space_after_a_comment():
    snippet = "$r2d = LGHI /* one */ 1\n"
    check(snippet, llvm=20)
    check(snippet + ";                    ^ newer-syntax: LLVM 20", llvm=19)


def test_a_quoted_body_is_checked_and_its_findings_fall_on_the_string():
    check(r"""
        stack:
          - { id: 0, size: 8, alignment: 3 }
        #                                ^ invalid-value
        body: "bb.0:\n  Retun\n" # why
        #     ^^^^^^^^^^^^^^^^^^ unknown-opcode: `Retun`
    """)
    check(r"""
        body: "bb.0:\nbb.0:\n"
        #     ^^^^^^^^^^^^^^^^ redefinition: on line 5
        alignmen: 4
        #^^^^^^^ unknown-key
    """)
    check(r'body: "bb.0:\n  Return\n"')
