"""What lit refuses in its own lines."""

import re
from collections.abc import Iterator

from mirls_backend.checks.harness.rules import LIT_SYNTAX
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.lit import CONDITION_KEYWORDS, CONDITION_TOKEN, LitDirective
from mirls_grammar.harness.reader import Harness
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_SUBSTITUTION = lazy_pattern(r"%\{[_a-zA-Z][-_:0-9a-zA-Z]*\}")
_BRANCH_MARK = lazy_pattern(r"%%|%if (?:(.*?)(%\{))?|%\}(?:\s*+(%else)\s*+(%\{)?)?")
_REGEX = lazy_pattern(r"\{\{(.+?)\}\}")


def lit_problems(harness: Harness) -> Iterator[Diagnostic]:
    defined: set[str] = set()
    has_retries = False
    for directive in harness.lit_directives if harness.scripts else ():
        keyword, value = directive.keyword, directive.value
        if directive.loose_end is not None:
            yield _unfinished(directive, directive.loose_end)
        elif keyword in CONDITION_KEYWORDS:
            for condition in map(Excerpt.stripped, value.split(",")):
                if condition.text and (condition.text, keyword) != ("*", "XFAIL:"):
                    yield from _condition_problems(condition)
        elif keyword in ("DEFINE:", "REDEFINE:"):
            yield from _definition_problems(directive, defined)
        elif keyword == "RUN:" and "%if " in value.text:
            yield from _branch_problems(value)
        elif keyword == "ALLOW_RETRIES:":
            if has_retries or not value.text.strip().isdecimal():
                yield Diagnostic(
                    LIT_SYNTAX, directive.span, "a test may have one `ALLOW_RETRIES:`, with a number"
                )
            has_retries = True


def _unfinished(directive: LitDirective, backslash: int) -> Diagnostic:
    value = directive.value
    spaces = len(value.text) - len(value.text.rstrip())
    start = (
        backslash - spaces
        if value.cut(len(value.text) - spaces).offsets[0] == backslash - spaces
        else backslash
    )
    fix = QuickFix("remove-backslash", "Remove the backslash", (TextEdit(Span(start, backslash + 1), ""),))
    message = f"this line ends in a backslash, but no `{directive.keyword}` line continues it"
    return Diagnostic(LIT_SYNTAX, Span(backslash, backslash + 1), message, fixes=(fix,))


def _definition_problems(directive: LitDirective, defined: set[str]) -> Iterator[Diagnostic]:
    """A suite's configuration may define substitutions too, so `REDEFINE:` needs no `DEFINE:`."""
    name, *rest = directive.value.split("=")
    name = name.stripped()
    if not rest or not _SUBSTITUTION.fullmatch(name.text):
        yield Diagnostic(LIT_SYNTAX, directive.span, f"write `{directive.keyword} %{{name}} = text`")
    elif directive.keyword == "DEFINE:" and name.text in defined:
        keyword = Span(directive.span.start, directive.span.start + len("DEFINE"))
        fix = QuickFix("spelling", "Change to `REDEFINE`", (TextEdit(keyword, "REDEFINE"),))
        yield Diagnostic(LIT_SYNTAX, name.span, f"`{name.text}` is already defined", fixes=(fix,))
    defined.add(name.text)


def _branch_problems(script: Excerpt) -> Iterator[Diagnostic]:
    opened: list[Span] = []
    for mark in _BRANCH_MARK.finditer(script.text):
        span = script.cut(*mark.span()).span
        if mark[0].startswith("%}") and opened:
            opened.pop()
        elif not mark[0].startswith("%if"):
            continue
        if mark[2] or mark[4]:
            opened.append(span)
        elif mark[3] or mark[0].startswith("%if"):
            yield Diagnostic(LIT_SYNTAX, span, "a branch must follow here, between `%{` and `%}`")
            return
        if mark[2]:
            yield from _condition_problems(script.cut(*mark.span(1)).stripped())
    if opened:
        yield Diagnostic(LIT_SYNTAX, opened[-1], "this `%{` has no `%}`")


def _condition_problems(condition: Excerpt) -> Iterator[Diagnostic]:
    if message := _condition_problem(condition.text):
        yield Diagnostic(LIT_SYNTAX, condition.span, f"lit cannot read this condition: {message}")


def _condition_problem(text: str) -> str:
    if stray := CONDITION_TOKEN.sub("", text).strip():
        return f"`{stray[0]}` cannot stand in it"
    depth, needs_feature = 0, True
    for token in CONDITION_TOKEN.findall(text):
        if needs_feature == (token in ("&&", "||", ")")):
            return (
                f"a feature must come before `{token}`"
                if needs_feature
                else f"`&&` or `||` must come before `{token}`"
            )
        depth += (token == "(") - (token == ")")
        if depth < 0:
            return "a `)` has no `(`"
        needs_feature = token in ("&&", "||", "(", "!")
    if depth:
        return "a `(` has no `)`"
    return "a feature is missing at its end" if needs_feature else _regex_problem(text)


def _regex_problem(condition: str) -> str:
    """lit's regular expressions are Python's."""
    for regex in _REGEX.findall(condition):
        try:
            re.compile(f"(?:{regex})")
        except (re.error, OverflowError, RecursionError):
            return f"`{regex}` is no regular expression"
    return ""
