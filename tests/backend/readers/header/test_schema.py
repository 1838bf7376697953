import pytest

from mirls_backend.engine import Engine
from mirls_backend.source.text_edits import apply_edits
from tests.support import analyze, check, check_fix, source

BODY = "\nbody: |\n  bb.0:\n"


def test_unknown_and_repeated_keys():
    check("""
        legalised: true
        #^^^^^^^^ unknown-key: did you mean `legalized`?
        frameInfo:
          hasCalls: true
          hasCalls: true
        # ^^^^^^^^ duplicate-key
        body: |
          bb.0:
    """)


def test_a_misspelt_key_is_not_also_missing():
    check("""
        registers:
          - { id: 0, clas: gr64bit }
          #          ^^^^ unknown-key
          - { id: 1 }
          # ^^^^^^^^^ missing-key: `class`
        stack:
          - { idd: 0, size: 8 }
          #   ^^^ unknown-key
        body: |
          bb.0:
            %0 = LG %stack.0, 0, $noreg
    """)


def test_a_line_that_is_not_yaml_has_one_error():
    check("""
        stack:
          - { id: 0 size: 8 }
          #         ^^^^ yaml-syntax
        body: |
          bb.0:
            $r2d = LG %stack.0, 0, $noreg
    """)


def test_a_bad_value_hides_nothing_else():
    check("""
        alignment: 3
        #          ^ invalid-value: power of two
        body: |
          bb.0:
            $r2d = LG %stack.0, 0, $noreg
            ;         ^^^^^^^^ undefined-slot
    """)


def test_keys_that_depend_on_the_type():
    check("""
        fixedStack:
          - { id: 0, type: spill-slot, isAliased: true }
          #                            ^^^^^^^^^ unknown-key
        stack:
          - { id: 0, type: variable-sized, size: 8 }
          #                                ^^^^ unknown-key
          - { id: 1, type: variable-sized }
          - { id: 2 }
          # ^^^^^^^^^ missing-key: `size`
        body: |
          bb.0:
    """)


@pytest.mark.parametrize(
    "keys",
    [
        "legalized: No\nselected: off\nisSSA: <none>",
        "frameInfo: { stackSize: 0x10, offsetAdjustment: -0b11, localFrameSize: 017 }",
        "frameInfo:\nstack: ~\nliveins:\nmachineFunctionInfo: []",
        "liveins: [ { reg: ' $r2d ; first' } ]",
    ],
)
def test_unusual_spellings(keys):
    check(keys + BODY)


@pytest.mark.parametrize(
    ("keys", "blamed", "words"),
    [
        ("legalized: 1", "1", "neither true nor false"),
        ("frameInfo: { stackSize: -1 }", "-1", "an integer from 0"),
        ("frameInfo: { stackSize: 08 }", "08", "an integer"),
        ("frameInfo: { maxAlignment: 4294967296 }", "4294967296", "to 4294967295"),
        ("frameInfo: []", "[]", "found a list"),
        ("stack: { id: 0 }", "{ id: 0 }", "expected a list"),
        ("alignment:", ":", "found nothing"),
        ("stack: [ { id: 0, size: 1, type: spill } ]", "spill", "not a value"),
        ("stack: [ { id: 0, size: 1, debug-info-variable: !1 } ]", "!1 ", "found nothing"),
    ],
)
def test_values_of_the_wrong_kind(keys, blamed, words):
    analysis = analyze(keys + BODY)
    (diagnostic,) = analysis.diagnostics
    assert (diagnostic.rule.name, diagnostic.span.of(analysis.text)) == ("invalid-value", blamed.strip())
    assert words in diagnostic.message


def test_save_points_changed_form():
    old, new = "frameInfo: { savePoint: '%bb.0' }", "frameInfo: { savePoint: [ { point: '%bb.0' } ] }"
    check(old + BODY, llvm=21)
    check(new + BODY, llvm=22)
    (diagnostic,) = analyze(old + BODY, llvm=22).diagnostics
    assert "--llvm-version 21" in diagnostic.help


def test_a_renamed_key_is_offered_in_both_directions():
    old, new = (f"machineFunctionInfo: {{ {key}: 0 }}{BODY}" for key in ("stackSizeSVE", "stackSizeZPR"))
    check_fix(old, new, "upgrade", "-mtriple=aarch64", llvm=22)
    check_fix(new, old, "spelling", "-mtriple=aarch64", llvm=21)


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        ("Legalized: false", "legalized: false", "spelling"),
        ("legalized: flase", "legalized: false", "spelling"),
        ("liveins: [ { reg: '%r2d' } ]", "liveins: [ { reg: '$r2d' } ]", "upgrade"),
        ("alignment:2", "alignment: 2", "space-after-colon"),
        ("liveins: [ { reg: $r2d, virtual-reg: %0 } ]", "liveins: [ { reg: $r2d, virtual-reg: '%0' } ]", "quote-value"),
    ],
)  # fmt: skip
def test_fixes(before, after, name):
    rest = "\nregisters: [ { id: 0, class: gr64bit } ]" + BODY
    before, after = (f"name: f\n{keys}{rest}" for keys in (before, after))
    check_fix(before, after, name)


@pytest.mark.parametrize(
    ("clean", "saved"), [("|\n\n", "|\n      \n"), ("f\n\n", "f\n\t\n"), ("...\n", "...")]
)
def test_white_space_that_llc_refuses_is_repaired(clean, saved):
    text = source("---\nname: f\n\nbody: |\n\n  bb.0:\n...")
    broken = text.replace(clean, saved)
    (diagnostic,) = Engine().analyze(broken).diagnostics
    assert apply_edits(broken, diagnostic.fixes[0].edits) == text


@pytest.mark.parametrize("first_line", ["frameInfo", "alignment: 2"])
def test_keys_that_lost_their_parent_are_one_error(first_line):
    (diagnostic,) = analyze(
        f"{first_line}\n  hasCalls: true\n  stackSize: 8\n  hasVAStart: no{BODY}"
    ).diagnostics
    assert diagnostic.rule.name == "yaml-syntax"
