"""The lists whose entries have an `id` for the body to refer to."""

from collections.abc import Iterator

from mirls_backend.model.findings import Related
from mirls_backend.model.place import line_of
from mirls_backend.readers.body.rules import REDEFINITION
from mirls_backend.readers.header.schema import Fields, Reading
from mirls_grammar.text import Span
from mirls_grammar.yaml import Sequence


def entries_of(owner: Fields, key: str, reading: Reading) -> list[Fields]:
    """Notes in the draft if any have been lost to an error."""
    entries = owner.get(key, [])
    node = owner.node.get(key) if key in owner else None
    if entries is None or (isinstance(node, Sequence) and len(node.items) > len(entries)):
        reading.draft.has_lost_keys = True
    return entries or []


def numbered_entries(owner: Fields, key: str, prefix: str, reading: Reading) -> Iterator[tuple[str, Fields]]:
    """Each entry with the name that the body knows it by. Repeats are reported."""
    spans: dict[int, Span] = {}
    for entry in entries_of(owner, key, reading):
        number = entry.get("id")
        if number is None:
            reading.draft.has_lost_keys = True
        elif number in spans:
            report_redefinition(f"{prefix}{number}", entry.span("id"), spans[number], reading)
            # It was most likely meant to be the entry that the body will now find missing.
            reading.draft.has_lost_keys = True
        else:
            spans[number] = reading.draft.declarations[f"{prefix}{number}"] = entry.span("id")
            yield f"{prefix}{number}", entry


def report_redefinition(name: str, span: Span, first: Span, reading: Reading) -> None:
    message = f"`{name}` is already defined on {line_of(first)}"
    reading.report.add(REDEFINITION, span, message, related=[Related(first, "the first")])
