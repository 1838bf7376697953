"""Functions of the IR whose name an intrinsic has since taken."""

import re
from collections.abc import Iterator

from mirls_backend.rewrites.migration.numbers import Move
from mirls_backend.rewrites.migration.releases import Lineage
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span


def taken_names(text: str, within: Span, names: list[str], lineage: Lineage) -> Iterator[Move]:
    """`names` only begin as an intrinsic's does. llc now holds them to that intrinsic's types."""
    for name in names:
        if not lineage.older or any(each.intrinsic(name) for each in lineage.older):
            continue
        mentions = re.compile(rf"(?<=@){re.escape(name)}(?![\w.$-])").finditer(text, *within)
        new = name.replace("llvm.", "llvm.unknown.", 1)
        if edits := tuple(TextEdit(Span(*each.span()), new) for each in mentions):
            yield Move(edits[0].span, f"`@{name}` was no intrinsic, and is now taken for one", edits, True)
