import subprocess

import pytest

from mirls_backend.ide.harness.bindings import variable_at
from mirls_backend.ide.harness.navigation import harness_definitions, harness_occurrences
from mirls_backend.ide.harness.variables import rename_variable
from mirls_backend.ide.rename import CannotRename
from mirls_backend.source.text_edits import apply_edits
from tests.backend.ide.harness.support import FUNCTIONS, RUN, TWO_TARGETS, at
from tests.support import require

SCOPED = RUN.replace("\n", " --enable-var-scope\n")


def lines_of(analysis, spans):
    return [analysis.position(span.start)[0] + 1 for span in spans]


@pytest.mark.parametrize(
    ("comments", "lines"),
    [
        (RUN + "# CHECK: [[A:a]]\n# CHECK: [[A:b]]\n# CHECK: [[‸A]]\n# CHECK: [[A:c]]", [3]),
        (RUN + "# CHECK: [[A:a]]\n# CHECK: [[‸A]] [[A:b]]", [2]),
        (RUN + "# CHECK: [[A:a]]\n# CHECK: [[A:b]] [[‸A]]", [3]),
        (RUN + "# CHECK: [[#A:]]\n# CHECK: [[#A:‸A+1]]", [2]),
        (RUN + "# CHECK: [[A:a]]\n# CHECK-NOT: [[A:b]]\n# CHECK: c\n# CHECK: [[‸A]]", [2]),
        (TWO_TARGETS + "# Z: [[A:a]]\n# X: [[A:b]]\n# BOTH: [[‸A]]", [3, 4]),
        (TWO_TARGETS + "# Z: [[A:a]]\n# X: [[A:b]]\n# Z: [[‸A]]", [3]),
        (SCOPED + "# CHECK: [[A:a]]\n# CHECK-LABEL: b\n# CHECK: [[‸A]]", []),
        (SCOPED + "# CHECK: [[$A:a]]\n# CHECK-LABEL: b\n# CHECK: [[$‸A]]", [2]),
        ("# RUN: true | FileCheck %s \\\n# RUN: '-D#%x,N=1'\n# CHECK: [[#‸N]]", [2]),
        (TWO_TARGETS.replace(",X", ",‸X") + "# BOTH: a\n# X: b\n# X: c", [4]),
        (TWO_TARGETS + "# BO‸TH: a", [1, 2]),
        (RUN + "# CHECK-LABEL: name: sec‸ond.part", [9]),
    ],
)
def test_definitions(comments, lines):
    analysis, offset = at(comments)
    assert lines_of(analysis, harness_definitions(analysis, offset)) == lines


@pytest.mark.parametrize("kind", ["", "-DAG"])
def test_a_not_reads_what_the_next_match_defines(tmp_path, kind):
    checks = f"# CHECK: [[A:a]]\n# CHECK-NOT: [[‸A]]\n# CHECK{kind}: [[A:b]]!"
    analysis, offset = at(RUN + checks)
    assert lines_of(analysis, harness_definitions(analysis, offset)) == [4]
    (tmp_path / "checks").write_text(checks.replace("‸", ""))
    for output, status in ("a a b!", 0), ("a b b!", 1):
        command = [require("FileCheck-22"), tmp_path / "checks"]
        assert subprocess.run(command, input=output, text=True, capture_output=True).returncode == status


def test_references_are_those_bound_together():
    analysis, offset = at(RUN + "# CHECK: [[A:a]]\n# CHECK: [[A]]\n# CHECK: [[‸A:b]]\n# CHECK: [[A]] [[AB]]")
    found = harness_occurrences(analysis, offset)
    assert [(*lines_of(analysis, [span]), access) for span, access in found] == [(4, "write"), (5, "read")]


def renamed(comments, name):
    analysis, offset = at(comments)
    edits = rename_variable(analysis, variable_at(analysis.harness, offset), name)
    return apply_edits(analysis.text, edits).removesuffix("\n" + FUNCTIONS)


@pytest.mark.parametrize(
    "marked",
    [
        RUN + "# CHECK: [[A:a]] [[A]]\n# CHECK: [[‸¤:b]]\n# CHECK: [[¤]] A",
        RUN + "# CHECK: [[B:a]] [[B]]\n# CHECK: [[‸¤:b]]\n# CHECK: [[¤]]\n# CHECK: [[B:c]] [[B]]",
        TWO_TARGETS + "# Z: [[‸¤:a]]\n# X: [[¤:b]]\n# BOTH: [[¤]]\n# X: [[A:c]]",
        RUN + "# CHECK: [[#%x,¤:]]\n# CHECK: [[#add(‸¤,1) + ¤]]",
        "# RUN: true | FileCheck %s -D¤=1 --implicit-check-not='x[[¤]]'\n# RUN: true | FileCheck %s -D¤=2\n"
        "# CHECK: [[‸¤]]",
    ],
)
def test_rename(marked):
    assert renamed(marked.replace("¤", "A"), "B") == marked.replace("¤", "B").replace("‸", "")


@pytest.mark.parametrize(
    ("comments", "name", "reason"),
    [
        (RUN + "# CHECK: [[B:a]]\n# CHECK: [[‸A:b]]\n# CHECK: [[B]]", "B", "line 4 would read another"),
        (RUN + "# CHECK: [[‸A:a]]\n# CHECK: [[B:b]]\n# CHECK: [[A]]", "B", "line 4 would read another"),
        (SCOPED + "# CHECK: [[‸$A:a]]\n# CHECK-LABEL: b\n# CHECK: [[$A]]", "A", "line 4"),
        (RUN + "# CHECK: [[#B:]]\n# CHECK: [[‸A:b]]", "B", "in use on line 2"),
        (RUN + "# CHECK: [[‸A:b]]", "1 x", "letters"),
    ],
)
def test_rename_is_refused(comments, name, reason):
    with pytest.raises(CannotRename, match=reason):
        renamed(comments, name)
