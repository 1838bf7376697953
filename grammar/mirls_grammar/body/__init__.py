"""The syntax of a function's `body:`, a line at a time."""

from mirls_grammar.body.loading import Piece
from mirls_grammar.body.parser import ParsedLine, parse_line, parse_piece
from mirls_grammar.body.pieces import (
    InstructionPieces,
    cut_instruction,
    cut_label,
    cut_list,
    split_at_numbers,
)
from mirls_grammar.body.scanner import tokens_of
from mirls_grammar.body.token import Token
from mirls_grammar.body.tree import Node, span_of

__all__ = [
    "InstructionPieces",
    "Node",
    "ParsedLine",
    "Piece",
    "Token",
    "cut_instruction",
    "cut_label",
    "cut_list",
    "parse_line",
    "parse_piece",
    "span_of",
    "split_at_numbers",
    "tokens_of",
]
