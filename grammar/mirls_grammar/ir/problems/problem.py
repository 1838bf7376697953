"""A problem, and the search for names that are used but not defined."""

import re
from collections.abc import Collection, Iterator, Set
from typing import Literal

from mirls_grammar.ir.words import NAME, STRING, symbol_of
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span, line_around

LOCAL_USE = lazy_pattern(rf"%{NAME}")
NO_TYPE = "the IR has no type `{}`"


class IrProblem(NamedTuple):
    kind: Literal["syntax", "redefinition", "undefined"]
    span: Span
    message: str
    help: str = ""
    known: Collection[str] = ()
    """For a name that is not defined, those that are."""

    def shifted(self, distance: int) -> "IrProblem":
        return self._replace(span=self.span.shifted(distance))


def words_from(code: str, start: int) -> Span:
    rest = code[start : line_around(code, start).end]
    return Span(start, start + len(rest.rstrip()))


def undefined(
    use: re.Pattern[str],
    code: str,
    within: Span,
    message: str,
    defined: Set[str],
    types: Collection[str] = (),
) -> Iterator[IrProblem]:
    """The first use of each."""
    suspects = {name for name in set(use.findall(code, *within)) - defined if name not in types}
    if not suspects:
        return
    reported = set()
    # That search also looked inside quoted names.
    outside_strings = re.compile(f"{use.pattern}|{STRING}") if code.find('"', *within) >= 0 else use
    for found in outside_strings.finditer(code, *within):
        if found[use.groups] not in suspects:
            continue
        name = symbol_of(found[use.groups])
        if name not in defined and name not in types and name not in reported:
            reported.add(name)
            span, known = Span(*found.span(use.groups)), () if name[1:].isdecimal() else defined
            yield IrProblem("undefined", span, message.format(span.of(code)), known=known)
