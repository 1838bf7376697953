import pytest

from mirls_grammar.documents import split_documents

IR = "--- |\n  declare void @f()\n"


@pytest.mark.parametrize(
    "parts",
    [
        [],
        [("empty", "# only a comment\n")],
        [("function", "# RUN: llc\nname: f\n")],
        [("empty", "# c\n"), ("ir", IR + "...\n"), ("function", "---\nname: f\n...\n"), ("empty", "# c\n")],
        [("empty", "...\n"), ("function", "---\nname: f\n"), ("function", "---\nname: g\n")],
        [("function", "name: f\n...\n"), ("function", "name: g\n")],
        [("empty", "---\n# nothing\n"), ("ir", IR)],
        [("function", "---\nname: f\n"), ("function", IR)],
        [("ir", IR + "# c\n"), ("function", "name: f\n")],
        [("ir", "\ufeff--- |\r\n  declare void @f()\r\n...\r\n"), ("function", "---\r\nname: f\r\n")],
        [("ir", "---\n|\n  declare void @f()\n")],
        [("function", "---\nname: f\nbody: |\n  ---\n  ...\n")],
        [("function", "---\nname: f\n...")],
    ],
)
def test_slices_and_kinds(parts):
    text = "".join(part for _, part in parts)
    documents = split_documents(text)
    assert [(document.kind, document.text) for document in documents] == parts
    assert all(text.startswith(document.text, document.offset) for document in documents)
