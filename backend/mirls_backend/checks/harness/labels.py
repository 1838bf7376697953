"""Labels that name no function of the file."""

from collections.abc import Iterator

from mirls_backend.checks.harness.rules import UNMATCHABLE_CHECK
from mirls_backend.checks.harness.subject import CheckedTest, is_in_the_input, output_of, spelling_fixes
from mirls_backend.model.spelling import one_of, similar_names
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_LABEL = lazy_pattern(
    r"(?:\{\{\^\}\})?(?:(?P<key>name:[ \t]++)?(?P<name>[a-zA-Z_][\w.$-]*+))(?P<end>:|\{\{ *\$\}\})?"
)
_MADE_BY_LLC = ("OUTLINED_FUNCTION", "__llvm", "__x86", "__mips", "__fn_stub", "__call_stub")
_MOST_REPORTED = 20


def unknown_labels(test: CheckedTest) -> Iterator[Diagnostic]:
    harness = test.harness
    names = {name for name, _ in test.functions}
    if not names or "" in names:
        return
    labels = {
        each.line_start: each
        for found in harness.directive_lists
        for each in found.directives
        if each[2].kind == "LABEL" or "name:" in each[1]
        if each[1].rpartition(" ")[2] not in names and each[2].kind in ("LABEL", "")
    }
    count = 0
    for directive in labels.values():
        label = _LABEL.fullmatch(directive.pattern)
        if (
            label
            and label["name"] not in names
            and (label["key"] or directive.kind == "LABEL")
            and count < _MOST_REPORTED
        ):
            span = Span(*label.span("name")).shifted(directive.pattern_span.start)
            if problem := _problem(test, directive, span, has_key=bool(label["key"]), end=label["end"] or ""):
                count += 1
                yield problem


def _problem(
    test: CheckedTest, directive: Directive, span: Span, *, has_key: bool, end: str
) -> Diagnostic | None:
    harness = test.harness
    name = span.of(harness.text)
    names = [
        *(each for each, _ in test.functions),
        *(each for module in test.modules for each in module.functions),
    ]
    listing = "".join(f"\n{each}" for each in (*names, *_MADE_BY_LLC, ""))
    # A pattern may match a part of a name, and assembly may put `_` before it.
    if ("\n" + name if has_key else name.lstrip("_")) + "\n" * bool(end) in listing:
        return None
    checks = harness.checks_reading(directive)
    outputs = {None if check.has("ignore-case") else output_of(harness, check) for check in checks}
    if None in outputs or name.lstrip("_").startswith(tuple(each.lstrip("_") for each in _MADE_BY_LLC)):
        return None
    # It may be the name of a slot or a global.
    if name not in listing and is_in_the_input(harness, name.lstrip("_"), is_whole=False):
        return None
    if is_in_the_input(harness, name, is_whole=True):
        return None
    meant = similar_names(name, names)
    # Without `name:`, a label may be any key of MIR, or a symbol that llc makes.
    if not (outputs == {"mir"} if has_key else meant and len(name) > 3):
        return None
    meant = meant or (names[:1] if len(test.functions) == 1 else [])
    message = f"the file has no function `{name}`, so this check cannot match"
    message += f"; did you mean {one_of(meant)}?" if meant else ""
    return Diagnostic(UNMATCHABLE_CHECK, span, message, fixes=spelling_fixes(span, meant))
