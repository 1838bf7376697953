from mirls_backend.ide.proposal import in_few_edits
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.text import Span


def test_thousands_of_edits_are_joined_and_a_few_are_not():
    text = "ab\r\n" * 5000
    edits = [TextEdit(Span(at, at + at % 3 // 2), str(at)) for at in range(0, len(text), 4)]
    joined = in_few_edits(text, reversed(edits))
    assert len(joined) <= 1000 and apply_edits(text, joined) == apply_edits(text, edits)
    assert in_few_edits(text, edits[:900]) == tuple(edits[:900])
