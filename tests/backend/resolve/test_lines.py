"""The memoised route through a line's pieces must agree with parsing the line whole."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mirls_backend.model import Form
from mirls_backend.resolve.lines import LineReader
from mirls_backend.tables import shipped_tables
from mirls_backend.targets import target_for
from tests.support import function_of

READER = LineReader.of(target_for(shipped_tables(22).subtarget("s390x-linux-gnu")))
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


def meaning(line):
    statements = [
        (str(s), s.ties, s.written_order, s.references, s.is_broken) if isinstance(s, Form) else s
        for s in line[0]
    ]
    return statements, list(line[1])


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
    assert meaning(READER.read(line)) == meaning(READER.read_whole(line))


def test_a_form_prints_as_llc_prints_it():
    lines = [
        "dead renamable $r2d = nsw AGHI killed renamable $r2d, 1, implicit-def dead $cc",
        "undef %0.subreg_l32:gr64bit = L $r2d, 0, $noreg, debug-instr-number 1 :: (volatile load (s32) from got + 4, align 2)",
        '%1:_(<2 x s32>) = G_LOAD %2(p0) :: (load syncscope("x") acquire (<2 x s32>))',
        "CFI_INSTRUCTION offset $r14d, -48",
        "$r2d = LARL target-flags(systemz-ada-directfuncdesc) &g + 8",
    ]
    function = function_of("\n".join(lines))
    assert [str(instruction.form) for instruction in function.instructions()] == lines
