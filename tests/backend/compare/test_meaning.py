"""What counts as a difference, and what is shown for one."""

from random import Random

import pytest

from mirls_backend.compare import compare_functions, render
from mirls_backend.engine import Engine
from mirls_backend.source.map import SourceMap
from mirls_grammar import yaml
from tests.backend.compare.support import changes, diff, edited, just_the_line, shown
from tests.campaigns.comparison import printed, renumbered
from tests.support import SYSTEMZ, can_ask_llc, source

AMDGPU = "-mtriple=amdgcn -mcpu=gfx900"
WHOLE = source("""
--- |
  @g = global i64 0
  define i64 @f(ptr %p) #0 {
  entry:
    %v = load i64, ptr %p, !tbaa !0
    ret i64 %v
  }
  attributes #0 = { nounwind }
  !0 = !{!1, !1, i64 0}
  !1 = !{!"long", !2, i64 0}
  !2 = !{!"root"}
...
---
name: f
alignment: 16
tracksRegLiveness: true
registers:
  - { id: 0, class: addr64bit }
  - { id: 1, class: gr64bit, preferred-register: '%3' }
  - { id: 9, class: gr32bit, preferred-register: '%0' }
liveins:
  - { reg: '$r2d', virtual-reg: '%0' }
frameInfo:
  stackProtector: '%stack.1'
fixedStack:
  - { id: 0, offset: 160, size: 8 }
stack:
  - { id: 0, size: 8, alignment: 8 }
  - { id: 1, size: 16, alignment: 8 }
constants:
  - { id: 0, value: 'double 1.0', alignment: 8 }
jumpTable:
  kind: block-address
  entries:
    - { id: 0, blocks: [ '%bb.1', '%bb.2' ] }
body: |
  bb.0.entry:
    successors: %bb.2(1), %bb.1(3)
    liveins: $r2d, $r3d
    %0 = COPY $r2d
    %1 = LG %0, 0, $noreg :: (load (s64) from %ir.p, !tbaa !0)
    %2:gr64bit = LG %fixed-stack.0, 0, $noreg
    STG %1, %stack.0, 0, $noreg :: (store (s64) into %stack.0)
    CGHI %2, 0, implicit-def $cc
    BRC 14, 8, %bb.2, implicit $cc
  bb.1:
    %4:addr64bit = LARL %const.0
    %5:addr64bit = LARL %jump-table.0
  bb.2 (align 16):
    %3:gr64bit = PHI %1, %bb.0, %2, %bb.1
    $r2d = COPY killed %3
    Return implicit $r2d
...
""")
UNKNOWN_TARGET = WHOLE.replace("s390x", "abacus")
EDITS = [
    ("alignment: 16", "alignment: 8"),
    ("tracksRegLiveness: true", "tracksRegLiveness: false"),
    ("tracksRegLiveness: true", ""),
    ("tracksRegLiveness", "tracksRegLivenes"),
    ("class: addr64bit", "class: gr64bit"),
    ("preferred-register: '%3'", "preferred-register: '%2'"),
    ("virtual-reg: '%0'", "virtual-reg: '%1'"),
    ("'%stack.1'", "'%stack.0'"),
    ("offset: 160", "offset: 168"),
    ("size: 16", "size: 8"),
    ("'double 1.0', alignment: 8", "'double 1.0'"),
    ("'%bb.1', '%bb.2'", "'%bb.2', '%bb.1'"),
    ("%bb.2(1), %bb.1(3)", "%bb.2, %bb.1"),
    ("%bb.2(1), %bb.1(3)", "%bb.1(3), %bb.2(1)"),
    ("$r2d, $r3d", "$r2d"),
    ("(load (s64)", "(volatile load (s64)"),
    ("%ir.p, !tbaa !0", "%ir.p, !tbaa !1"),
    ("into %stack.0", "into %stack.0, align 4"),
    ("STG %1, %stack.0", "STG %1, %stack.1"),
    ("STG %1", "STG %2"),
    ("STG %1", "STG %7"),
    ("%2:gr64bit", "%2:addr64bit"),
    ("%2:gr64bit", "%2"),
    ("%2:gr64bit", "%6:gr64bit"),
    ("CGHI %2, 0, implicit-def $cc", "CGHI %2, 0"),
    ("CGHI %2, 0,", "CGHI %2 0,"),
    ("CGHI", "CGHX"),
    ("8, %bb.2", "8, %bb.1"),
    ("%2:gr64bit = LG %fixed-stack.0, 0, $noreg", ""),
    ("bb.1:", ""),
    ("(align 16)", "(align 8)"),
    ("%1, %bb.0, %2, %bb.1", "%2, %bb.0, %1, %bb.1"),
    ("killed %3", "%3"),
    ("global i64 0", "global i64 1"),
    ("nounwind", "cold"),
    ('"long"', '"short"'),
    ("stack:", "stak:"),
    ("body: |", "body |"),
    ("name: f", "name: g"),
    ("-run-pass=none", "-run-pass=greedy"),
]


