"""Which functions are simplified, and what stands in the way."""

from collections.abc import Iterable

from mirls_backend.engine import CheckedFile
from mirls_backend.engine.rules import NEWER_NAME, NEWER_OPERANDS
from mirls_backend.model.spelling import one_of, similar_names
from mirls_backend.readers.header.rules import NEWER_KEY
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.source.map import SourceMap
from mirls_grammar.documents import split_documents
from mirls_grammar.text import Span


class NotSimplifiedError(Exception):
    """The message says why, for the user."""


def chosen_functions(checked: CheckedFile, name: str | None) -> list[SourceMap]:
    if len(checked.parts) > 1:
        raise NotSimplifiedError("a file that `split-file` cuts up cannot be simplified; take one part out")
    functions = checked.model.functions
    chosen = [source for _, source in checked.functions if name in (None, source.function.name)]
    places = _places_of(checked, name) if name is not None else []
    findings = [
        found
        for found in checked.diagnostics
        if not places or any(place.touches(found.span.start) for place in places)
    ]
    if problem := first_error(checked, findings):
        raise NotSimplifiedError(f"the file has an error, which must be fixed first: {problem}")
    if name is None or not chosen:
        _refuse_unread(checked)
    if not functions:
        raise NotSimplifiedError("there is no machine function")
    _refuse_opaque(checked, chosen)
    if not chosen:
        like = similar_names(name or "", (function.name for function in functions))
        raise NotSimplifiedError(
            f"there is no function `{name}`" + (f"; did you mean {one_of(like)}?" if like else "")
        )
    return chosen


def first_error(checked: CheckedFile, findings: Iterable[Diagnostic]) -> str:
    return next((_described(checked, found) for found in findings if found.rule.severity == "error"), "")


def _described(checked: CheckedFile, found: Diagnostic) -> str:
    return f"line {checked.position(found.span.start)[0] + 1}: {found.message}"


def _places_of(checked: CheckedFile, name: str) -> list[Span]:
    """A function's documents and its IR. Whether the rest of the IR matters shows in the result."""
    places = [
        Span(offset, offset + len(document.text) - 1)
        for offset, document in zip(checked.offsets, checked.documents, strict=True)
        if document.name == name
    ]
    ir = checked.module and checked.module.functions.get(name)
    return [*places, ir.definition.shifted(checked.module_offset)] if ir and places else places


def _refuse_opaque(checked: CheckedFile, sources: list[SourceMap]) -> None:
    """Without tables there is no telling which successors, keys or live-ins may go."""
    if checked.choice.subtarget is None:
        raise NotSimplifiedError("the target is not known; name it with `--triple`, or import its tables")
    chosen = set(sources)
    for offset, document in zip(checked.offsets, checked.documents, strict=True):
        for found in document.diagnostics if document.checked and document.checked.source in chosen else ():
            if found.rule in (NEWER_NAME, NEWER_OPERANDS, NEWER_KEY):
                problem = _described(checked, checked.place(found, offset))
                raise NotSimplifiedError(f"the function is beyond the tables at hand: {problem}")


def _refuse_unread(checked: CheckedFile) -> None:
    """A function that was not read cannot be written again."""
    for offset, text, kind in split_documents(checked.text):
        if kind == "function" and checked.function_at(offset) is None:
            found = next(
                (each for each in checked.diagnostics if 0 <= each.span.start - offset < len(text)), None
            )
            if found and found.rule.severity != "hint":
                raise NotSimplifiedError(f"a function cannot be read: {_described(checked, found)}")
            if checked.functions:
                raise NotSimplifiedError(
                    f"the function on line {checked.position(offset)[0] + 1} cannot be read"
                )
