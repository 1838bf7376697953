"""A test's directives to lit: the shell scripts that it may run, and whether it is bound to fail."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

SCRIPT_KEYWORDS = ("RUN:", "DEFINE:", "REDEFINE:")
CONDITION_KEYWORDS = ("XFAIL:", "REQUIRES:", "UNSUPPORTED:")
KEYWORDS = (*SCRIPT_KEYWORDS, *CONDITION_KEYWORDS, "ALLOW_RETRIES:", "END.")
CONDITIONAL = lazy_pattern(r"%%|%if ([^%]*+)%\{|(%\}\s*+%else\s*+%\{)|(%\})")
CONDITION_TOKEN = lazy_pattern(r"&&|\|\||[!()]|(?>(?:[-+=.a-zA-Z0-9_]++|\{\{.+?\}\})+)")
_MOST_VARIANTS = 64
_LONGEST_SCRIPT = 100_000

_Features = dict[str, bool]
"""What holds wherever the test runs. Any other feature may be there or not."""


class LitDirective(NamedTuple):
    keyword: str
    span: Span
    """From the keyword to the end of its last continuation."""
    value: Excerpt
    """What follows the keyword, on all of those lines, without their backslashes."""
    loose_end: int | None = None
    """The offset of a backslash that no line continues."""


class Script(NamedTuple):
    span: Span
    """Of the whole `RUN:` line and its continuations."""
    source: Excerpt
    """After `DEFINE:` and `%if`."""


def keywords_in(text: str) -> list[tuple[int, str]]:
    """Each keyword with its offset, in order."""
    places = []
    for keyword in KEYWORDS:
        start = text.find(keyword)
        while start >= 0:
            places.append((start, keyword))
            start = text.find(keyword, start + 1)
    return sorted(places)


def read_directives(text: str, keywords: list[tuple[int, str]]) -> list[LitDirective]:
    """A line that ends in a backslash goes on at the next that has its keyword."""
    groups: list[list[LitDirective]] = []
    unfinished: dict[str, list[LitDirective]] = {}
    for line in _directive_lines(text, keywords):
        # A command cannot go on past a definition, nor the other way round.
        kind = "RUN:" if line.keyword in SCRIPT_KEYWORDS else line.keyword
        group = unfinished.pop(kind, [])
        if not group or group[0].keyword != line.keyword:
            groups.append(group := [])
        group.append(line)
        if line.loose_end is not None:
            unfinished[kind] = group
    return [group[0] if len(group) == 1 else _joined(group) for group in groups]


def scripts_in(directives: Sequence[LitDirective]) -> Iterator[Script]:
    """A line with `%if` gives a script for each way that its conditions can turn out."""
    features: _Features | None = None
    definitions: dict[str, Excerpt] = {}
    for keyword, span, value, _ in directives:
        if keyword in ("DEFINE:", "REDEFINE:") and "=" in value.text:
            equals = value.text.index("=")
            definitions[value.text[:equals].strip()] = value.cut(equals + 1).stripped()
        elif keyword == "RUN:":
            script = _substituted(value, definitions)
            if "%if " not in script.text:
                yield Script(span, script)
                continue
            features = features or _known_features(directives)
            yield from (Script(span, variant) for variant in _variants(script, features))


def is_expected_to_fail(directives: Sequence[LitDirective]) -> bool:
    """Whether `XFAIL:` holds wherever the test runs. Under a mere condition it must still pass elsewhere."""
    conditions = list(_conditions(directives, "XFAIL:"))
    features = _known_features(directives) if conditions else {}
    return any(each == "*" or _truth(each, features) for each in conditions)


def _directive_lines(text: str, keywords: list[tuple[int, str]]) -> Iterator[LitDirective]:
    """lit takes the first keyword of a line, wherever in the line it is."""
    end = 0
    for start, keyword in keywords:
        if start < end:
            continue
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        line = text[start:end].rstrip()
        span = Span(start, start + len(line))
        value = Excerpt.at(start + len(keyword), line[len(keyword) :].removesuffix("\\"))
        if keyword != "END.":
            yield LitDirective(keyword, span, value, span.end - 1 if line.endswith("\\") else None)
        elif line == keyword:
            yield LitDirective(keyword, span, value)
            return


def _joined(lines: list[LitDirective]) -> LitDirective:
    first, last = lines[0], lines[-1]
    value = Excerpt.joined(line.value for line in lines)
    return LitDirective(first.keyword, Span(first.span.start, last.span.end), value, last.loose_end)


def _substituted(script: Excerpt, definitions: dict[str, Excerpt]) -> Excerpt:
    for name, value in reversed(definitions.items()) if "%{" in script.text else ():
        count = script.text.count(name) if name else 0
        # The bound stops definitions that double each other.
        if count and len(script.text) + count * len(value.text) < _LONGEST_SCRIPT:
            first, *rest = script.split(name)
            script = Excerpt.joined([first, *(each for part in rest for each in (value, part))])
    return script


def _variants(script: Excerpt, features: _Features) -> Iterator[Excerpt]:
    conditions = (mark[1].strip() for mark in CONDITIONAL.finditer(script.text) if mark[1] is not None)
    truths = {condition: _truth(condition, features) for condition in conditions}
    choices = [(True, False) if truth is None else (truth,) for truth in truths.values()]
    # An ordinary build has few features, so that outcome is kept when there are too many to try.
    outcomes = [*islice(product(*choices), _MOST_VARIANTS), tuple(choice[-1] for choice in choices)]
    variants = (_taken(script, dict(zip(truths, each, strict=True))) for each in outcomes)
    yield from {variant.text: variant for variant in variants}.values()


def _taken(script: Excerpt, outcome: dict[str, bool]) -> Excerpt:
    """The script with only the branches that are taken."""
    kept: list[Excerpt] = []
    is_taken = [True]
    done = 0
    for mark in CONDITIONAL.finditer(script.text):
        if mark[0] == "%%" or (mark[1] is None and len(is_taken) == 1):
            continue
        if is_taken[-1]:
            kept.append(script.cut(done, mark.start()))
        done = mark.end()
        if mark[1] is not None:
            is_taken.append(is_taken[-1] and outcome[mark[1].strip()])
        elif mark[2]:
            is_taken[-1] = is_taken[-2] and not is_taken[-1]
        else:
            is_taken.pop()
    return Excerpt.joined([*kept, script.cut(done)] if is_taken[-1] else kept)


def _conditions(directives: Sequence[LitDirective], keyword: str) -> Iterator[str]:
    for directive in directives:
        if directive.keyword == keyword:
            yield from filter(None, map(str.strip, directive.value.text.split(",")))


def _known_features(directives: Sequence[LitDirective]) -> _Features:
    features = {}
    for keyword, holds, joint in ("REQUIRES:", True, "&&"), ("UNSUPPORTED:", False, "||"):
        for condition in _conditions(directives, keyword):
            tokens = CONDITION_TOKEN.findall(condition)
            if {"&&", "||", "("}.intersection(tokens) <= {joint}:
                for term in "".join(tokens).split(joint):
                    features[term.lstrip("!")] = holds != term.startswith("!")
    return features | {"true": True, "false": False}


def _truth(condition: str, features: _Features) -> bool | None:
    """None if it depends on the build."""
    # With 0 for false, 1 for unknown and 2 for true, `&&` is the least and `||` the greatest.
    best, current, is_negated = 0, 2, False
    outer: list[tuple[int, int, bool]] = []
    for token in CONDITION_TOKEN.findall(condition):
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
    return None if outer or not CONDITION_TOKEN.search(condition) else (False, None, True)[max(best, current)]
