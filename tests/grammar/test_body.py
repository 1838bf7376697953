from functools import cache
from pathlib import Path
from typing import get_args

import lark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirls_grammar.body import Piece, parse_line, parse_piece, span_of, tokens_of
from mirls_grammar.body.automaton import Failure, parse_types
from mirls_grammar.body.compiling import compiled_text, lark_parser
from mirls_grammar.body.loading import COMPILED_PATH

grammar = cache(lark_parser)

LINES = [
    'bb.3.for.body (%ir-block."a b", align 16, landing-pad, call-frame-size 8, bb_id 1 2, bbsections Cold):',
    "successors: %bb.1(0x40000000), %bb.2.exit(16)",
    "liveins: $r2d, $q0:0x000000000000000C",
    "liveins:",
    "undef %x.sub0:vreg_64, dead early-clobber $r1 = frame-setup nsw OP killed %0(tied-def 0), _, -5",
    "%0:_(<vscale x 2 x p1>) = G_OP i1 true, double 0x3FF0000000000000, half 0xH3C00, float -1.5e+00",
    'OP @g + 8, @"a, b" - 4, @0, &memcpy, <mcsymbol .L0>, %const.0 + 4, %jump-table.1, %fixed-stack.0, %stack.1.x',
    "OP target-flags(a, b) blockaddress(@f, %ir-block.2), target-index(start) + 4, %subreg.sub_32, .id0_VALU_DEP_1",
    "OP csr_x, CustomRegMask($a,$b), liveout($a), intrinsic(@llvm.trap), intpred(eq), shufflemask(0, undef)",
    "DBG_VALUE $noreg, !1, !DIExpression(DW_OP_LLVM_arg, 0), dbg-instr-ref(1, 0), debug-location !DILocation(line: 1, scope: !2)",
    "OP 1, pre-instr-symbol <mcsymbol a>, heap-alloc-marker !1, cfi-type 7 debug-instr-number 2, debug-location !3",
    "CFI_INSTRUCTION llvm_def_aspace_cfa $sp, -16, 6",
    "CFI_INSTRUCTION escape 0x0f, 0x09",
    'INLINEASM &"a ; b", 1 /* sideeffect, attdialect */, 12 /* clobber */, implicit-def $cc ; comment',
    'OP :: (volatile "t" load store syncscope("agent") acq_rel monotonic (s32) on %ir.p + 4, align 4, addrspace 1, !tbaa !2), (load unknown-size from `ptr null`), (store 8 into call-entry &f)',
    "BUNDLE implicit-def $a { OP $a,",
    "} OP",
]


@pytest.mark.parametrize("line", LINES)
def test_every_token_has_its_place(line):
    tree, problem = parse_line(line)
    assert problem is None
    assert [span_of(token).of(line) for token in tree.leaves()] == tokens_of(line)


def test_path_to_an_offset_ends_at_its_word():
    line = "$r2d = COPY killed %0.sub:gr64bit"
    *nodes, token = parse_line(line).tree.path_to(line.index("gr64bit"))
    assert [node.kind for node in nodes] == ["line", "instruction", "register", "annotation"]
    assert token == "gr64bit"


@pytest.mark.parametrize(
    ("line", "place", "message"),
    [
        ("%0:gr32 COPY $x", "COPY", "expected `=`"),
        ("L $r1 5", "5", "expected `,` before `5`"),
        ("L $r1, , 5", ",", "expected an operand"),
        ("%0 =", "=", "expected an opcode after `=`"),
        ("%0:_(u32) = X", "u32", "expected a type"),
        ("L kiled $r1", "kiled", "not a register flag"),
        ("L 0x10", "0x10", "must be decimal"),
        ("J bb.1", "bb.1", "`%bb.1`"),
        ("L ...", "...", "left out"),
        ('CALL &"f', '"f', "no closing quote"),
        ("L :: (load 4, !tba !1)", "!tba", "not a kind of metadata"),
        ("L :: (load from %ir.p)", "from", "the size of the access"),
        ("L\u00a0$r1", "\u00a0", "U+00A0"),
    ],
)
def test_a_failure_names_its_place_and_cause(line, place, message):
    problem = parse_line(line).problem
    assert problem.span.of(line) == place
    assert message in problem.message


def flattened(tree):
    if isinstance(tree, str):
        return tree.type, str(tree), tree.start_pos
    return str(tree.data if isinstance(tree, lark.Tree) else tree.kind), [
        flattened(child) for child in tree.children
    ]


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(LINES),
    st.integers(0, 200),
    st.integers(0, 3),
    st.text(' \t,:.%$!@&"<>()-+x0_#/*', max_size=2),
)
def test_a_line_is_read_as_lark_reads_it(line, place, removed, typed):
    place %= len(line)
    line = line[:place] + typed + line[place + removed :]
    tree, problem = parse_line(line)
    try:
        assert flattened(tree) == flattened(grammar().parse(line, "line"))
        assert problem is None
    except lark.UnexpectedInput:
        assert problem is not None


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["line", *get_args(Piece)]), st.randoms(use_true_random=False))
def test_a_random_walk_through_the_grammar_agrees_with_lark(start, random):
    parser, types = grammar().parse_interactive("", start), []
    while True:
        accepted = parser.accepts()
        assert parse_types(start, [*types, "UNKNOWN"]).accepted_types == accepted
        assert isinstance(parse_types(start, types), Failure) == ("$END" not in accepted)
        if accepted == {"$END"} or len(types) == 8:
            break
        types.append(random.choice(sorted(accepted - {"$END"})))
        parser.feed_token(lark.Token(types[-1], ""))


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("argument", "killed %0.sub:gr32(tied-def 0)"),
        ("argument", "cfi-type 7"),
        ("head", "nsw G_ADD"),
        ("memory_operand", "(load (s32) from %ir.p + 4, align 4)"),
        ("label", "bb.0 (align 4):"),
    ],
)
def test_a_piece_is_read_as_lark_reads_it(kind, text):
    assert flattened(parse_piece(kind, text)) == flattened(grammar().parse(text, kind))


def test_a_failure_keeps_what_was_finished():
    failure = parse_types("line", [token.type for token in tokens_of("%0 = L $r1, , 5")])
    assert failure.position == 5
    assert [getattr(each, "kind", each) for each in failure.finished] == [
        "register",
        1,
        "head",
        "register",
        4,
    ]
    assert {"INTEGER", "killed"} <= failure.accepted


def test_the_compiled_grammar_is_current():
    assert Path(COMPILED_PATH).read_text(encoding="utf-8") == compiled_text(grammar()), "run `make grammar`"
