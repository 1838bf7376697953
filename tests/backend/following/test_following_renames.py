import pytest

from mirls_backend.engine import Engine
from mirls_backend.following.holes import admits
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.ide.navigation import occurrences
from mirls_backend.ide.proposal import worked_out
from mirls_backend.ide.renumber import renumberings
from mirls_backend.source.text_edits import apply_edits
from mirls_grammar.harness.file_check.patterns import read_block
from tests.backend.following.support import changed_checks, follows_rename, lit_test, passes, renamed
from tests.support import SYSTEMZ

GENERATED = lit_test("""
    ---
    name: f
    body: |
      bb.3:
        ; CHECK-LABEL: name: f
        ; CHECK: bb.0:
        ; CHECK: [[COPY:%[0-9]+]]:gr64bit = COPY $r2d
        ; CHECK-NEXT: [[COPY1:%[0-9]+]]:gr64bit = COPY $r3d
        ; CHECK-NEXT: %sum:gr64bit = AGRK [[COPY]], [[COPY1]]
        ; CHECK-NEXT: %3:gr64bit = LCGR %sum
        ; CHECK-NEXT: $r2d = COPY %{{[0-9]+}}
        %7:gr64bit = COPY $r2d
        %3:gr64bit = COPY $r3d
        %sum:gr64bit = AGRK %7, %3, implicit-def $cc
        %0:gr64bit = LCGR %sum, implicit-def $cc
        $r2d = COPY %0
    ...
    ---
    name: g
    body: |
      bb.0:
        ; CHECK-LABEL: name: g
        ; CHECK: %sum:gr64bit = LGHI 1
        ; CHECK: [[LGHI:%[0-9]+]]:gr64bit = LGHI 2
        %sum:gr64bit = LGHI 1
        %3:gr64bit = LGHI 2
    ...
""")


def marked(text, place):
    return text.replace(place.replace("‸", ""), place, 1)


@pytest.mark.parametrize(
    ("place", "name", "checks"),
    [
        ("‸%3:gr64bit = COPY", "9", []),
        ("‸bb.3:", "5", []),
        ("‸%3:gr64bit = COPY", "b", ["CHECK-NEXT: [[COPY1:%[0-9]+|%b]]:gr64bit = COPY $r3d"]),
        (
            "‸%0:gr64bit = LCGR",
            "minus",
            ["CHECK-NEXT: %minus:gr64bit = LCGR %sum", "CHECK-NEXT: $r2d = COPY %{{[0-9]+|minus}}"],
        ),
        (
            "‸%sum:gr64bit = AGRK %7",
            "all",
            ["CHECK-NEXT: %all:gr64bit = AGRK [[COPY]], [[COPY1]]", "CHECK-NEXT: %3:gr64bit = LCGR %all"],
        ),
        (
            "‸%sum:gr64bit = AGRK %7",
            "9",
            ["CHECK-NEXT: %2:gr64bit = AGRK [[COPY]], [[COPY1]]", "CHECK-NEXT: %3:gr64bit = LCGR %2"],
        ),
    ],
)
def test_checks_spell_a_register_as_llc_prints_it(place, name, checks):
    assert follows_rename(marked(GENERATED, place), name) == checks


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_renaming_back_restores_the_checks(line_end):
    text = GENERATED.replace("\n", line_end)
    first, _ = renamed(marked(text, "‸%3:gr64bit = COPY"), "b")
    second, _ = renamed(marked(first, "‸%b:gr64bit"), "c")
    assert "[[COPY1:%[0-9]+|%c]]" in second
    assert renamed(marked(second, "‸%c:gr64bit"), "3") == (text, "")


def test_a_register_is_found_in_what_a_pass_makes_of_it():
    text = lit_test(
        """
        ---
        name: f
        legalized: true
        regBankSelected: true
        body: |
          bb.0:
            ; CHECK: [[COPY:%[0-9]+]]:gpr64 = COPY $x0
            ; CHECK-NEXT: [[SUB:%[0-9]+]]:gpr64 = SUBSXrr [[COPY]], [[COPY]]
            ; CHECK-NEXT: [[EOR:%[0-9]+]]:gpr64 = EORXrr [[SUB]], [[COPY]]
            ; CHECK-NEXT: $x0 = COPY [[EOR]]
            %0:gpr(s64) = COPY $x0
            %1:gpr(s64) = G_SUB %0, %0
            ‸%2:gpr(s64) = G_XOR %1, %0
            $x0 = COPY %2
        ...
        """,
        "-run-pass=instruction-select",
        target="-mtriple=aarch64",
    )
    assert follows_rename(text, "x") == ["CHECK-NEXT: [[EOR:%[0-9]+|%x]]:gpr64 = EORXrr [[SUB]], [[COPY]]"]
    assert "[[SUB:%[0-9]+|%x]]" in follows_rename(marked(text.replace("‸", ""), "‸%1:gpr"), "x")[0]


