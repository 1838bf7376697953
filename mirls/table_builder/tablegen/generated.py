"""Reads the arrays in the C++ that llvm-tblgen generates."""

import re
from pathlib import Path

_COMMENT = re.compile(r"//.*|/\*.*?\*/")
_ITEM = re.compile(r"[^\s,{}]+")
_ROW = re.compile(r"\{([^{}]*)\}")


class Generated:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self._starts: dict[str, int] = {}
        for found in re.finditer(r"\] = \{", text):
            line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
            self._starts.setdefault(line.partition("[")[0].rpartition(" ")[2].lstrip("*"), found.end())

    @classmethod
    def read(cls, folder: Path) -> "Generated":
        """Since LLVM 22 the output may be split over several files."""
        return cls("\n".join(file.read_text("utf-8", "replace") for file in sorted(folder.glob("out*"))))

    def body(self, array: str) -> str:
        """Between its braces, with the comments. Empty if there is no such array."""
        start = self._starts.get(array)
        return "" if start is None else self.text[start : self.text.index("};", start)]

    def body_in(self, function: str) -> str:
        """Of the first array in the definition of a function."""
        heading = re.search(rf"{function}\([^;{{]*\{{\n", self.text)
        if not heading:
            return ""
        code = self.text[heading.end() : self.text.find("\n}\n", heading.end())]
        return code.partition("] = {")[2].partition("};")[0]


def items(body: str) -> list[str]:
    """Without their namespaces."""
    return [item.rpartition("::")[2] for item in _ITEM.findall(_COMMENT.sub("", body))]


def rows(body: str) -> list[list[str]]:
    return [items(row) for row in _ROW.findall(_COMMENT.sub("", body))]


def numbers(body: str) -> list[int]:
    return list(map(int, _ITEM.findall(_COMMENT.sub("", body))))


def number_rows(body: str) -> list[list[int]]:
    return [numbers(row) for row in _ROW.findall(_COMMENT.sub("", body))]


def bit_set_of(body: str) -> int:
    """Of an array of 32-bit words."""
    return sum(int(word, 16) << 32 * place for place, word in enumerate(items(body)))


def lane_masks(body: str) -> list[int]:
    found = re.findall(r"LaneBitmask(?:\((\w+)\)|::get(\w+))", body)
    return [int(digits, 16) if digits else (1 << 64) - 1 if name == "All" else 0 for digits, name in found]


def by_mode(body: str) -> dict[str, str]:
    """The parts of an array that has one for each hardware mode."""
    parts = re.split(r"// Mode = \d+ \((\w+)\)", body)
    return dict(zip(parts[1::2], parts[2::2], strict=True))
