"""A directive's pattern: plain text, `{{regular expressions}}` and `[[variables]]`."""

from functools import lru_cache
from typing import Literal

from mirls_grammar.harness.file_check.numeric import read_numeric
from mirls_grammar.harness.file_check.regex import regex_problem
from mirls_grammar.harness.file_check.variables import NAME, Variable
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span, SyntaxProblem

_OPENING = lazy_pattern(r"\{\{|\[\[(?!\[)")
_SHALLOW_BLOCK = lazy_pattern(
    r"\[\[(?!\[)(?>(?:[^][\\\n]++|\\.|\[[^][\\\n]*+\])*)\]{0,2}|\{\{(?>(?:[^}\n]++|\}(?!\}))*)\}{0,2}"
)
_BRACKET = lazy_pattern(r"\\.|\[|\]")

PieceKind = Literal["text", "regex", "definition", "use", "numeric"]
"""As in `a`, `{{a+}}`, `[[A:a+]]`, `[[A]]`, and `[[#A+1]]` or `[[@LINE+1]]`."""


class Piece(NamedTuple):
    kind: PieceKind
    span: Span
    text: str
    """With its brackets."""
    regex: str = ""
    """What a `regex` or a `definition` matches."""
    variables: tuple[Variable, ...] = ()
    problem: SyntaxProblem | None = None
    """Why FileCheck refuses it. One that is not closed runs to the next piece, or to the line's end."""

    def shifted(self, distance: int) -> "Piece":
        variables = tuple(each._replace(span=each.span.shifted(distance)) for each in self.variables)
        problem = self.problem and self.problem._replace(span=self.problem.span.shifted(distance))
        return Piece(self.kind, self.span.shifted(distance), self.text, self.regex, variables, problem)


def pieces_of(pattern: str, offset: int = 0) -> list[Piece]:
    """`offset` is added to every span."""
    pieces = []
    done = 0
    while opening := _OPENING.search(pattern, done):
        start = opening.start()
        if done < start:
            pieces.append(Piece("text", Span(offset + done, offset + start), pattern[done:start]))
        done = _end_of_block(pattern, start)
        pieces.append(read_block(pattern[start:done]).shifted(offset + start))
    if done < len(pattern):
        pieces.append(Piece("text", Span(offset + done, offset + len(pattern)), pattern[done:]))
    return pieces


def definition_block(definition: str) -> Piece:
    """What `-D` is given, as the block that would define the same."""
    name, _, value = definition.partition("=")
    return read_block(f"[[{name}:{value if name.startswith('#') else ''}]]")


def distinct_blocks(patterns: str) -> list[Piece]:
    """A quick look at many lines: each block once, in order. Deeply nested brackets give it a problem."""
    return [*map(read_block, dict.fromkeys(_SHALLOW_BLOCK.findall(patterns)))]


def _end_of_block(pattern: str, start: int) -> int:
    if pattern.startswith("{{", start):
        end = pattern.find("}}", start)
        return len(pattern) if end < 0 else end + 2
    return _closing(pattern, start + 2)[0]


def _closing(text: str, start: int) -> tuple[int, bool]:
    """Where a variable ends, and whether it does so in `]]`. Brackets nest inside it."""
    depth = 0
    for bracket in _BRACKET.finditer(text, start):
        depth += {"[": 1, "]": -1}.get(bracket[0], 0)
        if depth < 0:
            is_closed = text.startswith("]", bracket.end())
            return bracket.end() + is_closed, is_closed
    return len(text), False


@lru_cache(4096)
def read_block(text: str) -> Piece:
    """Of one piece that is not plain text, with spans in it."""
    whole = Span(0, len(text))
    inside = text[2:-2]
    if text.startswith("{{"):
        if len(text) < 4 or not text.endswith("}}"):
            return Piece(
                "regex", whole, text, problem=SyntaxProblem(whole, "this `{{` has no `}}`", "unclosed")
            )
        return Piece("regex", whole, text, inside, problem=_regex_problem(inside, 2))
    if not _closing(text, 2)[1]:
        return _unclosed_variable(text)
    if inside.startswith(("#", "@")):
        variables, problem = read_numeric(text[:-2], 2)
        return Piece("numeric", whole, text, variables=variables, problem=problem)
    name, colon, regex = inside.partition(":")
    kind: PieceKind = "definition" if colon else "use"
    variable = Variable(name, Span(2, 2 + len(name)), is_definition=bool(colon))
    if not NAME.fullmatch(name):
        message = "a variable's name is made of letters, digits and `_`, and does not start with a digit"
        meant = NAME.search(name) if colon else None
        variables = (variable._replace(name=meant[0]),) if meant else ()
        return Piece(
            kind, whole, text, regex, variables, SyntaxProblem(variable.span if name else whole, message)
        )
    return Piece(
        kind, whole, text, regex, (variable,), _regex_problem(regex, 3 + len(name)) if regex else None
    )


def _unclosed_variable(text: str) -> Piece:
    """What it was going to define is taken as defined, so that its uses are no further mistakes."""
    whole = Span(0, len(text))
    is_numeric = text.startswith("[[#")
    name = NAME.match(text, 2 + is_numeric)
    is_definition = bool(name) and text.startswith(":", name.end() if name else 0)
    variables = (Variable(name[0], Span(*name.span()), is_definition, is_numeric),) if name else ()
    kind: PieceKind = "numeric" if is_numeric else "definition" if is_definition else "use"
    return Piece(kind, whole, text, "", variables, SyntaxProblem(whole, "this `[[` has no `]]`", "unclosed"))


def _regex_problem(regex: str, offset: int) -> SyntaxProblem | None:
    problem = regex_problem(regex)
    if not problem:
        return None
    return problem._replace(span=problem.span.shifted(offset) if regex else Span(0, 4), kind="regex")
