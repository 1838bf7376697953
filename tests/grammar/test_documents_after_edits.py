import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirls_grammar import documents
from mirls_grammar.documents import split_documents

PARTS = st.sampled_from(
    ["---\n", "--- |\n", "...\n", "...", "name: f\n", "name: g\n", "  ir\n", "# c\n", "\n", "-", " "]
)


@settings(max_examples=1000, derandomize=True, deadline=None, database=None)
@given(st.lists(PARTS, max_size=14), st.integers(0, 14), st.integers(0, 2), st.lists(PARTS, max_size=2))
def test_knowing_the_earlier_documents_changes_nothing(parts, place, removed, typed):
    earlier = [document.text for document in split_documents("".join(parts))]
    text = "".join(parts[:place] + typed + parts[place + removed :])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(documents, "_HEAD", 6)
        assert split_documents(text, earlier) == split_documents(text)
