"""The actions that turn a dump into a test."""

from collections.abc import Iterator
from functools import partial

from mirls_backend.engine import CheckedFile, Options
from mirls_backend.ide.proposal import Outcome, Plan, edits_between


def simplifications(analysis: CheckedFile, options: Options, offset: int) -> Iterator[Plan]:
    simplified = partial(_simplified, analysis, options)
    yield Plan("simplify", "Simplify this test", simplified)
    if (placed := analysis.function_at(offset)) and len(analysis.functions) > 1:
        name = placed.function.name
        yield Plan("simplify-function", f"Simplify, and keep only `{name}`", partial(simplified, name))
    if analysis.module:
        yield Plan("simplify-drop-ir", "Simplify, and drop the IR", partial(simplified, drops_ir=True))


def _simplified(
    analysis: CheckedFile, options: Options, function_name: str | None = None, *, drops_ir: bool = False
) -> Outcome:
    """There is nothing to do for a file that is as short as it can be."""
    from mirls_backend.simplify import NotSimplifiedError, simplify

    try:
        result = simplify(analysis, options, function_name, drops_ir=drops_ir)
    except NotSimplifiedError as refusal:
        return Outcome(refusal=str(refusal))
    is_shorter = len(result.text) < len(analysis.text)
    return Outcome(edits_between(analysis.text, result.text), result.note) if is_shorter else Outcome()
