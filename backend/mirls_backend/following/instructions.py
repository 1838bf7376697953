"""Changes a FileCheck line as the instruction that it spells is changed. Its variables stay."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from mirls_backend.following.alignment import Body, Line, pairs
from mirls_backend.following.spelt import Part, Spelt, plain
from mirls_backend.source.file_check import Check
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span

_ANY_REGISTER = "{{%[0-9]+}}"


class Respelling:
    """`line` spells `old`, which is one of its twins. It may stop early, and only what it spells changes."""

    def __init__(self, body: Body, line: Line, old: Spelt) -> None:
        self._body = body
        self._check, self._own, self._old = line.check, line.instruction, old
        self._registers = {
            other.register: _as_use(line.check, own)
            for own, other in pairs(self._own, old)
            if other.is_virtual
        }

    def to(self, new: Spelt) -> list[TextEdit] | None:
        """None if the line leaves so much open that there is no telling which operand is which."""
        own, old = self._own, self._old
        if own.results and len(old.results) != len(new.results):
            return None
        edits = [TextEdit(own.opcode.span, new.opcode.text)] if old.opcode.text != new.opcode.text else []
        for parts in zip(own.results, old.results, new.results, strict=False):
            edits += self._changed(*parts)
        before, after = ([part.text for part in each.operands] for each in (old, new))
        steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        for tag, start, end, new_start, new_end in steps:
            if tag == "equal" or start > len(own.operands):
                continue
            if any(_is_open(part) for part in own.operands[:end]):
                return None
            coming = new.operands[new_start:new_end]
            for parts in zip(own.operands[start:end], old.operands[start:end], coming, strict=False):
                edits += self._changed(*parts)
            edits += self._removed(start + len(coming), end)
            edits += self._added(end, coming[end - start :])
        return edits

    def _changed(self, own: Part, old: Part, new: Part) -> Iterator[TextEdit]:
        if old.text == new.text:
            return
        if not (own.register and old.register and new.register):
            yield TextEdit(own.span, self._spelling(new))
            return
        if old.register != new.register:
            yield TextEdit(own.register_span, self._register(new))
        # llc adds flags, classes and types that the input may leave out, so only the words that change do.
        (old_flags, old_rest), (new_flags, new_rest), (flags, rest) = map(_around_register, (old, new, own))
        if old_flags != new_flags:
            words = [
                word for word in flags.split() if word in new_flags.split() or word not in old_flags.split()
            ]
            words += (word for word in new_flags.split() if word not in old_flags.split() + words)
            yield TextEdit(Span(own.span.start, own.register_start), "".join(f"{word} " for word in words))
        if old_rest != new_rest and old_rest and rest.startswith(old_rest):
            start = own.register_span.end
            yield TextEdit(Span(start, start + len(old_rest)), new_rest)

    def _removed(self, start: int, end: int) -> Iterator[TextEdit]:
        operands = self._own.operands
        if gone := operands[start:end]:
            if operands[end:]:
                yield TextEdit(Span(gone[0].span.start, operands[end].span.start), "")
            else:
                before = operands[start - 1] if start else self._own.opcode
                yield TextEdit(Span(before.span.end, gone[-1].span.end), "")

    def _added(self, place: int, parts: tuple[Part, ...]) -> Iterator[TextEdit]:
        # A pass may have marked an implicit operand `dead` or `killed`.
        there = {(part.text.split()[0], part.register) for part in self._own.operands if not part.is_explicit}
        parts = tuple(part for part in parts if (part.text.split()[0], part.register) not in there)
        if parts and place <= len(self._own.operands):
            yield operands_inserted(self._check, self._own, place, [self._spelling(part) for part in parts])

    def _spelling(self, part: Part) -> str:
        if not part.is_virtual:
            return self._body.as_printed(part) if self._body.as_printed(part) != plain(part) else part.text
        flags, rest = _around_register(part)
        return flags + self._register(part) + rest.partition(":")[0]

    def _register(self, part: Part) -> str:
        is_numbered = part.register[1:].isdecimal()
        return self._registers.get(part.register, _ANY_REGISTER if is_numbered else part.register)


def operands_inserted(check: Check, instruction: Spelt, place: int, operands: list[str]) -> TextEdit:
    """So that the first of them is at that place among those after the opcode."""
    written = ", ".join(operands)
    if place < len(instruction.operands):
        start = instruction.operands[place].span.start
        return TextEdit(Span(start, start), f"{written}, ")
    last = instruction.operands[-1] if instruction.operands else instruction.opcode
    end = last.span.start + len(check.written(last.span).removesuffix("{{$}}").rstrip())
    return TextEdit(Span(end, end), f"{',' * bool(instruction.operands)} {written}")


def _around_register(part: Part) -> tuple[str, str]:
    start = part.register_start - part.span.start
    return part.text[:start], part.text[start + len(part.register) :]


def _is_open(part: Part) -> bool:
    """A hole that is not all of a register may stand for any number of operands."""
    return "\ue000" in part.text.replace(part.register, "", 1) and not part.text.endswith(
        "\ue000" + "\ue001" * 4
    )


def _as_use(check: Check, part: Part) -> str:
    """How the line may spell that register once more."""
    sigil = "%" * part.register.startswith("%")
    hole = check.holes.get(part.register_start + len(sigil))
    if hole and hole.kind == "definition" and hole.variables:
        return f"{sigil}[[{hole.variables[0].name}]]"
    return check.written(part.register_span)
