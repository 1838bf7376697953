"""The index of names: what is named at a place, and where else. Only the lines that matter are lexed."""

from mirls_backend.source.mentions.file import IndexedFile, mention_at, mentions_of
from mirls_backend.source.mentions.function import mentions
from mirls_backend.source.mentions.ir import namesake_of
from mirls_backend.source.mentions.line import mentions_in_line
from mirls_backend.source.mentions.symbols import NUMBERED_KINDS, Access, Mention, Symbol

__all__ = [
    "NUMBERED_KINDS",
    "Access",
    "IndexedFile",
    "Mention",
    "Symbol",
    "mention_at",
    "mentions",
    "mentions_in_line",
    "mentions_of",
    "namesake_of",
]