@pytest.mark.parametrize("text", [WHOLE, UNKNOWN_TARGET], ids=["known", "unknown"])
def test_numbers_do_not_count(text):
    for seed in range(10):
        other = renumbered(text, Random(seed))
        assert other != text
        assert shown(text, other) == []


@pytest.mark.parametrize(("old", "new"), EDITS)
@pytest.mark.parametrize("text", [WHOLE, UNKNOWN_TARGET], ids=["known", "unknown"])
def test_one_edit_shows_just_its_line(text, old, new):
    expected = just_the_line(text, old, new)
    assert shown(text, edited(text, old, new)) == expected
    swapped = sorted(("+" if line[0] == "-" else "-") + line[1:] for line in expected)
    assert sorted(shown(edited(text, old, new), text)) == swapped


SPELLINGS = [
    ("%0:gr64bit = COPY $r2d", "%sum:gr64bit   =  COPY $r2d ; a comment"),
    ("%0:gr64bit = COPY $r2d", "registers: [{id: 0, class: gr64bit}]\nbody: |\n  bb.0:\n    %0 = COPY $r2d"),
    ("%0:_(s64) = COPY $r2d\n$r2d = COPY %0", "%0:_(s64) = COPY $r2d\n$r2d = COPY %0:_(s64)"),
    ("%0:_(s8) = G_CONSTANT i8 255", "%0:_(s8) = G_CONSTANT i8 -1"),
    ("%0:_(s16) = G_FCONSTANT half 1.0", "%0:_(s16) = G_FCONSTANT half 0xH3C00"),
    ("$r2d = nsw nuw COPY killed renamable $r3d", "$r2d = nuw nsw COPY renamable killed $r3d"),
    ("$r2d = AGHI $r2d, 1, implicit-def $cc", "$r2d = AGHI $r2d(tied-def 0), 1 /* one */, implicit-def $cc"),
    ("$r2d = LG $r2d, 0, _ :: (load 8, align 8)", "$r2d = LG $r2d, 0, $noreg :: (load (s64), addrspace 0)"),
    ("bb.0:\n  liveins: $r2d, $r3d", "bb.0:\n  liveins: $r3d\n  liveins: $r2d"),
    (
        "bb.0:\n  liveins: $r2d\nbb.1:",
        "bb.0:\n  liveins: $r2d\n  successors: %bb.1(0x80000000)\nbb.1:\n  liveins:",
    ),
    (
        "bb.0:\n  successors: %bb.2(1), %bb.1(3)\n  BRC 14, 8, %bb.2, implicit $cc\nbb.1:\nbb.2:",
        "bb.0:\n  successors: %bb.2(0x20000000), %bb.1(0x60000000)\n  BRC 14, 8, %bb.2, implicit $cc\nbb.1:\nbb.2:",
    ),
    (
        "stack: [{id: 0, size: 8, alignment: 8}]\nbody: |\n  bb.0:",
        "legalized: false\nisSSA: true\nalignment: 1\nliveins: []\nmachineFunctionInfo: {}\n"
        "frameInfo:\n  maxAlignment: 8\n  maxCallFrameSize: 4294967295\n  stackProtector: ''\n"
        "stack:\n  - { id: 0, name: '', type: default, offset: 0, alignment: 8, size: 0x8,\n"
        "      stack-id: default, callee-saved-restored: true }\nbody: |\n  bb.0:",
    ),
]


