import subprocess
from random import Random

import pytest

from tests.backend.checks.harness.support import assert_fixed, diagnostics, found, whole
from tests.support import require

TEN_VARIABLES = " ".join(f"[[V{index}:[a-z]+]]" for index in range(10))


@pytest.mark.parametrize(
    ("head", "place"),
    [
        ("CHECK: {{(a|b}}", "("),
        ("CHECK: {{a**}}", "*"),
        ("CHECK: {{.*?}}", "?"),
        ("CHECK: {{[0-9}}", "[0-9"),
        ("CHECK: {{a|}}", "|"),
        ("CHECK: {{a{2}}}", "{2"),
        ("CHECK: a {{b", "{{b"),
        ("CHECK: [[A:[[:digits:]]]]", "[[:digits:]]"),
        ("CHECK: [[A:a]] [[A]", "[[A]"),
        ("CHECK: [[A:%[0-9]+] b\nCHECK: [[A]]", "[[A:%[0-9]+]"),
        ("CHECK: [[A B]]", "A B"),
        ("CHECK: [[@LINE + 1]]", "@LINE + 1"),
        ("CHECK: [[#%q,N:]]", "%q,"),
        ("CHECK: [[#N:]]\nCHECK: [[#N*2]]", "*"),
        ("CHECK: [[#pow(2,2)]]", "pow"),
        ("CHECK: [[#N:]] [[#N+1]]", "N"),
        ("CHECK: [[#N:]]\nCHECK: [[#%x,N:]]", "N"),
        ("CHECK: [[#N:]]\nCHECK: [[N:a]]", "N"),
        (f"CHECK: {TEN_VARIABLES} [[V9]]", "[[V9]]"),
        ("CHECK:", "CHECK:"),
        ("CHECK: a\nCHECK-EMPTY: b", "CHECK-EMPTY: b"),
        ("CHECK-LABEL: [[A:a]]", "[[A:a]]"),
        ("CHECK-NEXT: a\nCHECK-NEXT: b", "CHECK-NEXT:"),
        ("CHECK-DAG: a\nCHECK-SAME: b", "CHECK-SAME:"),
        ("CHECK: a\nCHECK_NEXT: b", "CHECK_NEXT:"),
        ("CHECK: a\nCHECK-DAG-NOT: b", "CHECK-DAG-NOT:"),
        ("CHECK-COUNT-0: a", "CHECK-COUNT-0:"),
        ("FIXME: CHECK: {{(}}", "("),
    ],
)
def test_what_file_check_refuses(head, place):
    assert found(head) == [("filecheck-syntax", place)]


@pytest.mark.parametrize(
    "head",
    [
        "CHECK: [[[A:x[0-9]+]]], {{\\[\\[}} {{(a{2})}} {{[]a-]}} {{()}}\nCHECK-EMPTY:\nCHECK: [[[A]]]",
        "CHECK{LITERAL}: [[A]] {{(\nCHECK-NEXT{ LITERAL }: {{",
        "CHECK: [[#%.8X,N:]] [[#]] [[@LINE-1]]\nCHECK: [[#%d,add(N, (2 - @LINE)) + -0x1]] [[#M: == N]]",
        f"CHECK: {TEN_VARIABLES} [[V8]]",
        "CHECK-NOT: [[A]]\nCHECK: [[A:a]]",
        "CHECK: [[A:a]] [[A]]\nCHECK-LABEL: b\nCHECK: [[A]]",
        "see MYCHECK: {{(\nCOM: CHECK: {{(\nCHECK: a",
    ],
)
def test_what_file_check_accepts(head):
    assert found(head) == []


@pytest.mark.parametrize(
    ("head", "flags"),
    [
        ("CHECK: [[A]]\nCHECK: [[A:a]]\nCHECK: [[A]]", ""),
        ("CHECK: [[A]] [[A:a]]", ""),
        ("CHECK-NOT: [[A:a]]\nCHECK: [[A]]", ""),
        ("CHECK{LITERAL}: [[A:a]]\nCHECK: [[A]]", ""),
        ("CHECK: [[#A:]]\nCHECK: [[A]]", ""),
        ("CHECK: [[#B:]]\nCHECK: [[#B+A]]", "-DC=1"),
        ("CHECK: [[A:a]] [[$B:b]]\nCHECK-LABEL: b\nCHECK: [[$B]] [[A]]", "--enable-var-scope"),
        ("RUN: LLC | FileCheck %s -DA=1\nRUN: LLC | FileCheck %s\nCHECK: [[A]]", ""),
        (
            "RUN: LLC | FileCheck %s -check-prefixes=X,Y\nRUN: LLC | FileCheck %s -check-prefix=Y\nX: [[A:a]]\nY: [[A]]",
            "",
        ),
    ],
)
def test_an_undefined_variable(head, flags):
    assert found(head, flags) == [("undefined-variable", "A")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("CHECK: [[SUM:a]]\nCHECK: [[SUN]]", "CHECK: [[SUM:a]]\nCHECK: [[SUM]]"),
        ("CHECK: [[A:[a-z]+] b", "CHECK: [[A:[a-z]+]] b"),
        ("CHECK: {{a+}", "CHECK: {{a+}}"),
        ("CHECK-NEXT: a", "CHECK: a"),
        ("CHECK: a\nCHECK_NEXT: b", "CHECK: a\nCHECK-NEXT: b"),
        ("CHECK: a\nCHECK-NEXT:", "CHECK: a\nCHECK-EMPTY:"),
    ],
)
def test_fixes(before, after):
    assert_fixed(before, after)


REGEX_PARTS = [*"ab()[]|*+?^$-\\.1", "{1}", "{2,1}", "{1,", "[a-c]", "[:digit:]", "[[:alpha:]]", "[^", "\\1"]
NUMBER_PARTS = [*"N1(),+- :", "M", "0x", "08", "==", "%x,", "%#d,", "%.2u,", "add(", "@LINE", "@L", "$G"]


def random_patterns(count):
    random = Random(0)
    for _ in range(count):
        regex, number = (
            "".join(random.choices(parts, k=random.randint(1, 5))) for parts in (REGEX_PARTS, NUMBER_PARTS)
        )
        yield random.choice([f"{{{{{regex} }}}}", f"{{{{{regex}}}}}", f"[[A:{regex}]]", f"[[#{number}]]"])


def test_file_check_refuses_just_the_patterns_that_are_reported(tmp_path):
    program, path = require("FileCheck-22"), tmp_path / "checks"
    wrong = []
    for pattern in random_patterns(150):
        text = whole(f"CHECK: [[#N:]]\nCHECK: {pattern}")
        path.write_text(text)
        said = subprocess.run([program, path], input=b"-\n", capture_output=True).stderr
        is_refused = b"expected string not found" not in said
        if is_refused != any(each.rule.name == "filecheck-syntax" for each in diagnostics(text)):
            wrong.append((pattern, is_refused))
    assert wrong == []
