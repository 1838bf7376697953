"""What LLVM refuses in a regular expression. They are POSIX's extended ones, which Python's differ from."""

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, SyntaxProblem

_TOKEN = lazy_pattern(
    r"(?P<repeat>[*+?]|\{[0-9][^}]*+\}?)|\[\[:[<>]:\]\]"
    r"|\[(?P<set>\^?+\]?+(?>(?:\[:[^\]]*+\]?|\[\..+?\.\]|\[=.+?=\]|[^\]])*))(?P<closed>\])?|\\.?|."
)
_BOUNDS = lazy_pattern(r"\{([0-9]+)(?:,([0-9]*))?\}")
_MEMBER = lazy_pattern(
    r"(?P<class>\[:[^\]]*+\]?)|\[=.+?=\]|(?P<first>\[\..+?\.\]|.)(?:-(?P<last>\[\..+?\.\]|.))?"
)
_CLASSES = "alnum alpha blank cntrl digit graph lower print punct space upper xdigit"
_MOST_REPEATS = 255


def regex_problem(regex: str) -> SyntaxProblem | None:
    open_groups: list[tuple[int, Span]] = []
    closed_groups: set[str] = set()
    opened = 0
    # "start" stands for the start of an alternative; "repeat" and "^" cannot be repeated.
    last = "start"
    for token in _TOKEN.finditer(regex):
        text, span = token[0], Span(*token.span())
        message = ""
        if token["repeat"]:
            message = _repeat_problem(text, last)
        elif token["set"] is not None:
            message = _set_problem(token["set"]) if token["closed"] else "this `[` has no `]`"
        elif text == "(":
            opened += 1
            open_groups.append((opened, span))
        elif text == ")" and not open_groups:
            message = "this `)` has no `(`; a plain one is written `\\)`"
        elif text in ("|", ")") and last == "start" and not regex.startswith("()", span.start - 1):
            message = "an alternative of a regular expression must not be empty"
        elif text == ")":
            closed_groups.add(str(open_groups.pop()[0]))
        elif text.startswith("\\"):
            message = _escape_problem(text[1:], closed_groups)
        if message:
            return SyntaxProblem(span, message)
        last = "repeat" if token["repeat"] else "start" if text in ("(", "|") else text
    if open_groups:
        return SyntaxProblem(open_groups[-1][1], "this `(` has no `)`; a plain one is written `\\(`")
    message = "a regular expression, and each alternative of it, must not be empty"
    return SyntaxProblem(Span(max(len(regex) - 1, 0), len(regex)), message) if last == "start" else None


def group_count(regex: str) -> int:
    return sum(token[0] == "(" for token in _TOKEN.finditer(regex))


def _escape_problem(escaped: str, closed_groups: set[str]) -> str:
    if not escaped:
        return "this backslash has nothing to escape"
    if escaped in "123456789" and escaped not in closed_groups:
        return f"no group {escaped} ends before this"
    return ""


def _repeat_problem(repeat: str, last: str) -> str:
    if last == "repeat":
        return "a repetition cannot follow another; FileCheck has no lazy or possessive ones"
    if last in ("start", "^"):
        return f"this `{repeat[0]}` has nothing to repeat; a plain one is written `\\{repeat[0]}`"
    if not repeat.startswith("{"):
        return ""
    if not (bounds := _BOUNDS.fullmatch(repeat)):
        return "a count is written `{2}`, `{2,}` or `{2,4}`; before `}}`, put it in parentheses"
    least, most = (int(each.lstrip("0")[:4] or 0) for each in (bounds[1], bounds[2] or bounds[1]))
    return (
        ""
        if least <= most <= _MOST_REPEATS
        else f"counts go up to {_MOST_REPEATS}, and the lesser comes first"
    )


def _set_problem(members: str) -> str:
    members = members.removeprefix("^")
    # At either end, these stand for themselves.
    members = members[members.startswith(("]", "-")) :].removesuffix("-")
    for member in _MEMBER.finditer(members):
        first, last = member["first"], member["last"]
        if member["class"] and member[0] not in (f"[:{name}:]" for name in _CLASSES.split()):
            return f"there is no class `{member[0]}`"
        if first == "-":
            return "a plain `-` must come first or last between brackets"
        if last and len(first) == len(last) == 1 and last < first:
            return f"the range `{member[0]}` runs backwards"
    return ""