@pytest.mark.parametrize(("old", "new"), SPELLINGS)
def test_spellings_that_llc_reads_alike(old, new):
    assert diff(old, new) == diff(new, old) == []
    if can_ask_llc() and "%sum" not in new:
        old, new = (
            printed(source(each).replace("Liveness: true", "Liveness: false"), 22) for each in (old, new)
        )
        assert old
        assert sorted(old.replace(",", "").split()) == sorted(new.replace(",", "").split())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("%0:_(s64) = G_FCONSTANT double 0.0", "%0:_(s64) = G_FCONSTANT double -0.0"),
        ("%0:_(s64) = COPY $r2d", "%0:_(p0) = COPY $r2d"),
        ("%0:_(s64) = COPY $r2d\n%0:_(s64) = COPY $r2d", "%0:_(s64) = COPY $r2d\n%0 = COPY $r2d"),
        ("%0:gr64bit = LGHI 1\n%1:gr64bit = LGHI 1", "%0:gr64bit = LGHI 1\n%0:gr64bit = LGHI 1"),
        ("bb.0:\nbb.1:", "bb.0:\n  successors:\nbb.1:"),
        ("bb.0:\n  J %bb.0", "bb.0:\n  J %bb.0.entry"),
        ("bb.0:\n  liveins: $r2d\n  Return", "bb.0:\n  Return\n  liveins: $r2d"),
        ("BUNDLE {\n  Return\n}\nReturn", "BUNDLE {\n  Return\n  Return\n}"),
        ('INLINEASM &"a %0", 1', 'INLINEASM &"a %1", 1'),
        ("body: 'bb.0: Return'", "body: 'bb.0: Trap'"),
        *(
            ("body: |\n  bb.0:", f"{key}\nbody: |\n  bb.0:")
            for key in (
                "calleeSavedRegisters: []",
                "isSSA: false",
                "novel: false",
                "frameInfo: {maxCallFrameSize: 0}",
            )
        ),
    ],
)
def test_small_differences_count(old, new):
    assert diff(old, new)
    assert diff(new, old)
    assert diff(new, new) == []


def test_successors_count_when_the_target_cannot_say_what_they_would_be():
    old, new = "bb.0:\n  Return\nbb.1:", "bb.0:\n  successors: %bb.1\n  Return\nbb.1:"
    assert diff(old, new, "-mtriple=abacus") == ["+successors: %bb.1"]


def test_a_targets_own_defaults():
    def with_info(info):
        return f"machineFunctionInfo: {{{info}}}\nbody: |\n  bb.0:"

    written = "returnsVoid: true, frameOffsetReg: '$fp_reg', ldsSize: 0, mode: {ieee: true}"
    assert diff(with_info(""), with_info(written), AMDGPU) == []
    for info in ("returnsVoid: false", "mode: {ieee: false}", "argumentInfo: {}", "occupancy: 4"):
        assert diff(with_info(""), with_info(info), AMDGPU)


def test_some_keys_name_a_slot_by_its_place():
    def frame(*entries):
        listed = ", ".join(f"{{id: {number}, size: {size}}}" for number, size in entries)
        return f"stack: [{listed}]\nmachineFunctionInfo:\n  scavengeFI: '%stack.0'\nbody: |\n  bb.0:"

    assert diff(frame((0, 4), (1, 8)), frame((1, 4), (0, 8)), AMDGPU) == []
    assert diff(frame((0, 4), (1, 8)), frame((1, 8), (0, 4)), AMDGPU)


def test_metadata_and_attribute_groups_are_followed_from_the_ir():
    other = WHOLE.replace("!0", "!7").replace("!2", "!0").replace("#0", "#3")
    assert shown(WHOLE, other) == []
    load = "%1 = LG %0, 0, $noreg :: (load (s64) from %ir.p, !tbaa !0)"
    assert shown(WHOLE, edited(other, "%ir.p, !tbaa !7", "%ir.p, !tbaa !0")) == [f"-{load}", f"+{load}"]


