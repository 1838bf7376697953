"""Numeric blocks: `[[#%x,NAME:EXPRESSION]]`, each of whose parts may be left out, and `[[@LINE+1]]`."""

from mirls_grammar.harness.file_check.variables import NAME, Variable
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, SyntaxProblem

FUNCTIONS = ("add", "div", "max", "min", "mul", "sub")
_LINE = lazy_pattern(r"@LINE(?:[-+]-?[0-9]+)?")
_FORMAT = lazy_pattern(r"%(?:#(?:\.[0-9]+)?[xX]|(?:\.[0-9]+)?[udxX]?)")
_OPERAND = lazy_pattern(
    r"[ \t]*+(?:(?P<group>\()|(?P<call>[$@]?[a-zA-Z_]\w*+)[ \t]*+\(|(?P<name>[$@]?[a-zA-Z_][a-zA-Z0-9_]*+)"
    r"|-?(?:0[xX][0-9a-fA-F]+|0[bB][01]+|0o[0-7]+|0(?![xXbBo])[0-7]*+|[1-9][0-9]*+))"
)
_OPERATOR = lazy_pattern(r"[ \t]*+(.?)")
_CONSTRAINT = lazy_pattern(r"[ \t]*+(==)?[ \t]*+")


def read_numeric(text: str, start: int) -> tuple[tuple[Variable, ...], SyntaxProblem | None]:
    """`text` ends where the block's `]]` would stand, and has its `#` or `@` at `start`."""
    if text.startswith("@", start):
        message = "only `@LINE`, `@LINE+N` and `@LINE-N` may stand here, with no spaces"
        return (), None if _LINE.fullmatch(text, start) else SyntaxProblem(Span(start, len(text)), message)
    start += 1
    problem = None
    comma = text.partition("(")[0].find(",", start)
    number_format = text[start:comma].strip(" \t") if comma >= 0 else ""
    if comma >= 0 and not _FORMAT.fullmatch(number_format):
        message = "a number's format is `%u`, `%d`, `%x` or `%X`, or such as `%#.8x`"
        problem = SyntaxProblem(Span(start, comma + 1), message)
    start = max(start, comma + 1)
    defined: tuple[Variable, ...] = ()
    if (colon := text.find(":", start)) >= 0:
        name = NAME.search(text, start, colon)
        defined = (Variable(name[0], Span(*name.span()), True, True, number_format),) if name else ()
        if not name or name[0] != text[start:colon].strip(" \t"):
            problem = problem or SyntaxProblem(
                Span(start, colon + 1), "a variable's name must stand before `:`"
            )
        start = colon + 1
    constraint = _CONSTRAINT.match(text, start)
    assert constraint
    used: list[Variable] = []
    if constraint[1] or constraint.end() < len(text):
        problem = problem or _read_expression(text, constraint.end(), used)
    return (*used, *defined), problem


def _read_expression(text: str, position: int, used: list[Variable]) -> SyntaxProblem | None:
    # For each open parenthesis, how many commas it still needs.
    commas: list[int] = []
    while operand := _OPERAND.match(text, position):
        position = operand.end()
        call, name = operand["call"], operand["name"]
        if call and call not in FUNCTIONS:
            return SyntaxProblem(
                Span(*operand.span("call")), f"the only functions are {', '.join(FUNCTIONS)}"
            )
        if call or operand["group"]:
            commas.append(1 if call else 0)
            continue
        if name and name.startswith("@") and name != "@LINE":
            return SyntaxProblem(Span(*operand.span("name")), "the only name that starts with `@` is `@LINE`")
        if name and name != "@LINE":
            used.append(Variable(name, Span(*operand.span("name")), is_definition=False, is_numeric=True))
        while (operator := _OPERATOR.match(text, position)) and operator[1] == ")" and commas[-1:] == [0]:
            position = operator.end()
            commas.pop()
        assert operator
        position = operator.end()
        if not operator[1] and not commas:
            return None
        if operator[1] == "," and commas[-1:] == [1]:
            commas[-1] = 0
        elif operator[1] not in ("+", "-"):
            return SyntaxProblem(Span(position - 1, position), _misplaced(operator[1], commas))
    return SyntaxProblem(
        Span(min(position, len(text) - 1), len(text)), "a number or a variable must come here"
    )


def _misplaced(mark: str, commas: list[int]) -> str:
    if not mark:
        return "a `(` of this expression has no `)`"
    if mark in ",)" and commas:
        return "a function takes two arguments, and other parentheses hold one"
    return "the only operators are `+` and `-`"
