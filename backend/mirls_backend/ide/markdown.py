"""Markdown in which a file's own text stays text."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from mirls_backend.source.wording import listed

_PLAIN_PIECE = re.compile(
    r"^(?P<fence>```+)\w*\n(?P<block>(?s:.*?))\n(?P=fence)$"
    r"|(?P<table>^\| .* \|\n\| :--.*(?:\n\| .* \|$)*)"
    r"|\\(?P<escaped>[\\`*_<>\[\]&~|#])"
    r"|(?P<ticks>`++)(?P<code>(?s:.*?[^`]))(?P=ticks)(?!`)"
    r"|\*\*(?P<bold>(?:`[^`]*`|[^`\n])+?)\*\*",
    re.MULTILINE,
)


def code(text: object) -> str:
    flat = " ".join(str(text).split())
    if "`" not in flat:
        return f"`{flat}`"
    fence = _fence(flat, 1)
    return f"{fence} {flat} {fence}"


def escaped(text: str) -> str:
    """For a sentence that is not ours."""
    return re.sub(r"[\\`*_<>\[\]&~|#]", r"\\\g<0>", text)


def code_block(text: str, language: str = "mir") -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def codes(items: Iterable[object]) -> str:
    return listed(map(code, items))


def facts(rows: Iterable[tuple[str, str]]) -> str:
    """A list of labelled values, without those that are empty."""
    return "\n".join(f"- **{label}:** {value}" for label, value in rows if value)


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Without the columns that are empty."""
    kept = [column for column in range(len(head)) if any(row[column] for row in rows)]
    lines = [head, [":--"] * len(head), *rows] if rows else []
    return "\n".join(f"| {' | '.join(line[column] for column in kept)} |" for line in lines)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def plain_text(markdown: str) -> str:
    """For a reader that shows no Markdown. Code keeps every character, and tables are lined up."""
    return _PLAIN_PIECE.sub(_plain_piece, markdown)


def _plain_piece(piece: re.Match[str]) -> str:
    if piece["table"]:
        head, _, *body = (
            [plain_text(cell) for cell in line[2:-2].split(" | ")] for line in piece[0].split("\n")
        )
        widths = [max(map(len, column)) for column in zip_longest(head, *body, fillvalue="")]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (head, *body))
    if piece["bold"]:
        return plain_text(piece["bold"])
    return piece["block"] or piece["escaped"] or (piece["code"] or "").strip()
