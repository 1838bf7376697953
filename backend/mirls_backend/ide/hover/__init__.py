"""What to say about the thing under the cursor, in Markdown."""

from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.assembly import assembly_at
from mirls_backend.ide.cursor import Cursor, cursor_at
from mirls_backend.ide.glossary.keys import key_meaning
from mirls_backend.ide.glossary.keywords import KEYWORDS
from mirls_backend.ide.header_keys import key_at
from mirls_backend.ide.hover.directives import describe_directive
from mirls_backend.ide.hover.names import describe_symbol
from mirls_backend.ide.hover.numbers import describe_asm_flag, describe_mnemonic, describe_number
from mirls_backend.ide.hover.opcodes import describe_opcode
from mirls_backend.ide.hover.operands import operand_place
from mirls_backend.ide.hover.registers import describe_physical, describe_register_word
from mirls_backend.ide.hover.values import describe_float, describe_type
from mirls_backend.ide.markdown import code, facts, paragraphs
from mirls_backend.ide.statement import opcode_word
from mirls_backend.source.mentions import mention_at
from mirls_backend.source.words import Word
from mirls_grammar.text import Span

__all__ = ["Hover", "hover", "hover_at"]


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(analysis: CheckedFile, offset: int) -> Hover | None:
    cursor = cursor_at(analysis, offset)
    return hover_at(cursor) if cursor else None


def hover_at(cursor: Cursor) -> Hover | None:
    word = cursor.word
    if word and (markdown := _describe_word(cursor, word)):
        return Hover(cursor.placed(word.span), markdown)
    if not cursor.is_in_body and (found := key_at(cursor)):
        path, key, span = found
        rows = [("Value", key.kind.noun), ("Required", "yes" if key.required and not key.unless else "")]
        return Hover(
            cursor.placed(span), paragraphs(code(key.name), key_meaning(cursor.target, path), facts(rows))
        )
    mention = mention_at(cursor.analysis, cursor.base + cursor.offset)
    if mention and (markdown := describe_symbol(cursor, mention.symbol)):
        return Hover(mention.span, _with_place(cursor, markdown))
    if word and (markdown := _with_place(cursor, "")):
        return Hover(cursor.placed(word.span), markdown)
    return None


def _describe_word(cursor: Cursor, word: Word) -> str:
    directive = describe_directive(cursor)
    if word == opcode_word(cursor.words):
        opcode = cursor.tables.opcode(word.text)
        return directive or (describe_opcode(cursor.target, opcode, assembly_at(cursor)) if opcode else "")
    if directive and cursor.operand_index == 0:
        return paragraphs(directive, describe_physical(cursor, word) if word.kind == "PHYSICAL" else "")
    described = describe_float(cursor) or describe_type(cursor.target, cursor.source.text, cursor.line, word)
    if described := described or describe_asm_flag(cursor) or describe_mnemonic(cursor):
        return described
    if word.kind == "PHYSICAL":
        return _with_place(cursor, describe_physical(cursor, word))
    if word.kind in ("INTEGER", "HEX"):
        return describe_number(cursor, word)
    if word.kind == "keyword" and word.text in KEYWORDS:
        return paragraphs(code(word.text), KEYWORDS[word.text])
    place = cursor.words.index(word)
    return describe_register_word(cursor.target, word, cursor.words[place - 1].text if place else "")


def _with_place(cursor: Cursor, markdown: str) -> str:
    """The operand's part in its instruction follows the first line."""
    place = operand_place(cursor) if cursor.is_in_body else ""
    title, _, rest = markdown.partition("\n\n")
    return paragraphs(title, f"This is {place}." if place else "", rest)
