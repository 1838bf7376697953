"""The names, strings, comments and brackets of LLVM IR."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

NAME = r'(?:[\w.$-]++|"[^"\n]*+")'
STRING = r'"[^"]*+"'
WORD_START = r"(?<![\w.$%@!#^-])"
BLOCK_ADDRESS = lazy_pattern(rf"blockaddress\s*+\(\s*+@({NAME})\s*+,\s*+%(?:ir-block\.)?({NAME})")

_BRACKET = lazy_pattern(rf"[(){{}}\[\],]|{STRING}")
_COMMENT = lazy_pattern(r";[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)")
_LINE_COMMENT = lazy_pattern(r"(;[^\r\n]*+)")
_SYMBOL = lazy_pattern(rf"[@%]{NAME}|\${NAME}(?!:)|[!#]\d++|{STRING}")


def symbol_of(written: str) -> str:
    """One spelling for `@"f"` and `@f`, and for `%07` and `%7`. `%"7"` is another name than `%7`."""
    sigil, name = written[0], written[1:]
    if not name.startswith('"'):
        return sigil + (name.lstrip("0") or "0") if name.isdecimal() else written
    name = unquote(name)
    return f'{sigil}"{name}"' if name.isdecimal() else sigil + name


def symbols_in(code: str) -> list[str]:
    """The globals, values, types, comdats, metadata nodes and attribute groups that it names."""
    return [symbol_of(written) for written in _SYMBOL.findall(code) if written[0] != '"']


def has_block_comment_opener(text: str) -> bool:
    # One character is found many times as quickly as two, and most IR lacks one of these.
    return "*" in text and "/" in text and "/*" in text


def comments_in(text: str) -> Iterator[Span]:
    # Searching for one character is many times as quick as searching for a choice.
    pattern = re.compile(r";|/\*" if has_block_comment_opener(text) else ";")
    position = 0
    while comment := pattern.search(text, position):
        if text.count('"', position, comment.start()) % 2:
            position = text.find('"', comment.start()) + 1 or len(text)
        else:
            whole = _COMMENT.match(text, comment.start()) or comment
            position = whole.end()
            yield Span(*whole.span())


def without_comments(text: str) -> str:
    """With spaces in their place, so that offsets and lines stay."""
    parts = _LINE_COMMENT.split(text)
    has_semicolon_in_string = any(part.count('"') % 2 for part in parts[::2] if '"' in part)
    if not (has_semicolon_in_string or has_block_comment_opener(text)):
        parts[1::2] = [" " * len(comment) for comment in parts[1::2]]
        return "".join(parts)
    parts = []
    done = 0
    for start, end in comments_in(text):
        parts += text[done:start], blanked(text[start:end])
        done = end
    return "".join(parts) + text[done:]


def blanked(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n")) if "\n" in text else " " * len(text)


def quoted(name: str) -> str:
    """A name as it is written after `@` or `&`."""
    if re.fullmatch(r"[A-Za-z_.$][\w.$-]*", name, re.ASCII):
        return name
    is_plain = range(0x20, 0x7F)
    spelt = (chr(b) if b in is_plain and b not in b'"\\' else f"\\{b:02X}" for b in name.encode())
    return f'"{"".join(spelt)}"'


def unquote(name: str) -> str:
    r"""The name that `"a\20b"` or `a` stands for."""
    if not name.startswith('"'):
        return name
    if "\\" not in name:
        return name[1:-1]
    escaped = name[1:-1].encode(errors="replace")
    raw = re.sub(
        rb"\\(\\|[0-9a-fA-F]{2})", lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]), escaped
    )
    return raw.decode(errors="replace")


def closing_bracket(text: str, start: int, limit: int | None = None) -> int:
    """The offset after the bracket that closes the first one opened from `start` on."""
    *_, end = top_level_separators(text, start, len(text) if limit is None else limit)
    return end


def top_level_separators(text: str, start: int, limit: int) -> Iterator[int]:
    """The offsets after the commas directly inside the first bracket, and after its end."""
    depth = 0
    for token in _BRACKET.finditer(text, start, limit):
        character = token[0][0]
        depth += (character in "({[") - (character in ")}]")
        if depth <= 0 and character in ")}]":
            yield token.end()
            return
        if depth == 1 and character == ",":
            yield token.end()
    yield limit


def numerals(count: int) -> list[str]:
    """The names of that many unnamed values."""
    return _numerals_below(1 << count.bit_length())[:count]


@lru_cache(maxsize=16)
def _numerals_below(limit: int) -> list[str]:
    return [*map(str, range(limit))]
