"""The commands behind Show output, and what is kept of their output."""

import pytest

from mirls_backend.engine import Engine
from mirls_backend.ide.pass_output import function_in, llc_calls, side_by_side, without_passes


@pytest.mark.parametrize(
    "lines",
    [
        "RUN: llc -run-pass=a -O0 -run-pass b %s",
        "RUN: llc -passes='a,print<b>' -O0 \"-start-after=c\" -filetype=obj %s | FileCheck %s",
        "RUN: 'llc' -O0 -run-pass=a,\\\n# RUN:b -stop-after \\\n# RUN: c %s",
        "DEFINE: %{pass} = a\n# DEFINE: %{llc} = llc -O0 -run-pass=%{pass}\n# RUN: %{llc} %s",
    ],
)
def test_the_input_is_printed_by_the_same_call_without_its_passes(lines):
    analysis = Engine().analyze(f"# {lines}\n")
    text, offset = without_passes(analysis, *llc_calls(analysis))
    [call] = llc_calls(Engine().analyze(text))
    assert [word.text for word in call.arguments] == ["-run-pass=none", "-O0", "%s"]
    assert call.script.span.start == offset and text.count("\n") == analysis.text.count("\n")


def test_a_function_is_found_by_its_whole_name():
    output = "--- |\n  define\n...\n---\nname:  ab\nbody: 1\n...\n---\nname:  'a b'\nbody: 2\n...\n"
    assert [function_in(output, name).count("body: 2") for name in ("ab", "a b")] == [0, 1]
    assert function_in(output, "a") == ""
    assembly = "\t.text\nab:\n\tnop\n.Lfunc_end0:\n_a:\n\tret\n\t; -- End function\n_b:\n"
    assert function_in(assembly, "a") == "_a:\n\tret\n\t; -- End function\n"


def test_only_the_keys_that_differ_are_shown():
    def printed(size, body):
        return f"---\nname: f\nalignment: 2\nregisters:\n  - {body}\nframeInfo:\n  size: {size}\nbody: {body}\n...\n"

    assert side_by_side(printed(0, "a"), printed(8, "b")) == (
        "name: f\nframeInfo:\n  size: 0\nbody: a\n",
        "name: f\nframeInfo:\n  size: 8\nbody: b\n",
    )
