import re

import pytest

from mirls_grammar.lazy_pattern import lazy_pattern


def test_it_matches_with_its_flags():
    pattern = lazy_pattern("a+", re.IGNORECASE)
    assert (pattern.findall("aA b"), pattern.findall("A"), pattern.sub("", "bab")) == (["aA"], ["A"], "bb")


def test_it_is_compiled_only_when_used():
    pattern = lazy_pattern("(")
    assert pattern.pattern == "("
    with pytest.raises(re.error):
        pattern.match("")
