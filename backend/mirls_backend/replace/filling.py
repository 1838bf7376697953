"""Makes the edits that turn a matched instruction into the template's."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mirls_backend.following.spelt import Part
from mirls_backend.model.operands import REGISTER_FLAGS
from mirls_backend.replace.forms import PLACEHOLDER, Form, is_rest, name_of
from mirls_backend.replace.matching import BEGUN, UNSPELT, UNSPELT_LIST, Match, Unsure, as_use
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span

_FLAGS = re.compile(rf"(?:(?:def|{'|'.join(REGISTER_FLAGS)})\s+)*")
_ANNOTATION = r"(:\w+)?(\([^()]*\))?$"
_ONLY_OF_RESULTS = ("def", "dead", "early-clobber", "undef")
_ONLY_OF_INPUTS = ("killed", "undef", "internal")


class Filling:
    """Raises `Unsure` if a FileCheck line does not spell what the template moves."""

    def __init__(self, text: str, pattern: Form, template: Form, match: Match) -> None:
        self._text, self._pattern, self._template, self._match = text, pattern, template, match
        self._statement = match.statement
        self._written: set[str] = set()
        self._again = {name: [*each] for name, each in match.repeats.items()}
        self.opcode = PLACEHOLDER.sub(lambda found: match.values[found["name"]][0], template.opcode)
        edits = *self._results(), *self._flags(), TextEdit(self._statement.opcode.span, self.opcode)
        self.edits = [each for each in (*edits, *self._operands()) if each.span.of(text) != each.text]

    def _results(self) -> Iterator[TextEdit]:
        statement, wanted, new = self._statement, self._pattern.results, self._template.results
        if _texts(wanted) == _texts(new):
            self._written |= self._match.results
            return
        if not self._match.has_results or (statement.results is None and wanted is not None):
            raise Unsure
        written, old = self._filled(new or (), are_results=True), statement.results or ()
        if old and written:
            yield TextEdit(Span(old[0].span.start, old[-1].span.end), self._joined(written, old))
        else:
            end = (*statement.flags, statement.opcode)[0].span.start
            yield TextEdit(Span(statement.span.start, end), f"{', '.join(written)} = " if written else "")

    def _flags(self) -> Iterator[TextEdit]:
        own, start = self._statement.flags, self._statement.opcode.span.start
        for flag, following in pairwise((*own, self._statement.opcode)):
            if flag.text in self._pattern.flags and flag.text not in self._template.flags:
                yield TextEdit(Span(flag.span.start, following.span.start), "")
        added = [flag for flag in self._template.flags if flag not in _texts(own)]
        yield TextEdit(Span(start, start), "".join(f"{flag} " for flag in added))

    def _operands(self) -> Iterator[TextEdit]:
        statement, pattern, template = self._statement, self._pattern, self._template
        others = self._others()
        if _texts(pattern.operands) == _texts(template.operands):
            if others == [each.span.of(self._text) for each in statement.others]:
                return
            if len(statement.operands) < len([each for each in pattern.operands if not is_rest(each)]):
                raise Unsure
        if not self._match.has_operands:
            raise Unsure
        old, start = (*statement.operands, *statement.others), statement.opcode.span.end
        written = self._filled(template.operands, are_results=False)
        takes_comma = statement.comma and any(BEGUN in each for each in self._match.values.values())
        end = statement.comma if statement.comma and takes_comma else old[-1].span.end if old else start
        comma = ""
        while (
            statement.is_open_ended
            and not others
            and written
            and written[-1] in (UNSPELT, BEGUN, UNSPELT_LIST)
        ):
            comma = "," * (written.pop() == BEGUN)
        joint = self._between(old[len(statement.operands) - 1 :][:2]) if statement.operands and others else []
        lists = self._joined(written, statement.operands), self._joined(others, statement.others)
        whole = (*joint, ", ")[0].join(filter(None, lists))
        gap = self._text[start : old[0].span.start] if old else " "
        yield TextEdit(Span(start, end), gap + whole + comma if whole else "")

    def _others(self) -> list[str]:
        """New implicit operands go after those that are there."""
        kept = _texts(self._template.implicit)
        going = [
            own
            for own, each in zip(self._match.implicit, self._pattern.implicit, strict=True)
            if each.text not in kept
        ]
        others = [each for each in self._statement.others if each not in going]
        there = {(each.text.split()[0], each.register) for each in others}
        coming = [
            each.text
            for each in self._template.implicit
            if (each.text.split()[0], each.register) not in there
        ]
        written = [each.span.of(self._text) for each in others]
        count = sum(each.startswith("implicit") for each in written)
        return [*written[:count], *coming, *written[count:]]

    def _joined(self, written: Sequence[str], old: Sequence[Part]) -> str:
        """With the spacing that each comma had."""
        commas = [*self._between(old), *[", "] * len(written)]
        return "".join(comma + each for comma, each in zip(("", *commas), written, strict=False))

    def _between(self, parts: Sequence[Part]) -> list[str]:
        return [self._text[first.span.end : second.span.start] for first, second in pairwise(parts)]

    def _filled(self, parts: Sequence[Part], *, are_results: bool) -> list[str]:
        filled: list[str] = []
        for part in parts:
            if name := name_of(part) or (part.text in self._match.values and part.text):
                filled += self._value(name, is_result=are_results)
            else:
                filled.append(self._composed(part.text, is_result=are_results))
        return filled

    def _composed(self, text: str, *, is_result: bool) -> str:
        """As in `undef {a}` and `{a}.sub_32`."""

        def value(found: re.Match[str]) -> str:
            written = self._value(found["name"], is_result=is_result)[0]
            return re.sub(_ANNOTATION, "", written) if text.startswith((".", ":"), found.end()) else written

        flags, rest = _split(PLACEHOLDER.sub(value, text))
        return " ".join((*dict.fromkeys(flags), rest))

    def _value(self, name: str, *, is_result: bool) -> list[str]:
        """An operand that crosses the `=` loses the flags of its old side."""
        if name not in self._match.values:
            raise Unsure
        has_first = name in self._written or name in self._match.results
        if has_first and not is_result and (again := self._again.get(name)):
            return again.pop(0)
        values, was_result = self._match.values[name], name in self._match.results
        if name in self._written and self._statement.check:
            values = [*map(as_use, values)]
        self._written.add(name)
        if was_result == is_result:
            return values
        return [_crossed(each, is_result=is_result) for each in values]


def _crossed(written: str, *, is_result: bool) -> str:
    flags, rest = _split(written)
    kept = [flag for flag in flags if flag not in (_ONLY_OF_INPUTS if is_result else _ONLY_OF_RESULTS)]
    return " ".join((*kept, rest if is_result else re.sub(_ANNOTATION, "", rest)))


def _split(written: str) -> tuple[list[str], str]:
    found = _FLAGS.match(written)
    assert found is not None
    return found[0].split(), written[found.end() :]


def _texts(parts: Sequence[Part] | None) -> list[str]:
    return [part.text for part in parts or ()]
