"""Puts a failed parse into words."""

from mirls_grammar.body.scanner import UNKNOWN
from mirls_grammar.body.token import Token
from mirls_grammar.body.tree import span_of
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, SyntaxProblem

_HASH_NUMBER = lazy_pattern(r"#[-+]?\d|# +-?\d\w* *(?:,|$)")
_UNCLOSED = {
    '"': "this string has no closing quote",
    "`": "this IR constant has no closing backquote",
    "<mcsymbol": "this symbol has no closing `>`",
    "/*": "this comment has no closing `*/`",
    "%bb.": "expected a block number after `%bb.`",
}

# The first entry whose tokens are all acceptable names the lot.
_GROUPS = (
    ({"frame-setup", "VIRTUAL"}, "an instruction"),
    ({"frame-setup"}, "an opcode"),
    ({"BLOCK", "INTEGER"}, "an operand"),
    ({"PHYSICAL", "VIRTUAL"}, "a register"),
    ({"landing-pad"}, "a block attribute, such as `align 16` or `landing-pad`"),
    ({"<", "tied-def"}, "a type, such as `s32`, `p0` or `<4 x s32>`, or `tied-def`"),
    ({"<", "SCALAR_TYPE"}, "a type, such as `s32`, `p0` or `<4 x s32>`"),
    ({"WORD", "SCALAR_TYPE"}, "a name"),
    ({"SCALAR_TYPE"}, "an element type, such as `s32` or `p0`"),
    ({"load", "volatile"}, "`load` or `store`"),
    ({"unknown-size"}, "the size of the access, such as `(s32)`"),
    ({"unknown-address"}, "what is accessed, such as `%ir.p` or `%stack.0`"),
    ({"basealign"}, "`align`, `basealign`, `addrspace` or metadata"),
    ({")", ","}, "`,` or `)`"),
    ({"="}, "`=`"),
    ({",", "$END"}, "`,` or the end of the line"),
    ({"FLOAT"}, "a floating-point number, such as `1.0`"),
    ({"INTEGER"}, "an integer"),
)

_TOKEN_NAMES = {
    "$END": "the end of the line",
    "BLOCK": "a block, such as `%bb.1`",
    ":": "`:`",
    ",": "`,`",
    "EXTERNAL": "a symbol, such as `&memcpy`",
    "GLOBAL": "a global, such as `@g`",
    "HEX": "a hexadecimal number",
    "IR_BLOCK": "an IR block, such as `%ir-block.entry`",
    "(": "`(`",
    "MC_SYMBOL": "a symbol, such as `<mcsymbol .L0>`",
    "METADATA_ID": "metadata, such as `!0`",
    ">": "`>`",
    "PHYSICAL": "a physical register",
    ")": "`)`",
    "STRING": "a quoted string",
    "WORD": "a name",
    "x": "`x`",
}

_OPERAND_STARTS = {
    "VIRTUAL",
    "PHYSICAL",
    "INTEGER",
    "BLOCK",
    "STACK_SLOT",
    "FIXED_SLOT",
    "GLOBAL",
    "EXTERNAL",
}
_REGISTER_FLAGS = {"implicit", "implicit-def", "def", "dead", "killed", "undef", "renamable"}


def describe_failure(
    text: str, tokens: list[Token], position: int, accepted: frozenset[str]
) -> SyntaxProblem:
    """`position` is that of the first token that does not fit."""
    if position == len(tokens):
        return SyntaxProblem(span_of(tokens[-1]), f"expected {_expectation(accepted)} after `{tokens[-1]}`")
    if tokens[position].type == UNKNOWN:
        return _unexpected_character(text, tokens[position].start_pos)
    return _unexpected_token(text, tokens[position], accepted, tokens[position - 1] if position else None)


def _unexpected_character(text: str, start: int) -> SyntaxProblem:
    rest = Span(start, len(text.rstrip()))
    if text[:start].strip() and _HASH_NUMBER.match(text, start):
        return SyntaxProblem(Span(start, start + 1), "an immediate is written without `#`", "hash-number")
    if text[start] == "#":
        return SyntaxProblem(rest, "comments in a body start with `;`, not `#`", "hash-comment")
    for opener, message in _UNCLOSED.items():
        if text.startswith(opener, start) or (text[start] in "@&" and text.startswith(opener, start + 1)):
            return SyntaxProblem(rest, message)
    character = text[start]
    shown = f"`{character}`" if character.isascii() and character.isprintable() else f"U+{ord(character):04X}"
    return SyntaxProblem(Span(start, start + 1), f"unexpected character {shown}")


def _unexpected_token(
    text: str, found: Token, accepted: frozenset[str], previous: Token | None
) -> SyntaxProblem:
    span = span_of(found)
    if text.startswith("...", span.start - 1) or text.startswith("...", span.start):
        start = text.index("...", max(span.start - 1, 0))
        return SyntaxProblem(Span(start, start + 3), "`...` stands for something left out; write it in full")
    if found.type == "METADATA_WORD":
        return SyntaxProblem(span, f"`{found}` is not a kind of metadata that MIR can spell")
    if found.type == "LABEL":
        return SyntaxProblem(span, f"a block's label must start its line; to refer to it, write `%{found}`")
    if found.type == "HEX" and "INTEGER" in accepted:
        return SyntaxProblem(
            span, f"this number must be decimal: `{found}` is {int(found, 16)}", "hexadecimal"
        )
    if text.startswith("<mcsymbol", span.start):
        return _unexpected_character(text, span.start)
    if previous is not None and "=" in accepted and found.type not in _OPERAND_STARTS:
        kind = "missing-equals" if found.type == "WORD" and "=" not in text else "syntax"
        return SyntaxProblem(span, f"expected `=` between the result and `{found}`", kind)
    if (
        previous is not None
        and "," in accepted
        and (found.type in _OPERAND_STARTS or found in _REGISTER_FLAGS)
    ):
        if previous.type == "WORD" and "." not in accepted and "(" not in accepted:
            return SyntaxProblem(span_of(previous), f"`{previous}` is not a register flag or a type")
        return SyntaxProblem(span, f"expected `,` before `{found}`", "missing-comma")
    return SyntaxProblem(span, f"expected {_expectation(accepted)}, found `{found}`")


def _expectation(accepted: frozenset[str]) -> str:
    for tokens, name in _GROUPS:
        if tokens <= accepted:
            return name
    names = [name for token, name in _TOKEN_NAMES.items() if token in accepted]
    return " or ".join(names) or "something else"
