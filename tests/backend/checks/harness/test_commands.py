import pytest

from mirls.linter import findings_of
from mirls.settings import Settings
from mirls_backend.engine import Engine
from tests.backend.checks.harness.support import assert_fixed, found, whole


@pytest.mark.parametrize(
    ("head", "place"),
    [
        ("RUN: LLC \\", "\\"),
        ("RUN: LLC \\\nDEFINE: %{a} = b\nRUN: true", "\\"),
        ("RUN: LLC\nREQUIRES: asserts, \\", "\\"),
        ("RUN: LLC\nREQUIRES: asserts x86", "asserts x86"),
        ("RUN: LLC\nREQUIRES: *", "*"),
        ("RUN: LLC\nXFAIL: (a || b", "(a || b"),
        ("RUN: LLC\nUNSUPPORTED: a &&", "a &&"),
        ("RUN: LLC\nUNSUPPORTED: target={{(a}}", "target={{(a}}"),
        ("RUN: LLC\nALLOW_RETRIES: many", "ALLOW_RETRIES: many"),
        ("DEFINE: flags = -O0\nRUN: LLC", "DEFINE: flags = -O0"),
        ("DEFINE: %{a} = 1\nDEFINE: %{a} = 2\nRUN: LLC", "%{a}"),
        ("RUN: %if asserts %{ LLC", "%if asserts %{"),
        ("RUN: %if asserts LLC", "%if "),
        ("RUN: %if a b %{ LLC %}", "a b"),
        ("RUN: %if a %{ LLC %} %else true", "%} %else "),
        ("RUN: LLC |", "|"),
        ("RUN: LLC | | cat", "|"),
        ("RUN: LLC >", ">"),
        ("RUN: LLC -mattr='+a", "-mattr='+a"),
        ("RUN: LLC\nRUN: -O0", "-O0"),
        ("RUN: LLC FileCheck %s\nCHECK: bb.0", "FileCheck"),
        ("RUN: LLC | Filecheck %s\nCHECK: bb.0", "Filecheck"),
        ("DEFINE: %{c} = FileChek %s\nRUN: LLC | %{c}\nCHECK: bb.0", "FileChek"),
    ],
)
def test_what_lit_refuses(head, place):
    assert found(head) == [("lit-syntax", place)]


@pytest.mark.parametrize(
    "head",
    [
        "RUN: LLC \\\nREQUIRES: a\nRUN: -O0",
        "RUN: LLC\nXFAIL: *\nREQUIRES: a, !(b || c) && target={{x86.*|arm}}-linux",
        "DEFINE: %{a} = 1\nREDEFINE: %{a} = 2\nREDEFINE: %{of-suite} =\nRUN: LLC",
        "RUN: %if a %{ %if !b %{ LLC %} %} %else %{ true %}",
        'RUN: LLC 2>&1 >/dev/null | grep \'a|"\' | sed "s/\'/\\"/" && lli %t',
        "RUN: LLC\nEND.\nRUN: |",
    ],
)
def test_what_lit_accepts(head):
    assert found(head) == []


@pytest.mark.parametrize(
    ("flags", "place"),
    [
        ("--check-prefx=A", "--check-prefx=A"),
        ("--check-prefix", "--check-prefix"),
        ("--check-prefix=CHECK,A", "CHECK,A"),
        ("--check-prefixes=CHECK,", ","),
        ("--check-prefixes=CHECK,A.B", "A.B"),
        ("--check-prefixes=CHECK -check-prefix CHECK", "CHECK"),
        ("--check-prefixes=CHECK,COM", "COM"),
        ("--comment-prefixes=CHECK", "CHECK"),
        ("--check-prefixes=CHECK A", "A"),
        ("--dump-input=sometimes", "--dump-input=sometimes"),
        ("--allow-empty=perhaps", "--allow-empty=perhaps"),
        ("-DA", "-DA"),
        ("-D1A=b", "-D1A=b"),
        ("-D#A=b*2", "-D#A=b*2"),
        ("--implicit-check-not='a{{(}}'", "("),
    ],
)
def test_flags_that_file_check_refuses(flags, place):
    assert found("CHECK: bb.0", flags) == [("filecheck-command", place)]


@pytest.mark.parametrize(
    ("command", "place"),
    [
        ("LLC | FileCheck", "FileCheck"),
        ("LLC | FileCheck s", "s"),
        ("LLC | FileCheck %t", "%t"),
        ("LLC && FileCheck %s", "FileCheck"),
        ("LLC -o /dev/null | FileCheck %s", "FileCheck"),
    ],
)
def test_file_check_has_no_file_or_no_input(command, place):
    assert found(f"RUN: {command}\nCHECK: bb.0") == [("filecheck-command", place)]


@pytest.mark.parametrize(
    "command",
    [
        "LLC -o /dev/null 2>&1 | FileCheck %s",
        "LLC -o /dev/null | FileCheck %s --allow-empty",
        "LLC -o /dev/null -pass-remarks-output=- | FileCheck %s",
        "LLC | FileCheck %s %{flags}",
        "LLC | FileCheck %s -D A=1 -DB= -D#%x,N=0x10 -vv --ignore-case=false",
        "LLC | FileCheck %s --check-prefixes=CHECK,B --allow-unused-prefixes",
        "LLC | FileCheck %s --check-prefixes=CHECK,%{prefix}",
        "LLC | FileCheck %S/other.mir --check-prefix=B",
        "LLC | not FileCheck %s --check-prefixes=CHECK,B",
    ],
)
def test_commands_that_file_check_may_accept(command):
    assert found(f"RUN: {command}\nRUN: LLC | FileCheck %s\nCHECK: bb.0") == []


def test_a_prefix_with_no_directives():
    assert found("CHECK: bb.0\nCOM: A: bb.0", "--check-prefixes=CHECK,A") == [("unused-prefix", "A")]
    assert found("Nothing.") == [("unused-prefix", "FileCheck")]
    assert found("Nothing.", "--implicit-check-not=KILL") == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("RUN: LLC | FileCheck %s \\", "RUN: LLC | FileCheck %s"),
        ("RUN: LLC\nRUN:   | FileCheck %s", "RUN: LLC \\\nRUN:   | FileCheck %s"),
        ("RUN: LLC FileCheck %s", "RUN: LLC | FileCheck %s"),
        ("RUN: LLC | FileCheck", "RUN: LLC | FileCheck %s"),
        ("RUN: LLC | FileCheck %s -match-ful-lines", "RUN: LLC | FileCheck %s -match-full-lines"),
        ("RUN: LLC | FileCheck %s --check-prefix=CHEK", "RUN: LLC | FileCheck %s --check-prefix=CHECK"),
        (
            "RUN: LLC | FileCheck %s -check-prefix=CHECK,A\nA: bb",
            "RUN: LLC | FileCheck %s -check-prefixes=CHECK,A\nA: bb",
        ),
    ],
)
def test_fixes(before, after):
    assert_fixed(f"{before}\nCHECK: bb.0", f"{after}\nCHECK: bb.0")


def test_llc_writes_to_a_file_without_a_flag():
    before = "RUN: LLC\nRUN: llc -mtriple=s390x %s | FileCheck %s\nCHECK: br"
    assert_fixed(before, before.replace("%s |", "%s -o - |"))


def test_a_fault_of_the_harness_is_not_what_not_llc_expects():
    text = whole("RUN: not LLC 2>&1 | FileCheck %s\nCHECK: error\nCHECK-NXT: here")
    (finding,) = findings_of(Engine().analyze(text), Settings())
    assert (finding.diagnostic.rule.name, finding.is_expected) == ("dead-directive", False)
