"""Which functions are simplified, and what stands in the way."""

from collections.abc import Iterable

from mirls_backend.engine import CheckedFile
from mirls_backend.engine.rules import NEWER_NAME, NEWER_OPERANDS
from mirls_backend.model import Function
from mirls_backend.model.spelling import one_of, similar_names
from mirls_backend.readers.header.rules import NEWER_KEY
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.documents import split_documents
from mirls_grammar.text import Span


class NotSimplifiedError(Exception):
    """The message says why, for the user."""


def chosen_functions(analysis: CheckedFile, name: str | None) -> list[Function]:
    if len(analysis.parts) > 1:
        raise NotSimplifiedError("a file that `split-file` cuts up cannot be simplified; take one part out")
    functions = [placed.function for placed in analysis.functions]
    chosen = [function for function in functions if name in (None, function.name)]
    places = _places_of(analysis, name) if name is not None else []
    findings = [
        found
        for found in analysis.diagnostics
        if not places or any(place.touches(found.span.start) for place in places)
    ]
    if problem := first_error(analysis, findings):
        raise NotSimplifiedError(f"the file has an error, which must be fixed first: {problem}")
    if name is None or not chosen:
        _refuse_unread(analysis)
    if not functions:
        raise NotSimplifiedError("there is no machine function")
    _refuse_opaque(analysis, chosen)
    if not chosen:
        like = similar_names(name or "", (function.name for function in functions))
        raise NotSimplifiedError(
            f"there is no function `{name}`" + (f"; did you mean {one_of(like)}?" if like else "")
        )
    return chosen


def first_error(analysis: CheckedFile, findings: Iterable[Diagnostic]) -> str:
    return next((_described(analysis, found) for found in findings if found.rule.severity == "error"), "")


def _described(analysis: CheckedFile, found: Diagnostic) -> str:
    return f"line {analysis.position(found.span.start)[0] + 1}: {found.message}"


def _places_of(analysis: CheckedFile, name: str) -> list[Span]:
    """A function's documents and its IR. Whether the rest of the IR matters shows in the result."""
    places = [
        Span(offset, offset + len(document.text) - 1)
        for offset, document in zip(analysis.offsets, analysis.documents, strict=True)
        if document.name == name
    ]
    ir = analysis.module and analysis.module.functions.get(name)
    return [*places, ir.definition.shifted(analysis.module_offset)] if ir and places else places


def _refuse_opaque(analysis: CheckedFile, functions: list[Function]) -> None:
    """Without tables there is no telling which successors, keys or live-ins may go."""
    if analysis.choice.subtarget is None:
        raise NotSimplifiedError("the target is not known; name it with `--triple`, or import its tables")
    chosen = set(functions)
    for offset, document in zip(analysis.offsets, analysis.documents, strict=True):
        for found in document.diagnostics if document.function in chosen else ():
            if found.rule in (NEWER_NAME, NEWER_OPERANDS, NEWER_KEY):
                problem = _described(analysis, analysis.place(found, offset))
                raise NotSimplifiedError(f"the function is beyond the tables at hand: {problem}")


def _refuse_unread(analysis: CheckedFile) -> None:
    """A function that was not read cannot be written again."""
    for offset, text, kind in split_documents(analysis.text):
        if kind == "function" and analysis.function_at(offset) is None:
            found = next(
                (each for each in analysis.diagnostics if 0 <= each.span.start - offset < len(text)), None
            )
            if found and found.rule.severity != "hint":
                raise NotSimplifiedError(f"a function cannot be read: {_described(analysis, found)}")
            if analysis.functions:
                raise NotSimplifiedError(
                    f"the function on line {analysis.position(offset)[0] + 1} cannot be read"
                )
