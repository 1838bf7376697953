"""Suppressions and baselines."""

import json
import os

import pytest

from mirls.linter import findings_of
from mirls.settings import Settings
from mirls.suppressions import suppression_fix
from mirls_backend.engine import Engine
from mirls_backend.source.text_edits import apply_edits
from tests.mirls.cli.command import CLEAN, TYPO, found, mirls, rows, write
from tests.support import llc_complaint, source

TWO_FUNCTIONS = """\
# RUN: llc -mtriple=s390x %s
<head>
---
<in-f>
name: f
body: |
  bb.0:
    <above>
    ; a remark
    $r2d = lghi 1 <beside>
    $r3d = lghi 2
<end-of-f>
---
name: g
body: |
  bb.0:
    $r2d = lghi 3
...
<above-h>
---
name: h
body: |
  bb.0:
    $r2d = lghi 4
"""
PLACES = ("head", "in-f", "above", "beside", "end-of-f", "above-h")


def with_comment(place, comment):
    text = TWO_FUNCTIONS.replace(f"<{place}>", comment)
    for other in PLACES:
        text = text.replace(f"<{other}>", "")
    return text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("place", "sign", "left"),
    [
        ("head", "#", []),
        ("in-f", "#", [17, 24]),
        ("above", ";", [11, 17, 24]),
        ("beside", ";", [11, 17, 24]),
        ("beside", "; why ;", [11, 17, 24]),
        ("end-of-f", "#", [10, 11, 24]),
        ("above-h", "#", [10, 11, 17]),
    ],
)
def test_what_a_comment_covers(place, sign, left, line_end):
    text = with_comment(place, f"{sign} mirls: ignore[unknown-opcode] on purpose").replace("\n", line_end)
    assert found(text) == [(line, "unknown-opcode") for line in left]


@pytest.mark.parametrize(
    ("comment", "message", "after"),
    [
        (" ; mirls: ignore[syntax]", "there is no `syntax` to ignore here", ""),
        (" ; mirls: ignore[syntx] why", "there is no rule `syntx`; did you mean `syntax`?", ""),
        (" ; mirls: ignore", "names no rule", ""),
        (" ; mirls: ignore[syntax, unknown-opcode]", "no `syntax`", " ; mirls: ignore[unknown-opcode]"),
        (" ; mirls: ignore[unknown-opcode, syntax]", "no `syntax`", " ; mirls: ignore[unknown-opcode]"),
        ("\n; mirls: ignore[syntax]", "no `syntax`", ""),
    ],
)
def test_an_unused_comment_is_reported_with_a_fix(comment, message, after):
    findings = findings_of(Engine().analyze(text := source(f"$r2d = lghi 1{comment}")), Settings())
    (unused,) = (each.diagnostic for each in findings if each.diagnostic.rule.name == "unused-suppression")
    assert message in unused.message
    assert apply_edits(text, unused.fixes[0].edits) == source(f"$r2d = lghi 1{after}")


def test_a_comment_is_not_unused_because_its_rule_is_off():
    assert found(source("$r2d = lghi 1 ; mirls: ignore[unknown-opcode]"), "--ignore", "unknown-opcode") == []


@pytest.mark.parametrize(
    ("text", "reach"),
    [
        (TYPO, "on this line"),
        (TYPO.replace("\n", "\r\n"), "on this line"),
        (TYPO.replace(" 1\n", " 1 ; a comment\n"), "on this line"),
        (source("$r99d = lghi 1 ; mirls: ignore[unknown-register]"), "on this line"),
        (CLEAN.replace("name: f", "name: f\nalignmnt: 4"), "in this function"),
        (CLEAN.replace("---\nname: f", "name: f\nalignmnt: 4"), "in this file"),
        (CLEAN.replace("z15", "z99"), "in this file"),
    ],
)
def test_the_added_comment_hides_its_finding(text, reach):
    analysis = Engine().analyze(text)
    (finding,) = findings_of(analysis, Settings())
    fix = suppression_fix(analysis, finding.diagnostic)
    assert fix.title.endswith(reach)
    assert found(apply_edits(text, fix.edits)) == []


def test_llc_reads_past_the_comments():
    text = with_comment("in-f", "# mirls: ignore[a]").replace("lghi 1", "LGHI 1 ; mirls: ignore[a]")
    assert llc_complaint(text.replace("lghi", "LGHI")) is None


def test_a_baseline_survives_moves_and_lets_no_new_mistake_through():
    write("tests/a.mir", TYPO)
    assert mirls("check", "--write-baseline", "known.json").status == 0
    write("tests/a.mir", "# moved\n" + source("$r3d = LGHI 0\n$r2d  =  lghi 1 ; still wrong"))
    os.chdir("tests")
    assert mirls("check", "--baseline", "../known.json") == (
        0,
        "Checked 1 file: no findings. Not shown: 1 in the baseline.\n",
        "",
    )
    write("a.mir", source("$r3d = lghi 0\n$r2d = lghi 1\n$r2d = lghi 1"))
    write("b.mir", TYPO)
    assert [(row["path"], row["line"]) for row in rows("--baseline", "../known.json")] == [
        ("a.mir", 7),
        ("a.mir", 9),
        ("b.mir", 7),
    ]


def test_version_1_of_the_baseline():
    write("a.mir", TYPO)
    mirls("check", "--write-baseline", "known.json")
    with open("known.json") as file:
        assert json.load(file) == {
            "version": 1,
            "findings": [
                {
                    "path": "a.mir",
                    "function": "f",
                    "rule": "unknown-opcode",
                    "text": "$r2d = lghi 1",
                    "count": 1,
                }
            ],
        }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 2}', "of version 2"),
        ("[]", "not a baseline"),
        ("\n<<<<<<<", ":2: not a baseline"),
        ('{"version": 1, "findings": [{}]}', "'path' is missing"),
        ('{"version": "1"}', 'of version "1"'),
    ],
)
def test_a_bad_baseline(text, message):
    done = mirls("check", "--baseline", write("known.json", text))
    assert done.status == 2
    assert message in done.err


def with_assembly(assembly, register="$r2d"):
    return source(f'INLINEASM &"nop ; {assembly}", 1, implicit {register}')


def test_a_semicolon_in_a_string_does_not_end_what_a_baseline_knows():
    write("a.mir", with_assembly("one"))
    mirls("check", "--write-baseline", "known.json")
    write("a.mir", with_assembly("one", "$r2d ; a remark"))
    assert rows("--baseline", "known.json") == []
    write("a.mir", with_assembly("two", "$r3d"))
    assert [row["rule"] for row in rows("--baseline", "known.json")] == ["undefined-register"]


@pytest.mark.parametrize("sign", ";#")
def test_a_string_is_no_suppression(sign):
    words = f"{sign} mirls: ignore[undefined-register] "
    text = with_assembly(words)
    assert found(text) == [(7, "undefined-register")]
    assert found(CLEAN.replace("name: f", f"name: 'it''s {words}'")) == []
    analysis = Engine().analyze(text)
    fixed = apply_edits(text, suppression_fix(analysis, analysis.diagnostics[0]).edits)
    assert (found(fixed), f'{words}"' in fixed) == ([], True)
