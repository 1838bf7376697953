"""The lists whose entries have an `id` for the body to refer to."""

from collections.abc import Iterator

from mirls_backend.readers.body.rules import REDEFINITION
from mirls_backend.readers.header.schema import Fields, Reading
from mirls_backend.source.diagnostics import Related, line_of
from mirls_grammar.text import Span
from mirls_grammar.yaml import Sequence


def entries_of(owner: Fields, key: str, reading: Reading) -> list[Fields]:
    """Notes in the function if any have been lost to an error."""
    entries = owner.get(key, [])
    node = owner.node.get(key) if key in owner else None
    if entries is None or (isinstance(node, Sequence) and len(node.items) > len(entries)):
        reading.function.has_broken_header = True
    return entries or []


def numbered_entries(
    owner: Fields, key: str, prefix: str, reading: Reading
) -> Iterator[tuple[str, Span, Fields]]:
    """Each entry with the name that the body knows it by, and the span of its `id`. Repeats are reported."""
    spans: dict[int, Span] = {}
    for entry in entries_of(owner, key, reading):
        number = entry.get("id")
        if number is None:
            reading.function.has_broken_header = True
        elif number in spans:
            report_redefinition(f"{prefix}{number}", entry.span("id"), spans[number], reading)
            # It was most likely meant to be the entry that the body will now find missing.
            reading.function.has_broken_header = True
        else:
            span = spans[number] = entry.span("id")
            yield f"{prefix}{number}", span, entry


def report_redefinition(name: str, span: Span, first: Span, reading: Reading) -> None:
    message = f"`{name}` is already defined on {line_of(first)}"
    reading.report.add(REDEFINITION, span, message, related=[Related(first, "the first")])
