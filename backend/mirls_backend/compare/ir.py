"""The rows of a file's IR. Only the numbers of metadata and of attribute groups are names there."""

from collections.abc import Iterator

from mirls_backend.compare.rows import Listing, Meaning, Page, Row
from mirls_backend.compare.tokens import plain_number
from mirls_grammar.documents import content_start
from mirls_grammar.ir.words import NAME, STRING, symbol_of, without_comments
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_TOKEN = lazy_pattern(rf"[@%]{NAME}|[!#]\d++|c?{STRING}|[\w.$+-]++|\S")
_LINE = lazy_pattern(rf'(?=\S)(?:[^"\n]++|{STRING}|")++')
_ONE_LINE_BODY = lazy_pattern(r"(define\b[^@]*+@[^{]*+\{)(.*)(\}\s*)")
_DEFINED = lazy_pattern(rf"define\b[^@]*+@({NAME})")
_OUTSIDE = lazy_pattern(r"\n(?:#.*|\.\.\.\s.*)")
"""YAML's own lines, after the IR."""


def ir_listing(page: Page) -> Listing:
    ordered: list[Row] = []
    unordered: list[Row] = []
    place = ""
    for span, line in _lines(page.text):
        if defined := _DEFINED.match(line):
            place = f"IR of @{defined[1]}"
        meaning = _meaning(line)
        is_declaration = meaning.defined or line.startswith(("declare ", "target ", "source_filename"))
        (unordered if is_declaration else ordered).append(Row(meaning, span, "ir", place))
        if line.startswith("}"):
            place = ""
    return Listing(page, ordered, unordered)


def _lines(text: str) -> Iterator[tuple[Span, str]]:
    start = text.find("\n", content_start(text, 0, len(text))) % (len(text) + 1)
    code = without_comments(_OUTSIDE.sub(lambda own: "\n".ljust(len(own[0])), text[start:] + "\n"))
    for line in _LINE.finditer(code):
        span = Span(*line.span()).shifted(start)
        pieces = _ONE_LINE_BODY.fullmatch(line[0])
        yield from ((span, piece) for piece in (pieces.groups() if pieces else [line[0]]) if piece.strip())


def _meaning(line: str) -> Meaning:
    words: list[str] = _TOKEN.findall(line)
    names = []
    for index, word in enumerate(words):
        if word[0] in "!#" and len(word) > 1:
            names.append(word[0] + plain_number(word[1:]))
            words[index] = f"{word[0]}#"
        elif word[0] in "@%" and word[-1] == '"':
            words[index] = symbol_of(word)
    defines = words[:2] in (["!#", "="], ["attributes", "##"])
    return Meaning(" ".join(words), tuple(names), int(defines))
