import pytest

from mirls_backend.ide.harness.completion import harness_completions
from mirls_backend.ide.harness.hover import harness_hover
from mirls_backend.ide.harness.navigation import harness_definitions, harness_occurrences
from tests.backend.ide.harness.support import LLC, RUN, TWO_TARGETS, at


def labels(comments, line_end="\n"):
    found = harness_completions(*at(comments, line_end))
    return [item.label for item in found.items] if found else []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("comments", "first"),
    [
        (RUN + "# CH‸", "CHECK:"),
        (TWO_TARGETS + "# BOTH-N‸", "BOTH-NEXT:"),
        (RUN + "# CHECK-D‸: a", "CHECK-DAG"),
        ("# REQ‸", "REQUIRES:"),
        ("# REQUIRES: asserts, amd‸", "amdgpu-registered-target"),
        (RUN + "# CHECK: [[A:%[0-9]+]]:gr64bit = nsw lghi‸", "LGHI"),
        (RUN + "# CHECK-NEXT: {{^}}LLIH‸", "LLIHF"),
        (TWO_TARGETS + "# X: COPY $ra‸", "$rax"),
        (RUN + "# CHECK: [[A:%[0-9]+]]:addr6‸", "addr64bit"),
        (RUN + "# CHECK: COPY [[A]].subreg_l3‸", "subreg_l32"),
        (RUN + "# CHECK: COPY kil‸", "killed"),
        (RUN + "# CHECK-LABEL: name: first\n# CHECK-LABEL: name: ‸", "second.part"),
        (RUN + "# CHECK-LABEL: ‸", "name: first"),
        (RUN + "# CHECK: [[A:a]] [[B:b]]\n# CHECK: [[‸\n# CHECK: [[C:c]]", "B"),
        (RUN + "# CHECK: [[#N:]] [[S:s]]\n# CHECK: [[#1+‸]]", "N"),
        (f"# RUN: {LLC} | FileCheck %s -DGIVEN=1\n# CHECK: [[G‸", "GIVEN"),
        ("# RUN: ‸", "llc"),
        ("# RUN: not ll‸", "llc"),
        ("# RUN: llc %s | File‸", "FileCheck"),
        ("# RUN: llc -verify-m‸", "-verify-machineinstrs"),
        ("# RUN: llc --mtr‸", "--mtriple="),
        ("# RUN: llc -mc‸=z13", "-mcpu"),
        ("# RUN: llc -enable-post-mis‸", "-enable-post-misched"),
        ("# RUN: llc -filetype=o‸", "obj"),
        ("# RUN: llc -mtriple=s39‸", "s390x"),
        ("# RUN: llc -mtriple=amdgcn-amd-amdh‸", "amdhsa"),
        ("# RUN: llc -mcpu=gfx90‸ -mtriple=amdgcn", "gfx900"),
        ("# RUN: llc -mtriple=s390x \\\n# RUN:   -mcpu ‸", "arch10"),
        ("# RUN: llc -mtriple=x86_64 -mattr=+cmov,-avx512v‸", "avx512vbmi"),
        ("# RUN: llc -mtriple=x86_64 -mattr=bmi‸", "bmi"),
        ("# RUN: llc -run-pass=‸", "none"),
        ("# RUN: llc -mtriple=s390x -run-pass machine-cp,systemz-el‸", "systemz-elim-compare"),
        ("# RUN: llc -stop-after=two‸", "twoaddressinstruction"),
        ("# RUN: llc -enable-new-pm -stop-after=two‸", "two-address-instruction"),
        ("# RUN: llc -passes='require<live-v‸", "require<live-vars>"),
        ("# RUN: llc -passes='function(machine-function(dead‸))'", "dead-mi-elimination"),
        ("# RUN: llc -passes='function(simplifycfg<no-keep‸>)'", "no-keep-loops"),
        ("# DEFINE: %{go} = llc -run-pass=machine-si‸\n# RUN: %{go} %s", "machine-sink"),
        ("# DEFINE: %{go} = llc\n# RUN: %{‸", "%{go}"),
        ("# RUN: llc %s | FileCheck --impl‸", "--implicit-check-not="),
        (RUN + "# RUN: llc %s | FileCheck --check-prefixes=A,‸\n# CHECK: a\n# A: a\n# NEW-NEXT: b", "NEW"),
    ],
)
def test_the_first_item(comments, first, line_end):
    assert labels(comments, line_end)[0] == first


@pytest.mark.parametrize(
    ("comments", "absent"),
    [
        (TWO_TARGETS + "# Z: $r‸", "$rax"),
        (TWO_TARGETS + "# X: [[A:a]]\n# Z: [[‸", "A"),
        (RUN + "# CHECK: [[‸\n# CHECK: [[LATER:a]]", "LATER"),
        (
            RUN.replace("\n", " --enable-var-scope\n") + "# CHECK: [[A:a]]\n# CHECK-LABEL: b\n# CHECK: [[‸",
            "A",
        ),
        ("# RUN: llc -mtriple=s390x -run-pass=s‸", "si-fold-operands"),
        ("# RUN: llc -passes=machine-cp,d‸", "dce"),
    ],
)
def test_what_does_not_fit(comments, absent):
    assert labels(comments) and absent not in labels(comments)


@pytest.mark.parametrize(
    "comments",
    [
        RUN + "# This‸",
        RUN + "# see CH‸",
        RUN + "# CHECK:‸",
        RUN + "# CHECK: {{LG‸",
        RUN + "# CHECK: [[A:LG‸",
        RUN + "# CHECK: Return‸",
        "# RUN: llc -mtriple=s390x -o - %s | FileCheck %s\n# CHECK: lg‸",
        "# RUN:‸",
        "# RUN: llc -o ‸",
        "# RUN: llc -o -‸",
    ],
)
def test_nothing_is_offered(comments):
    assert labels(comments) == []


@pytest.mark.parametrize(("line", "inserted"), [("[[‸", ("A]]",)), ("[[‸]]", ())])
def test_a_variable_is_closed_once(line, inserted):
    assert harness_completions(*at(f"{RUN}# CHECK: [[A:a]]\n# CHECK: {line}")).items[0].pieces == inserted


@pytest.mark.parametrize(
    "line",
    [
        "# RUN: %if a %{ not llc -p 'function(print<a>,b)' -mattr=\"+a\" %} <%s 2>&1 | FileCheck -D#N=1 \\",
        "# CHECK-COUNT-2{LITERAL}: [[A",
        '# CHECK-NOT: [[A:%[0-9]+]].a:b(s1) = LG {{a|b}}, $cc [[#%x,N:add(N,1)]] [[@LINE]] "',
    ],
)
def test_half_typed_lines(line):
    for end in range(len(line) + 1):
        analysis, offset = at(f"{RUN}{line[:end]}‸")
        found = harness_completions(analysis, offset)
        assert not (found and found.items) or found.spot.span.of(analysis.text) == found.spot.typed
        for place in offset - 1, offset:
            said = harness_hover(analysis, place)
            assert said is None or said.span.touches(place)
            spans = harness_definitions(analysis, place) + [
                s for s, _ in harness_occurrences(analysis, place)
            ]
            assert all(span.of(analysis.text) for span in spans)
