"""Cuts LLVM IR into its top-level entities. Like LLVM, it takes no notice of line ends."""

import re
from collections.abc import Iterator
from typing import Literal

from mirls_grammar.documents import content_start
from mirls_grammar.ir.words import NAME, STRING, WORD_START, blanked, symbol_of, without_comments
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span
from mirls_grammar.yaml import BlockScalar, read_yaml

EntityKind = Literal[
    "define", "declare", "variable", "type", "comdat", "attributes", "metadata", "named-metadata",
    "target", "source_filename", "module", "uselistorder", "summary",
]  # fmt: skip

_START = lazy_pattern(
    rf"""(?=["@%$!^dastmu])(?:{STRING} | {WORD_START} (?:
        (?P<symbol>[@%$^]{NAME}|![\w.$\\-]++) \s*+ =
        | (?P<keyword>de(?:fine|clare) | attributes(?=\s*+\#) | target(?=\s++(?:triple|datalayout)\b)
            | source_filename | module(?=\s++asm\b) | uselistorder(?:_bb)?) (?![\w.$:-])
    ))""",
    re.VERBOSE,
)
_KINDS: dict[str, EntityKind] = {
    "@": "variable", "%": "type", "$": "comdat", "!": "named-metadata", "^": "summary",
    "define": "define", "declare": "declare", "attributes": "attributes", "target": "target",
    "source_filename": "source_filename", "module": "module",
    "uselistorder": "uselistorder", "uselistorder_bb": "uselistorder",
}  # fmt: skip
_NAME_IN = {
    "function": lazy_pattern(rf'(?>(?:[^@"]++|{STRING})*)(@{NAME})'),
    "attributes": lazy_pattern(r"\s*+(#\d++)"),
}
_BRACKET = lazy_pattern(rf"[(){{}}\[\]]|{STRING}")
_BRACE = lazy_pattern(rf"[{{}}]|{STRING}|define(?<=\sdefine)\s")
_DATA_FOLLOWS = lazy_pattern(
    rf"(?:\b(?:prefix|prologue)\s*+(?:<?\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*\}}>?|%{NAME})?\s*+<?|!)\s*+\Z",
    re.DOTALL,
)
_LONGEST_DATA_TYPE = 500


class Entity(NamedTuple):
    kind: EntityKind
    """An alias or ifunc is a `variable`."""
    symbol: str
    """What it defines, as `symbol_of` spells it; empty if nothing."""
    symbol_span: Span
    span: Span
    """Up to the next entity, or for a definition up to its `}`."""
    body: Span | None = None
    """What is between a definition's braces; None if it has none."""

    @property
    def is_closed(self) -> bool:
        """A body that lacks its `}` runs up to what can only be the next entity."""
        return self.body is None or self.body.end < self.span.end

    def shifted(self, distance: int) -> "Entity":
        if not distance:
            return self
        kind, symbol, symbol_span, span, body = self
        body = body and body.shifted(distance)
        return Entity(kind, symbol, symbol_span.shifted(distance), span.shifted(distance), body)


def ir_content(text: str) -> Span:
    """Where the IR is in its YAML document. Text that is no such document is all IR."""
    start = content_start(text, 0, len(text))
    scalar = read_yaml(text)[0] if text.startswith(("|", ">"), start) else None
    return scalar.content if isinstance(scalar, BlockScalar) else Span(0, len(text))


def ir_code(text: str) -> str:
    """With spaces for the comments and for the YAML around the IR."""
    return code_within(text, ir_content(text), Span(0, len(text)))


def code_within(text: str, content: Span, part: Span) -> str:
    """That part of `ir_code(text)`. It must not start in a string or a comment."""
    start, end = (min(max(edge, part.start), part.end) for edge in content)
    return (
        blanked(text[part.start : start]) + without_comments(text[start:end]) + blanked(text[end : part.end])
    )


def entities_of(code: str) -> Iterator[Entity]:
    start = _next_start(code, 0)
    while start:
        following = _next_start(code, start.end())
        entity = _entity(code, start, following.start() if following else len(code))
        if entity.kind == "define" and (body := _body(code, entity)):
            end = body.end + code.startswith("}", body.end)
            entity = entity._replace(span=Span(start.start(), end), body=body)
            following = _next_start(code, body.end)
        yield entity
        start = following


def _next_start(code: str, position: int) -> re.Match[str] | None:
    found = _START.search(code, position)
    while found and not found.lastgroup:
        found = _START.search(code, found.end())
    return found


def _entity(code: str, start: re.Match[str], limit: int) -> Entity:
    span = Span(start.start(), start.start() + len(code[start.start() : limit].rstrip()))
    if written := start["symbol"]:
        kind = "metadata" if written[0] == "!" and written[1:].isdecimal() else _KINDS[written[0]]
        return Entity(kind, symbol_of(written), Span(*start.span("symbol")), span)
    kind = _KINDS[start["keyword"]]
    pattern = _NAME_IN.get("function" if kind in ("define", "declare") else kind)
    if name := pattern and pattern.match(code, start.end(), limit):
        return Entity(kind, symbol_of(name[1]), Span(*name.span(1)), span)
    return Entity(kind, "", Span(*start.span()), span)


def _body(code: str, function: Entity) -> Span | None:
    depth, header_start = 0, function.symbol_span.end
    for bracket in _BRACKET.finditer(code, header_start, function.span.end):
        if bracket[0] == "{" and depth == 0:
            near = max(header_start, bracket.start() - _LONGEST_DATA_TYPE)
            if not _DATA_FOLLOWS.search(code, near, bracket.start()):
                return _inside_braces(code, bracket.start())
        depth += (bracket[0] in "({[") - (bracket[0] in ")}]")
    return None


def _inside_braces(code: str, start: int) -> Span:
    # Most bodies have no braces or strings, and need no search for a choice, which is slow.
    following = code.find("define", start)
    end = code.find("}", start, len(code) if following < 0 else following)
    if end > 0 and code.find("{", start + 1, end) < 0 and code.find('"', start, end) < 0:
        return Span(start + 1, end)
    depth = 0
    for brace in _BRACE.finditer(code, start):
        if brace[0].startswith("define"):
            break
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return Span(start + 1, brace.start())
    starts = (found for found in _START.finditer(code, start) if found.lastgroup and found[0][0] != "%")
    return Span(start + 1, next((found.start() for found in starts), len(code)))
