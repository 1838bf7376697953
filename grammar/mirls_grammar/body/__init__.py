"""The syntax of a function's `body:`, a line at a time."""

from lark import Token

from mirls_grammar.body.parser import ParsedLine, Piece, parse_line, parse_piece, tokens_of
from mirls_grammar.body.pieces import InstructionPieces, cut_instruction, cut_list
from mirls_grammar.body.tree import Node, span_of

__all__ = [
    "InstructionPieces",
    "Node",
    "ParsedLine",
    "Piece",
    "Token",
    "cut_instruction",
    "cut_list",
    "parse_line",
    "parse_piece",
    "span_of",
    "tokens_of",
]
