"""Text that lit has put together from several places of a file, and that remembers them."""

from collections.abc import Iterable, Sequence

from mirls_grammar.text import Span


class Excerpt:
    __slots__ = ("offsets", "text")

    def __init__(self, text: str, offsets: Sequence[int]) -> None:
        self.text = text
        self.offsets = offsets
        """Where each character is in the file, and then where one more would be."""

    @staticmethod
    def at(start: int, text: str) -> "Excerpt":
        return Excerpt(text, range(start, start + len(text) + 1))

    @staticmethod
    def joined(parts: Iterable["Excerpt"]) -> "Excerpt":
        """Of at least one part."""
        texts, offsets = [], [0]
        for part in parts:
            texts.append(part.text)
            offsets[-1:] = part.offsets
        return Excerpt("".join(texts), offsets)

    def __repr__(self) -> str:
        return f"Excerpt({self.text!r} at {self.offsets[0]})"

    @property
    def span(self) -> Span:
        """If a substitution has brought its end from an earlier line, that is left out."""
        start = self.offsets[0]
        return Span(start, start + len(self.text) if self.is_verbatim else max(self.offsets[:-1]) + 1)

    @property
    def is_verbatim(self) -> bool:
        """Whether `span` holds just this text, so that an edit may replace it."""
        return not self.text or self.offsets[-2] - self.offsets[0] == len(self.text) - 1

    def cut(self, start: int, end: int | None = None) -> "Excerpt":
        end = len(self.text) if end is None else end
        return Excerpt(self.text[start:end], self.offsets[start : end + 1])

    def stripped(self) -> "Excerpt":
        end = len(self.text.rstrip())
        return self.cut(end - len(self.text.strip()), end)

    def split(self, separator: str) -> list["Excerpt"]:
        parts, start = [], 0
        for part in self.text.split(separator):
            parts.append(self.cut(start, start + len(part)))
            start += len(part) + len(separator)
        return parts
