"""Keeps a list of suggestions from outliving the word that it was made for.

While the user types on, an editor narrows the list that it has by fuzzy matching. `%1` would still match
`%10`, and Tab would take that before any new answer came. So each item is matched by a stem that no whole
word matches, and the list closes with the key that ends the word.
"""

import re

from mirls_backend.ide.completion.items import Item

_NUMBERED = re.compile(r"(?:%(?:(?:bb|stack|fixed-stack|const|jump-table|ir|ir-block)\.)?|@|-)?\d+")
_END = ""
_Trie = dict[str, "_Trie"]


def is_numbered(word: str) -> bool:
    """A number, or a name that is one. It is whole at every digit, though it may not be defined yet."""
    return _NUMBERED.fullmatch(word) is not None


def with_stems(items: list[Item], typed: str) -> list[Item]:
    whole: _Trie = {}
    for item in items:
        if item.is_plain and item.label.startswith(typed):
            node = whole
            for letter in item.label.lower():
                node = node.setdefault(letter, {})
            node[_END] = {}
    return [item._replace(stem=_stem(item.alias or item.label, whole, typed)) for item in items]


def _stem(label: str, whole: _Trie, typed: str) -> str:
    """The longest start of the label in which no whole word can be found by leaving letters out."""
    may_become_numbered = label.startswith(("%", "@")) and (
        is_numbered(typed + "0") or re.fullmatch(r"%[a-z-]*", typed)
    )
    reached = {id(whole): whole}
    for place, letter in enumerate(label.lower()):
        further = [node[letter] for node in reached.values() if letter in node]
        if (may_become_numbered and letter.isdecimal()) or any(_END in node for node in further):
            return label[:place]
        reached |= {id(node): node for node in further}
    return label
