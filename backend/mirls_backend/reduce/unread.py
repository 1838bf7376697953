"""What mirls has no model of in a file, and so can remove only a line at a time, or not at all."""

import re

from mirls_backend.engine import CheckedFile
from mirls_backend.engine.rules import INTERNAL_ERROR, NOT_CHECKED, NOT_MIR
from mirls_backend.readers.yaml_problems import YAML_SYNTAX
from mirls_grammar.text import line_around


def why_it_is_refused(checked: CheckedFile) -> str:
    """Empty if there is something to reduce."""
    if re.search(r"(?m)^(?:name|body) *:", checked.text) or checked.module:
        return ""
    for found in checked.diagnostics:
        if found.rule in (NOT_MIR, NOT_CHECKED):
            return "; ".join(filter(None, (found.message, found.help)))
    return "" if any(each.name for each in checked.documents) else "there is no machine function in it"


def what_is_unread(checked: CheckedFile) -> str:
    """The first such thing, as in "mirls cannot read ...". Empty if there is none."""
    if checked.functions and checked.choice.subtarget is None:
        return "the instructions, since it does not know the target"
    unread_lines = {
        line_around(checked.text, offset + source.line_start(each)).start
        for offset, source in checked.functions
        for each in source.function.broken.instructions
        if each.operation.is_unread
    }
    for found in checked.diagnostics:
        is_unread = (
            found.rule.severity == "error"
            and line_around(checked.text, found.span.start).start in unread_lines
        )
        if is_unread or found.rule in (YAML_SYNTAX, NOT_MIR, NOT_CHECKED, INTERNAL_ERROR):
            return f"line {checked.position(found.span.start)[0] + 1} ({found.message})"
    return f"line {checked.position(min(unread_lines))[0] + 1}" if unread_lines else ""
