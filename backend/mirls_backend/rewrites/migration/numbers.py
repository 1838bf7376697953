"""Numbers that stand for a class or a subregister index, and so change their meaning with the tables."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mirls_backend.following.spelt import Part, Spelt, spelt
from mirls_backend.model.inline_asm import KINDS
from mirls_backend.rewrites.migration import successors
from mirls_backend.rewrites.migration.releases import Lineage
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.tables import RegisterClass, Subtarget
from mirls_backend.tables.versions import EMPTY_GROUPS_CRASH_SINCE
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around

_OPCODE = lazy_pattern(r"\b(?:INLINEASM(?:_BR)?|REG_SEQUENCE|(?:INSERT|EXTRACT)_SUBREG|SUBREG_TO_REG)\b")
FLAG_WORD = lazy_pattern(r"(?<![\w.$%-])(\d{1,10})(?: /\* ([\w-]+):(\w+)([^*]*)\*/)?")
_CLASS_SHIFT, _CLASS_BITS, _IS_TIED = 16, 0x3FFF, 1 << 31
_OF_REGISTERS = ("reguse", "regdef", "regdef-ec")

Successor = Callable[[successors.NameKind, str], str | None]


class Move(NamedTuple):
    """Text that meant something else in an older LLVM."""

    span: Span
    message: str
    edits: tuple[TextEdit, ...]
    is_certain: bool


class Numbers:
    def __init__(
        self, lineage: Lineage, successor: Successor, origins: Callable[[], Sequence[Subtarget]]
    ) -> None:
        """`origins` gives the older LLVMs that the file is known to be for. It is slow."""
        self._lineage, self._own = lineage, lineage.own
        self._successor = successor
        self._origins = origins

    def moves(self, text: str, within: Span) -> Iterator[Move]:
        """What each leaves in its place says what it means, so it is never moved again."""
        instructions: list[Spelt] = []
        checked: dict[str, re.Match[str]] = {}
        for found in _OPCODE.finditer(text, *within):
            line = line_around(text, found.start())
            code = line.of(text).strip()
            if code[0] in ";#":
                checked |= {flag[1]: flag for flag in FLAG_WORD.finditer(code) if flag[3]}
            elif instruction := spelt(code, text.index(code, line.start)):
                instructions += [instruction] * (instruction.opcode.span.start == found.start())
        for each in instructions:
            yield from self._flags(each, checked) if "INLINEASM" in each.opcode.text else self._indices(each)

    def _indices(self, instruction: Spelt) -> Iterator[Move]:
        inputs = instruction.explicit
        for part in inputs[1::2] if instruction.opcode.text == "REG_SEQUENCE" else inputs[-1:]:
            if not (part.text.isdecimal() and len(part.text) < 6):
                continue
            now = self._own.subregister_index_at(int(part.text))

            def meaning(tables: Subtarget, number: int = int(part.text)) -> str | None:
                then = tables.subregister_index_at(number)
                return self._successor(successors.SUBREGISTER_INDEX, then.name) if then else None

            if name := self._agreed(meaning, now.name if now else None):
                message = f"the subregister index {part.text} was `{name}`"
                yield Move(part.span, message, (TextEdit(part.span, f"%subreg.{name}"),), True)

    def _agreed(self, meaning: Callable[[Subtarget], str | None], now: str | None) -> str | None:
        """What it meant in each LLVM that the file may be for, if that is not what it means now."""
        if all(meaning(each) == now for each in self._lineage.older):
            return None
        meanings = set(map(meaning, self._origins()))
        return meanings.pop() if len(meanings) == 1 and now not in meanings else None

    def _flags(self, instruction: Spelt, checked: dict[str, re.Match[str]]) -> Iterator[Move]:
        """`checked` has the words that FileCheck lines spell, and so what llc made of them."""
        parts, place = instruction.operands, 2
        while place < len(parts) and (flag := FLAG_WORD.match(parts[place].text)):
            word, part = int(flag[1]), parts[place]
            is_last = not any(each.is_explicit for each in parts[place + 1 :])
            if part.text == "0" and is_last and self._own.llvm_version >= EMPTY_GROUPS_CRASH_SINCE:
                edit = TextEdit(Span(parts[place - 1].span.end, part.span.end), "")
                message = "0 was an empty group of operands, which llc may now crash on"
                yield Move(part.span, message, (edit,), True)
            elif flag[3] or part.text in checked:
                yield from self._move_of(part, self.by_comment(flag if flag[3] else checked[part.text]))
            elif part.text == flag[1] and _class_number(word) is not None:
                yield from self._move_of(part, self._by_origin(word))
            place += 1 + (word >> 3 & 0x1FFF)

    def _move_of(self, part: Part, new: str | None) -> Iterator[Move]:
        if new and (flag := FLAG_WORD.match(new)):
            message = f"this flag word had the number of the class `{flag[3]}`, and is now {flag[1]}"
            yield Move(part.span, message, (TextEdit(part.span, new),), True)

    def by_comment(self, flag: re.Match[str]) -> str | None:
        """llc prints the class beside the word, which shows whose numbers it has."""
        word = int(flag[1])
        now = _class_of(word, self._own)
        if not flag[3] or _class_number(word) is None or (now and now.llvm_name == flag[3]):
            return None
        was_right = any(
            (then := _class_of(word, each)) and then.llvm_name == flag[3] for each in self._lineage.older
        )
        name = self._successor(successors.CLASS, flag[3].lower()) if was_right else None
        return self._with_class(word, name, flag[4])

    def _by_origin(self, word: int) -> str | None:
        def meaning(tables: Subtarget) -> str | None:
            then = _class_of(word, tables)
            return self._successor(successors.CLASS, then.name) if then else None

        now = _class_of(word, self._own)
        return self._with_class(word, self._agreed(meaning, now.name if now else None), " ")

    def _with_class(self, word: int, name: str | None, rest: str) -> str | None:
        new = self._own.register_class(name) if name else None
        if new is None:
            return None
        word = word & ~(_CLASS_BITS << _CLASS_SHIFT) | new.number + 1 << _CLASS_SHIFT
        return f"{word} /* {KINDS[word & 7]}:{new.llvm_name}{rest}*/"


def _class_number(word: int) -> int | None:
    field = word >> _CLASS_SHIFT & _CLASS_BITS
    return field - 1 if field and word < _IS_TIED and KINDS[word & 7] in _OF_REGISTERS else None


def _class_of(word: int, tables: Subtarget) -> RegisterClass | None:
    number = _class_number(word)
    is_known = number is not None and number < len(tables.register_class_names)
    return tables.register_class_at(number) if is_known and number is not None else None
