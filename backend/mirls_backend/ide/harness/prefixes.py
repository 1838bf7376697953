"""A prefix, where commands enable it and where directives have it."""

from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.harness.reader import Harness
from mirls_grammar.text import Span


def prefix_span(directive: Directive) -> Span:
    start = directive.head_span.start
    return Span(start, start + len(directive.prefix))


def prefix_at(harness: Harness, offset: int) -> tuple[str, Span] | None:
    if directive := harness.directive_at(offset):
        return (directive.prefix, prefix_span(directive)) if prefix_span(directive).touches(offset) else None
    given = (prefix for check in harness.file_checks for prefix in check.given_prefixes)
    return next(((each.text, each.span) for each in given if each.text and each.span.touches(offset)), None)


def enablings(harness: Harness, prefix: str) -> list[Span]:
    """Where a command has the default prefix, its program stands for that."""
    spans: set[Span] = set()
    for check in (each for each in harness.file_checks if prefix in each.prefixes):
        words = [each for each in check.given_prefixes if each.text == prefix] or [check.command.program]
        spans.update(word.span for word in words)
    return sorted(spans)


def directives_with(harness: Harness, prefix: str) -> list[Directive]:
    return [each for each in harness.directives if each.prefix == prefix]