LISTED = """
    # CHECK: registers:
    # CHECK-NEXT: - { id: 0, class: gr64bit
    # CHECK-NEXT: - { id: 1, class: addr64bit
    # CHECK-NEXT: liveins:
    # CHECK: %0:gr64bit = LGHI 1
    # CHECK: %1:addr64bit = COPY %0
    ---
    name: f
    registers:
      - { id: 4, class: gr64bit }
      - { id: 5, class: addr64bit }
    body: |
      bb.0:
        ‸%4 = LGHI 1
        %5 = COPY %4
    ...
"""


def test_registers_move_up_when_one_leaves_the_list():
    assert follows_rename(lit_test(LISTED), "one") == [
        "CHECK-NEXT: - { id: 0, class: addr64bit",
        "CHECK: %one:gr64bit = LGHI 1",
        "CHECK: %0:addr64bit = COPY %one",
    ]


def test_an_allocator_may_mind_the_order():
    text = lit_test(LISTED, "-run-pass=greedy")
    assert not renamed(text, "one")[1]
    assert "break ties" in renamed(text.replace("    %5 = ", "  bb.1:\n    %5 = "), "one")[1]


FUNCTIONS = """
    --- |
      @table = global i64 0
      define void @agr(ptr %p) { entry: ret void }
      define void @agr_twice(ptr %p) { entry: ret void }
    ...
    ---
    name: agr
    body: |
      bb.0.entry:
        $r1d = LARL @table
        $r2d = AGR $r2d, $r1d, implicit-def $cc
        STG $r2d, $r1d, 0, $noreg :: (store (s64) into %ir.p)
        Return
    ...
    ---
    name: agr_twice
    body: |
      bb.0.entry:
        STG $r2d, $r1d, 0, $noreg :: (store (s64) into %ir.p)
        CallJG @agr, csr_systemz_elf
    ...
    # CHECK-LABEL: name: agr
    # CHECK: bb.0.{{[a-z]+}}:
    # CHECK: LARL @table
    # CHECK: into %ir.p)
    # CHECK-LABEL: name: agr_tw
    # CHECK: into %ir.p)
    # CHECK: CallJG @[[CALLEE]],
    # ASM-LABEL: agr:
    # ASM: # %entry
    # ASM: larl %r1, table
    # ASM: agr %r2, %r1
    # ASM: .size agr, .Lfunc_end0-agr
    # ASM-LABEL: {{^}}agr_twice:
    # ASM: # %entry
    # ASM: jg agr
"""
TWO_OUTPUTS = lit_test("", "-start-after=livedebugvalues", "--check-prefix=ASM") + lit_test(
    FUNCTIONS, check_flags="-DCALLEE=agr"
)


def test_a_function_is_followed_in_mir_assembly_and_flags():
    assert follows_rename(marked(TWO_OUTPUTS, "name: ‸agr\n"), "sum") == [
        f"RUN: llc {SYSTEMZ} -run-pass=none -o - %s | FileCheck %s -DCALLEE=sum",
        "CHECK-LABEL: name: sum",
        "ASM-LABEL: sum:",
        "ASM: .size sum, .Lfunc_end0-sum",
        "ASM: jg sum",
    ]


@pytest.mark.parametrize(
    ("place", "checks"),
    [
        ("name: ‸agr_twice", ["CHECK-LABEL: name: new_1", "ASM-LABEL: {{^}}new_1:"]),
        ("LARL ‸@table", ["CHECK: LARL @new_1", "ASM: larl %r1, new_1"]),
        ("%ir.‸p", ["CHECK: into %ir.new_1)"]),
        ("bb.0.‸entry", ["CHECK: bb.0.{{[a-z]+|new_1}}:", "ASM: # %new_1"]),
    ],
)
def test_names_of_the_ir(place, checks):
    assert follows_rename(marked(TWO_OUTPUTS, place), "new_1") == checks


