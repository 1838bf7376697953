import random

import pytest

from mirls_grammar.documents import split_documents
from mirls_grammar.yaml import BlockScalar, Mapping, NumberedRows, Scalar, Sequence, read_yaml


def plain(node, text):
    if isinstance(node, Mapping):
        return {key.value: plain(value, text) for key, value in node.entries}
    if isinstance(node, Sequence):
        return [plain(item, text) for item in node.items]
    if isinstance(node, BlockScalar):
        return node.content.of(text).replace("\r", "")
    return node.value if isinstance(node, Scalar) else None


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\n# nothing\n...\n", None),
        ("---\na: 1\nb: ''\nc: []\nd:\ne: x y # z\n...\n", {"a": "1", "b": "", "c": [], "d": None, "e": "x y"}),
        ("a:\n  b: 1\n  c:\n    d: -2\ne: 3", {"a": {"b": "1", "c": {"d": "-2"}}, "e": "3"}),
        ("a:\n- { b: 1, c: [  ] }\n- { b: '$x',\n    c: [ d, e ] }\nf: 1\n", {"a": [{"b": "1", "c": []}, {"b": "$x", "c": ["d", "e"]}], "f": "1"}),
        ("a:\n  - b: 1\n    c: 2\n  - b: 3\n", {"a": [{"b": "1", "c": "2"}, {"b": "3"}]}),
        ("'a': 'it''s'\n\"b\": \"\\x41\\n\"\n", {"a": "it's", "b": "A\n"}),
        ("a: one\n  two\nb: 'one\n  two'\n", {"a": "one two", "b": "one two"}),
        ("a:\tb:c#d\n", {"a": "b:c#d"}),
        ("a: { b: , c: 1,, }\n", {"a": {"b": None, "c": "1"}}),
        ("a: [\n- b ]\n", {"a": [["b"]]}),
        ("a: {\nb: 'x'\nc: 1 }\n", {"a": {"b": "x", "c": "1"}}),
        ("a:\n[ b ]\nc\nd: !tag &anchor 1\n", {"a": ["b"], "c": None, "d": "1"}),
        ("a: |\n  x\n\n   y\n# end\n\t\nb: 1\n", {"a": "  x\n\n   y\n", "b": "1"}),
        ("a: |\nb: |", {"a": "", "b": ""}),
        ("--- |\n  x\n...\n", "  x\n"),
        ("\ufeffa: é\nb: 1\n", {"a": "é", "b": "1"}),
    ],
)  # fmt: skip
def test_accepts(text, expected, line_end):
    text = text.replace("\n", line_end)
    root, problems = read_yaml(text)
    assert (plain(root, text), problems) == (expected, [])


@pytest.mark.parametrize(
    ("broken", "blamed", "kind"),
    [
        ("a: %bb.0", "%bb.0", "unquoted-value"),
        ("a:1", ":", "missing-space"),
        ("a: 'x", "'x", "syntax"),
        ("a: { b: 1", "{", "syntax"),
        ("a: { b: 1 c: 2 }", "c", "syntax"),
        ("a: [ 'b' 'c' ]", "'c'", "syntax"),
        ("a:\n  - { b: 1 },\n  - { b: 2 }", ",", "syntax"),
        ("a: 1\n b: 2", "b", "indentation"),
        ("a: 1\n\t# c", "\t", "tab"),
        ('a: "\\q"', "\\q", "syntax"),
        ("a\n  c: 1\n  d: 2", "a", "syntax"),
        ("a b\n  c: 1\n  d: 2", "a b", "syntax"),
        ("a: |\n  x\n# c\n  y", "# c", "comment-in-block"),
        ("a: |\n    x\n  y\n    z", "y", "indentation"),
        ("a: |\n  x\n\ty", "\t", "tab"),
        ("a: |\n    \n  x", "    ", "trailing-spaces"),
        ("a: |\n  x\n%0 = y", "%0 = y", "ignored-text"),
        ("# \f", "\f", "control-character"),
    ],
)
def test_a_broken_line_costs_only_itself(broken, blamed, kind):
    text = f"first: 1\n{broken}\nlast: '2'\n"
    root, problems = read_yaml(text)
    assert [(problem.span.of(text), problem.kind) for problem in problems] == [(blamed, kind)]
    assert (root.get("first").value, root.get("last").value) == ("1", "2")


def test_text_after_a_stray_line_is_kept():
    text = "body: |\n  x\n# c\n  y\n"
    body = read_yaml(text)[0].get("body")
    assert (body.content.of(text), body.indent) == ("  x\n# c\n  y\n", 2)
    assert [line.of(text) for line in body.stray_lines] == ["# c"]


@pytest.mark.parametrize("text", ["a: |\n  x\n...", "a: 1\n...", "a:\n...", "--- |\n  x\n..."])
def test_the_end_marker_needs_a_line_break(text):
    assert [problem.kind for problem in read_yaml(text)[1]] == ["no-final-newline"]


def test_values_are_located_inside_their_quotes():
    text = "a: { b: '$r2d' }\n"
    value = read_yaml(text)[0].get("a").get("b")
    assert (value.span.of(text), value.value_span.of(text)) == ("'$r2d'", "$r2d")


@pytest.mark.parametrize("opening", ["[", "{ a: ", "- ", "[ - "])
def test_deep_nesting_is_refused(opening):
    assert [problem.kind for problem in read_yaml("a: " + opening * 5000)[1]] == ["limit"]


def test_any_text_gives_spans_inside_it():
    pieces = [*" \n\n\t\r#,:-{}[]'\"%!&?|\\\f", "a", "a: ", "- ", "  ", "\n---\n", "\n...\n", "|\n  "]
    generator = random.Random(0)
    for _ in range(5000):
        for document in split_documents("".join(generator.choices(pieces, k=12))):
            root, problems = read_yaml(document.text)
            spans = [problem.span for problem in problems] + ([root.span] if root else [])
            assert all(0 <= start <= end <= len(document.text) for start, end in spans), document.text


def test_numbered_rows_read_like_any_list():
    rows = "a:\n  - { id: 0, b: c }\n  - { id: 10, b: '$d', e: [  ] }\n"
    quick, general = (read_yaml(rows + rest)[0].get("a") for rest in ("f: 1\n", "# c\nf: 1\n"))
    assert (type(quick), type(general)) == (NumberedRows, Sequence)
    assert plain(quick, rows) == plain(general, rows)
    assert [node.span for node in (quick, *quick.items)] == [node.span for node in (general, *general.items)]
