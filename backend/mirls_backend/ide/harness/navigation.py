"""From a variable, a prefix or a function's name in a check to its definitions and other mentions."""

import re

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.harness.bindings import variable_at
from mirls_backend.ide.harness.prefixes import directives_with, enablings, prefix_at, prefix_span
from mirls_backend.ide.harness.variables import bound_with, definitions_of
from mirls_backend.ide.navigation import Occurrence
from mirls_backend.ide.outline import function_names
from mirls_grammar.text import Span

_LABELLED = re.compile(r"(?:name:\s*)?([\w.$-]+)")


def harness_occurrences(analysis: CheckedFile, offset: int) -> list[Occurrence]:
    harness = analysis.harness
    if variable := variable_at(harness, offset):
        return [
            Occurrence(each.span, "write" if each.is_definition else "read")
            for each in bound_with(harness, variable)
        ]
    found: list[Occurrence] = []
    if prefix := prefix_at(harness, offset):
        found += [Occurrence(span, "declaration") for span in enablings(harness, prefix[0])]
        found += [Occurrence(prefix_span(each), "read") for each in directives_with(harness, prefix[0])]
    return sorted(found)


def harness_definitions(analysis: CheckedFile, offset: int) -> list[Span]:
    """A prefix leads from a command to its first directive, and from a directive to its commands."""
    harness = analysis.harness
    if variable := variable_at(harness, offset):
        return [each.span for each in definitions_of(harness, variable)]
    directive = harness.directive_at(offset)
    if prefix := prefix_at(harness, offset):
        first = [prefix_span(each) for each in directives_with(harness, prefix[0])[:1]]
        return enablings(harness, prefix[0]) if directive else first
    label = _LABELLED.match(analysis.text, *directive.pattern_span) if directive else None
    if directive and label and Span(*label.span(1)).touches(offset):
        is_function = directive.kind == "LABEL" or label[0] != label[1]
        return [span for name, span in function_names(analysis.text) if is_function and name == label[1]]
    return []