def test_a_line_that_may_be_about_either_function_takes_both_names():
    text = lit_test(FUNCTIONS.partition("    # CHECK")[0] + "    # CHECK-COUNT-2: into %ir.p)\n")
    assert follows_rename(marked(text, "%ir.‸p"), "q") == ["CHECK-COUNT-2: into %ir.{{p|q}})"]


@pytest.mark.parametrize(
    ("check", "name", "reason"),
    [
        ("# CHECK-LABEL: name: agr_tw", "agr_two", "line 23 may now find `agr_two` first"),
        ("# CHECK-NOT: spill", "no_spill", "line 23 must not match `no_spill`"),
        ("# CHECK: JG {{@(agr|sgr),}}", "sum", "line 23 may spell the old name in a regular expression"),
    ],
)
def test_what_cannot_follow_is_said(check, name, reason):
    text = lit_test(FUNCTIONS.partition("    # CHECK")[0] + f"    {check}\n")
    assert renamed(marked(text, "name: ‸agr\n"), name)[1].endswith(reason)


def test_renumbering_leaves_the_checks_alone():
    analysis = Engine().analyze(GENERATED)
    proposals = [*worked_out(renumberings(analysis, GENERATED.index("bb.3")))]
    text = apply_edits(GENERATED, (edit for each in proposals for edit in each.edits))
    assert "%1:gr64bit = COPY $r3d" in text and not changed_checks(GENERATED, text)
    assert passes(text) and not any(each.note for each in proposals)


def test_the_parsers_messages_follow():
    text = f"""\
# RUN: not llc {SYSTEMZ} -run-pass=none -o - %s 2>&1 | FileCheck %s
---
name: f
registers:
  - {{ id: 0, class: gr64bit }}
body: |
  bb.0:
    ‸%0 = LGHI 1
    ; CHECK: :11:19: use of undefined machine basic block #9
    ; CHECK-NEXT: CGIJ %0, 0, 8, %bb.9
    CGIJ %0, 0, 8, %bb.9
...
""".replace(":11:19", ":11:20")
    assert follows_rename(text, "count") == [
        "CHECK: :10:24: use of undefined machine basic block #9",
        "CHECK-NEXT: CGIJ %count, 0, 8, %bb.9",
    ]


def test_references_include_the_checks():
    def lines(place):
        analysis = Engine().analyze(GENERATED)
        found = occurrences(analysis, marked(GENERATED, place).index("‸"))
        return sorted(analysis.position(span.start)[0] + 1 for span, _ in found)

    assert lines("‸%0:gr64bit = LCGR") == [11, 16, 17]
    assert lines("‸%3:gr64bit = COPY") == [14, 15]
    assert lines("‸bb.3") == [5, 7]
    assert lines("name: ‸f") == lines("LABEL: name: ‸f") == [3, 6]
    assert lines("%‸3:gr64bit = LCGR") == [11, 16, 17]


def test_a_rename_may_start_in_a_check():
    assert renamed(marked(GENERATED, "LCGR %‸sum"), "all") == renamed(marked(GENERATED, "%‸sum, impl"), "all")


def test_sed_keeps_what_it_looks_for():
    text = GENERATED.replace("RUN: llc", "RUN: sed 's/AGRK  %7/SGRK %7/' %s | llc -x mir").replace(
        " - %s", " -"
    )
    text = text.replace("AGRK %7, %3", "AGRK  %7, %3").replace("LCGR %sum, ", "LCGR  %sum, ")
    assert renamed(marked(text, "‸%7:"), "8")[1].endswith("`sed` may depend on the name `%7`")
    assert not renamed(marked(text, "‸%0:"), "8")[1]
    formatted = apply_edits(text, formatting_edits(text))
    assert "AGRK  %7, %3" in formatted and "LCGR  %sum" not in formatted


@pytest.mark.parametrize(
    ("hole", "text", "expected"),
    [
        ("{{%[[:digit:]]+}}", "%12", True),
        ("[[A:[^],]+]]", "a-b", False),
        ("{{[^,]+}}", "a-b", True),
        (r"{{\d}}", "d", True),
        ("[[#N:]]", "3", True),
        ("[[A]]", "A", False),
        ("{{(a*)*b}}", "a" * 100, False),
    ],
)
def test_holes_are_read_as_posix_does(hole, text, expected):
    assert admits(read_block(hole), text) == expected
