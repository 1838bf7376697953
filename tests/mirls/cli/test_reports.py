import json
import os
import pty
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from mirls.reports import FORMATS
from mirls.reports.line_hashes import line_hashes
from tests.mirls.cli.command import CLEAN, TYPO, mirls, write
from tests.support import source

HOSTILE = source('$r2d = LGRL @"<a&b>%0A\x1b[2J{0}[x](y)\u202e" ; \x1b[31m')


def report(name, *arguments):
    return mirls("check", "--format", name, *arguments).out


def test_text_has_an_excerpt_related_places_and_a_summary():
    write("a.mir", "# RUN: llc -mtriple=s390x %s\n---\nname: f\n---\n\n\n\n\n\nname: f\n")
    assert report("text", "--select", "redefinition").splitlines() == [
        "error[redefinition]: `f` is already defined on line 3",
        "  --> a.mir:10:7",
        "   |",
        " 3 | name: f",
        "   |       - the first",
        "...",
        "10 | name: f",
        "   |       ^",
        "",
        "Checked 1 file: 1 error.",
    ]


def test_carets_line_up_after_tabs_and_wide_or_combining_characters():
    write("a.mir", source('$r2d = LARL\t&"日本e\u0301", implicit $r99d'))
    assert report("text").splitlines()[3:5] == [
        '7 |     $r2d = LARL    &"日本e\u0301", implicit $r99d',
        "  |                                       ^^^^^",
    ]


def test_a_long_line_is_cut_around_the_place():
    write(
        "a.mir",
        source("Return " + "implicit undef $r2d, " * 50 + "implicit $r99d" + ", implicit undef $r2d" * 50),
    )
    excerpt, carets = report("text").splitlines()[3:5]
    assert len(excerpt) < 220
    assert excerpt.index("$r99d") == carets.index("^^^^^")


@pytest.mark.parametrize(("environment", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(environment, has_colour):
    write("a.mir", TYPO)
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    subprocess.run([sys.executable, "-m", "mirls", "check"], stdout=theirs, env=environment)
    assert (b"\x1b[1;31merror" in os.read(ours, 4096)) == has_colour
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_passes_on_control_codes(name):
    write("a\x1b[2J\n::error::.mir", HOSTILE)
    text = report(name)
    assert "2J" in text
    assert not set(text) & {"\x1b", "\u202e", "\r"}
    assert "\n::error::" not in text


@pytest.mark.parametrize("name", FORMATS)
def test_a_name_that_is_not_utf8_can_be_reported(name):
    write(os.fsdecode(b"caf\xe9.mir"), TYPO)
    assert "unknown-opcode" in report(name)


def test_statistics():
    write("a.mir", source("$r2d = lghi 1\n$r3d = lghi 1\n$r99d = LGHI 1"))
    assert report("text", "--statistics").splitlines()[:2] == [
        "2  error    unknown-opcode",
        "1  error    unknown-register",
    ]


def test_github():
    write("50%, b:c.mir", TYPO)
    assert report("github") == (
        "::error title=mirls (unknown-opcode),file=50%25%2C b%3Ac.mir,line=7,endLine=7,col=12,endColumn=16"
        "::50%25, b:c.mir:7:12: SystemZ has no opcode `lghi`; did you mean `LGHI`?"
        "%0Ahelp: if it is from a fork or a newer LLVM, `mirls target import` reads that LLVM's opcodes\n"
    )


def test_gitlab_fingerprints_differ_and_survive_moved_lines():
    text = source("$r2d = lghi 1\n$r2d = lghi 1")
    write("a.mir", text)
    first, second = json.loads(report("gitlab", os.path.abspath("a.mir")))
    assert set(first) == {"description", "check_name", "fingerprint", "severity", "location"}
    assert (first["severity"], first["location"]) == (
        "critical",
        {"path": "a.mir", "lines": {"begin": 7, "end": 7}},
    )
    assert first["fingerprint"] != second["fingerprint"]
    write("a.mir", "\n\n" + text)
    assert [issue["fingerprint"] for issue in json.loads(report("gitlab"))] == [
        first["fingerprint"],
        second["fingerprint"],
    ]


def test_sarif():
    write("a b.mir", HOSTILE)
    log = json.loads(report("sarif", ".", "missing.mir"))
    (run,) = log["runs"]
    result = run["results"][0]
    assert log["version"] == "2.1.0"
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {
        each["ruleId"] for each in run["results"]
    }
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "a%20b.mir"}
    assert r"{{0}}\[x\](y)" in result["message"]["text"]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_sarif_has_what_github_reads():
    def run_for(text):
        write("a.mir", text)
        return json.loads(report("sarif", "a.mir"))["runs"][0]

    def hashes(text):
        return [each["partialFingerprints"]["primaryLocationLineHash"] for each in run_for(text)["results"]]

    for rule in run_for(HOSTILE)["tool"]["driver"]["rules"]:
        assert len(rule["shortDescription"]["text"]) < len(rule["fullDescription"]["text"]) <= 1000
        assert "**" in rule["help"]["markdown"] and "**" not in rule["help"]["text"]
    assert hashes(HOSTILE) == hashes("# A line more\n" + HOSTILE.replace("\n", "\r\n"))


def test_the_line_hash_is_the_one_that_github_computes():
    end = 0xFFFF * 37**99 % 2**64
    first = (ord("a") * 37**99 + ord("\n") * 37**98 + 0xFFFF * 37**97) % 2**64
    assert line_hashes(" \ta\r\n", 9) == [f"{first:x}:1", f"{end:x}:1"]
    assert end == 0xC129715D7A2BC9A3
    assert [each.partition(":")[2] for each in line_hashes("line\n" * 30, 3)] == ["1", "2", "3"]


def test_junit_has_a_case_for_each_file():
    write("bad.mir", HOSTILE)
    write("good.mir", CLEAN)
    (suite,) = ElementTree.fromstring(report("junit", ".", "missing.mir"))
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [[child.tag for child in case] for case in suite] == [["failure"], [], ["error"]]
    assert "<a&b>" in suite[0][0].text