def test_a_functions_own_metadata():
    def function(scope, domain, name="a"):
        nodes = f"  - '!{scope} = distinct !{{!{scope}, !{domain}}}'\n  - '!{domain} = !{{!\"{name}\"}}'"
        load = f"$r2d = LG $r2d, 0, $noreg :: (load (s64), !noalias !{scope})"
        return f"machineMetadataNodes:\n{nodes}\nbody: |\n  bb.0:\n    {load}"

    assert diff(function(0, 1), function(5, 0)) == []
    assert diff(function(0, 1), function(5, 0, "b")) == ["-- '!1 = !{!\"a\"}'", "+- '!0 = !{!\"b\"}'"]


def test_a_location_may_stand_in_the_ir_or_in_the_instruction():
    def file(node, location):
        ir = f"--- |\n  define void @f() !dbg !0 {{ ret void }}\n  !0 = distinct !DISubprogram()\n  {node}\n...\n"
        return f"{ir}---\nname: f\nbody: |\n  bb.0:\n    Return debug-location {location}"

    named = file("!1 = !DILocation(line: 1, scope: !0)", "!1")
    assert diff(named, file("", "!DILocation(line: 1, scope: !0)")) == []
    assert len(diff(named, file("", "!DILocation(line: 2, scope: !0)"))) == 2


def test_the_layout_of_the_ir_and_of_the_file():
    one_line = "--- |\n  define void @f() { ret void } ; f\n...\n---\nname: f\nbody: |\n  bb.0:\n"
    spread = "# A note\n" + edited(one_line, "{ ret void } ; f", "{\n\n      ret  void\n  }")
    assert shown(one_line, spread) == shown(WHOLE, WHOLE.replace("\n", "\r\n")) == []


def test_a_comment_where_llc_refuses_one():
    assert shown(WHOLE, edited(WHOLE, "body: |", "; why\nbody: |")) == ["+; why"]


def functions(*names):
    return source("".join(f"---\nname: {name}\nbody: |\n  bb.0:\n    Return\n...\n" for name in names))


def test_functions_that_come_go_and_move():
    [added] = changes(functions("a", "c"), functions("a", "b", "c"))
    assert (added.function, added.removed, added.added[0].text) == ("b", (), "name: b")
    assert shown(functions("a", "b"), functions("b")) == ["-name: a", "-body: |", "-bb.0:", "-Return"]
    assert [each.place for each in changes(functions("a", "b"), functions("b", "a"))] == ["moved"]


def test_the_parts_of_a_split_file():
    text = (
        f"# RUN: split-file %s %t\n# RUN: llc {SYSTEMZ} %t/a.mir\n#--- a.mir\n{functions('f')}#--- b.s\n# 1\n"
    )
    assert shown(text, edited(text, "bb.0", "bb.4")) == []
    assert [each.heading for each in changes(text, edited(text, "Return", "Trap"))] == ["a.mir, f, bb.0"]
    assert shown(text, edited(text, "# 1", "# 2")) == ["-# 1", "+# 2"]
    assert {each.part for each in changes(text, edited(text, "b.s", "c.s"))} == {"b.s", "c.s"}


def test_what_is_not_mir_is_compared_as_it_is():
    assert shown("int a; int b;\n#define C\n", "int a; int c;\n#define C\n") == [
        "-int a; int b;",
        "+int a; int c;",
    ]


def test_the_text_names_the_function_the_block_and_the_lines():
    assert render(changes(WHOLE, "\n" + edited(WHOLE, "killed %3", "%3"))) == (
        "@@ -52 +53 @@ f, bb.2\n-    $r2d = COPY killed %3\n+    $r2d = COPY %3\n"
    )


def test_functions_with_no_yaml():
    def without_yaml(text):
        [(_, read)] = Engine().analyze(text).functions
        return SourceMap(read.function, read.text, read.places._replace(header=yaml.Mapping(0, 0, [])))

    old = without_yaml(WHOLE)
    assert compare_functions(old, without_yaml(renumbered(WHOLE, Random(1)))) == []
    for before, after in (("STG %1", "STG %2"), ("size: 16", "size: 8"), ("$r2d, $r3d", "$r2d")):
        [change] = compare_functions(old, without_yaml(edited(WHOLE, before, after)))
        assert (
            [before in line.text for line in change.removed]
            == [after in line.text for line in change.added]
            == [True]
        )
