"""Puts a failed parse into words."""

from lark import Token, UnexpectedInput, UnexpectedToken

from mirls_grammar.body.tree import span_of
from mirls_grammar.text import Span, SyntaxProblem

_UNCLOSED = {
    '"': "this string has no closing quote",
    "`": "this IR constant has no closing backquote",
    "<mcsymbol": "this symbol has no closing `>`",
    "/*": "this comment has no closing `*/` on its line",
    "%bb.": "expected a block number after `%bb.`",
}

# The first entry whose tokens are all acceptable names the lot.
_GROUPS = (
    ({"FRAME_SETUP", "VIRTUAL"}, "an instruction"),
    ({"FRAME_SETUP"}, "an opcode"),
    ({"BLOCK", "INTEGER"}, "an operand"),
    ({"PHYSICAL", "VIRTUAL"}, "a register"),
    ({"LANDING_PAD"}, "a block attribute, such as `align 16` or `landing-pad`"),
    ({"LESSTHAN", "TIED_DEF"}, "a type, such as `s32`, `p0` or `<4 x s32>`, or `tied-def`"),
    ({"LESSTHAN", "SCALAR_TYPE"}, "a type, such as `s32`, `p0` or `<4 x s32>`"),
    ({"WORD", "SCALAR_TYPE"}, "a name"),
    ({"SCALAR_TYPE"}, "an element type, such as `s32` or `p0`"),
    ({"LOAD", "VOLATILE"}, "`load` or `store`"),
    ({"UNKNOWN_SIZE"}, "the size of the access, such as `(s32)`"),
    ({"UNKNOWN_ADDRESS"}, "what is accessed, such as `%ir.p` or `%stack.0`"),
    ({"BASEALIGN"}, "`align`, `basealign`, `addrspace` or metadata"),
    ({"RPAR", "COMMA"}, "`,` or `)`"),
    ({"EQUAL"}, "`=`"),
    ({"COMMA", "$END"}, "`,` or the end of the line"),
    ({"FLOAT"}, "a floating-point number, such as `1.0`"),
    ({"INTEGER"}, "an integer"),
)

_TOKEN_NAMES = {
    "$END": "the end of the line",
    "BLOCK": "a block, such as `%bb.1`",
    "COLON": "`:`",
    "COMMA": "`,`",
    "EXTERNAL": "a symbol, such as `&memcpy`",
    "GLOBAL": "a global, such as `@g`",
    "HEX": "a hexadecimal number",
    "IR_BLOCK": "an IR block, such as `%ir-block.entry`",
    "LPAR": "`(`",
    "MC_SYMBOL": "a symbol, such as `<mcsymbol .L0>`",
    "METADATA_ID": "metadata, such as `!0`",
    "MORETHAN": "`>`",
    "PHYSICAL": "a physical register",
    "RPAR": "`)`",
    "STRING": "a quoted string",
    "WORD": "a name",
    "X": "`x`",
}

_OPERAND_STARTS = {"VIRTUAL", "PHYSICAL", "INTEGER", "BLOCK", "STACK_SLOT", "FIXED_SLOT", "GLOBAL", "EXTERNAL"}
_REGISTER_FLAGS = {"IMPLICIT", "IMPLICIT_DEF", "DEF", "DEAD", "KILLED", "UNDEF", "RENAMABLE"}


def describe_failure(text: str, failure: UnexpectedInput, tokens: list[Token]) -> SyntaxProblem:
    if isinstance(failure, UnexpectedToken):
        return _unexpected_token(text, failure, tokens)
    return _unexpected_character(text, failure.pos_in_stream or 0)


def _unexpected_character(text: str, start: int) -> SyntaxProblem:
    rest = Span(start, len(text.rstrip()))
    if text[start] == "#":
        return SyntaxProblem(rest, "comments in a body start with `;`, not `#`", "hash-comment")
    for opener, message in _UNCLOSED.items():
        if text.startswith(opener, start) or (text[start] in "@&" and text.startswith(opener, start + 1)):
            return SyntaxProblem(rest, message)
    character = text[start]
    shown = f"`{character}`" if character.isascii() and character.isprintable() else f"U+{ord(character):04X}"
    return SyntaxProblem(Span(start, start + 1), f"unexpected character {shown}")


def _unexpected_token(text: str, failure: UnexpectedToken, tokens: list[Token]) -> SyntaxProblem:
    found, accepted = failure.token, set(failure.accepts or failure.expected)
    if found.type == "$END":
        return SyntaxProblem(span_of(tokens[-1]), f"expected {_expectation(accepted)} after `{tokens[-1]}`")
    span = span_of(found)
    previous = next((token for token in reversed(tokens) if span_of(token).end <= span.start), None)
    if found.type == "METADATA_WORD":
        return SyntaxProblem(span, f"`{found}` is not a kind of metadata that MIR can spell")
    if found.type == "LABEL":
        return SyntaxProblem(span, f"a block's label must start its line; to refer to it, write `%{found}`")
    if found.type == "HEX" and "INTEGER" in accepted:
        return SyntaxProblem(span, f"this number must be decimal: `{found}` is {int(found, 16)}", "hexadecimal")
    if text.startswith("<mcsymbol", span.start):
        return _unexpected_character(text, span.start)
    if previous is not None and "EQUAL" in accepted and found.type not in _OPERAND_STARTS:
        kind = "missing-equals" if found.type == "WORD" and "=" not in text else "syntax"
        return SyntaxProblem(span, f"expected `=` between the result and `{found}`", kind)
    if previous is not None and "COMMA" in accepted and found.type in _OPERAND_STARTS | _REGISTER_FLAGS:
        if previous.type == "WORD" and "DOT" not in accepted and "LPAR" not in accepted:
            return SyntaxProblem(span_of(previous), f"`{previous}` is not a register flag or a type")
        return SyntaxProblem(span, f"expected `,` before `{found}`", "missing-comma")
    return SyntaxProblem(span, f"expected {_expectation(accepted)}, found `{found}`")


def _expectation(accepted: set[str]) -> str:
    for tokens, name in _GROUPS:
        if tokens <= accepted:
            return name
    names = [name for token, name in _TOKEN_NAMES.items() if token in accepted]
    return " or ".join(names) or "something else"
