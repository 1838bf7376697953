"""Simplifies one function's document."""

from typing import NamedTuple

from mirls_backend.simplify.body import simplified_body
from mirls_backend.simplify.copier import Copier
from mirls_backend.simplify.header import simplified_header
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.stale import Lost, lost_in_function
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions import Mention


class SimplifiedFunction(NamedTuple):
    source: SourceMap
    """Of the function as it was."""
    text: str
    mentions: list[Mention]
    """Those in `source` that `text` still has."""
    lost: Lost


def simplified_function(source: SourceMap, kept: Kept) -> SimplifiedFunction:
    copier = Copier(source, kept)
    header = simplified_header(source, kept, copier)
    body = simplified_body(source, kept, copier) if source.function.blocks else ""
    text = f"---\n{header}\n" + (f"body: |\n{body}\n" if body else "") + "...\n"
    lost = lost_in_function(source, body, kept, copier.registers.printed_otherwise)
    return SimplifiedFunction(source, text, copier.copied, lost)
