"""A test's directives to lit: the shell scripts that it may run, and whether it is bound to fail."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around

_KEYWORDS = ("RUN:", "DEFINE:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "END.")
_CONDITIONAL = lazy_pattern(r"%%|%if ([^%]*+)%\{|(%\}\s*+%else\s*+%\{)|(%\})")
_TOKEN = lazy_pattern(r"&&|\|\||[!()]|(?>(?:[-+=.\w]++|\{\{.*?\}\})+)")
_MOST_VARIANTS = 64
_LONGEST_SCRIPT = 100_000

_Features = dict[str, bool]
"""What holds wherever the test runs. Any other feature may be there or not."""


class _Directive(NamedTuple):
    keyword: str
    span: Span
    value: str


class Script(NamedTuple):
    span: Span
    """Of the whole `RUN:` line and its continuations."""
    text: str


def read_scripts(text: str) -> Iterator[Script]:
    """A line with `%if` gives a script for each way that its conditions can turn out."""
    last = text.rfind("RUN:")
    if last < 0:
        return
    # A large file is searched just once: what follows its last command can only settle a condition.
    head = text[: line_around(text, last).end]
    has_conditions = "%if " in head
    directives = list(_directives(text if has_conditions else head))
    features = _known_features(directives) if has_conditions else {}
    definitions: dict[str, str] = {}
    for keyword, span, value in directives:
        if keyword == "DEFINE:":
            name, _, replacement = value.partition("=")
            definitions[name.strip()] = replacement.strip()
        elif keyword == "RUN:":
            for variant in _variants(_substituted(value, definitions), features):
                yield Script(span, variant)


def is_expected_to_fail(text: str) -> bool:
    """Whether `XFAIL:` holds wherever the test runs. Under a mere condition it must still pass elsewhere."""
    directives = list(_directives(text))
    features = _known_features(directives)
    return any(each == "*" or _truth(each, features) for each in _conditions(directives, "XFAIL:"))


def _directive_lines(text: str) -> Iterator[_Directive]:
    """lit takes the first keyword of a line, wherever in the line it is."""
    places = []
    for keyword in _KEYWORDS:
        start = text.find(keyword)
        while start >= 0:
            places.append((start, keyword))
            start = text.find(keyword, start + 1)
    end = 0
    for start, keyword in sorted(places):
        if start < end:
            continue
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        line = text[start:end].rstrip()
        if line == "END.":
            return
        yield _Directive(keyword, Span(start, start + len(line)), line.removeprefix(keyword))


def _directives(text: str) -> Iterator[_Directive]:
    """A line that ends in a backslash goes on at the next that has its keyword."""
    groups: list[list[_Directive]] = []
    unfinished: dict[str, list[_Directive]] = {}
    for line in _directive_lines(text):
        group = unfinished.pop(line.keyword, [])
        if not group:
            groups.append(group)
        group.append(line)
        if line.value.endswith("\\"):
            unfinished[line.keyword] = group
    for group in groups:
        value = "".join(line.value.removesuffix("\\") for line in group)
        yield _Directive(group[0].keyword, Span(group[0].span.start, group[-1].span.end), value)


def _substituted(script: str, definitions: dict[str, str]) -> str:
    for name, value in reversed(definitions.items()) if "%{" in script else ():
        # The bound stops definitions that double each other.
        if name and len(script) + script.count(name) * len(value) < _LONGEST_SCRIPT:
            script = script.replace(name, value)
    return script


def _variants(script: str, features: _Features) -> Iterator[str]:
    if "%if " not in script:
        yield script
        return
    conditions = (mark[1].strip() for mark in _CONDITIONAL.finditer(script) if mark[1] is not None)
    truths = {condition: _truth(condition, features) for condition in conditions}
    choices = [(True, False) if truth is None else (truth,) for truth in truths.values()]
    # An ordinary build has few features, so that outcome is kept when there are too many to try.
    outcomes = [*islice(product(*choices), _MOST_VARIANTS), tuple(choice[-1] for choice in choices)]
    yield from dict.fromkeys(_taken(script, dict(zip(truths, each, strict=True))) for each in outcomes)


def _taken(script: str, outcome: dict[str, bool]) -> str:
    """The script with only the branches that are taken."""
    kept: list[str] = []
    is_taken = [True]
    done = 0
    for mark in _CONDITIONAL.finditer(script):
        if mark[0] == "%%" or (mark[1] is None and len(is_taken) == 1):
            continue
        if is_taken[-1]:
            kept.append(script[done : mark.start()])
        done = mark.end()
        if mark[1] is not None:
            is_taken.append(is_taken[-1] and outcome[mark[1].strip()])
        elif mark[2]:
            is_taken[-1] = is_taken[-2] and not is_taken[-1]
        else:
            is_taken.pop()
    return "".join(kept) + (script[done:] if is_taken[-1] else "")


def _conditions(directives: list[_Directive], keyword: str) -> Iterator[str]:
    for directive in directives:
        if directive.keyword == keyword:
            yield from filter(None, map(str.strip, directive.value.split(",")))


def _known_features(directives: list[_Directive]) -> _Features:
    features = {}
    for keyword, holds, joint in ("REQUIRES:", True, "&&"), ("UNSUPPORTED:", False, "||"):
        for condition in _conditions(directives, keyword):
            tokens = _TOKEN.findall(condition)
            if {"&&", "||", "("}.intersection(tokens) <= {joint}:
                for term in "".join(tokens).split(joint):
                    features[term.lstrip("!")] = holds != term.startswith("!")
    return features | {"true": True, "false": False}


def _truth(condition: str, features: _Features) -> bool | None:
    """None if it depends on the build."""
    # With 0 for false, 1 for unknown and 2 for true, `&&` is the least and `||` the greatest.
    best, current, is_negated = 0, 2, False
    outer: list[tuple[int, int, bool]] = []
    for token in _TOKEN.findall(condition):
        if token == "!":
            is_negated = not is_negated
        elif token == "||":
            best, current = max(best, current), 2
        elif token == "(":
            outer.append((best, current, is_negated))
            best, current, is_negated = 0, 2, False
        elif token != "&&":
            value = 2 * features[token] if token in features else 1
            if token == ")" and outer:
                value = max(best, current)
                best, current, is_negated = outer.pop()
            current, is_negated = min(current, 2 - value if is_negated else value), False
    return None if outer or not _TOKEN.search(condition) else (False, None, True)[max(best, current)]
