"""The actions that turn a dump into a test. Few sessions need `simplify`, so it is imported late."""

from collections.abc import Iterator
from functools import partial

from mirls_backend.engine import CheckedFile, Options
from mirls_backend.engine.functions import Pause
from mirls_backend.ide.proposal import Outcome, Plan, edits_between
from mirls_backend.readers.header.slot_places import SLOT_PLACE


def simplifications(analysis: CheckedFile, options: Options, offset: int, pause: Pause) -> Iterator[Plan]:
    simplified, refusal = partial(_simplified, analysis, options, pause), _obstacle(analysis, None)
    yield Plan("simplify", "Simplify this test", simplified, refusal)
    if (placed := analysis.function_at(offset)) and len(analysis.functions) > 1:
        name = placed.function.name
        title = f"Simplify, and keep only `{name}`"
        yield Plan("simplify-function", title, partial(simplified, name), _obstacle(analysis, name))
    if analysis.module:
        title = "Simplify, and drop the IR"
        yield Plan("simplify-drop-ir", title, partial(simplified, drops_ir=True), refusal)


def _obstacle(analysis: CheckedFile, function_name: str | None) -> str:
    from mirls_backend.simplify.choice import NotSimplifiedError, chosen_functions

    # Simplifying mends this error first, which takes a new analysis.
    if any(fix.name == SLOT_PLACE for diagnostic in analysis.diagnostics for fix in diagnostic.fixes):
        return ""
    try:
        chosen_functions(analysis, function_name)
    except NotSimplifiedError as refusal:
        return str(refusal)
    return ""


def _simplified(
    analysis: CheckedFile,
    options: Options,
    pause: Pause,
    function_name: str | None = None,
    *,
    drops_ir: bool = False,
) -> Outcome:
    """There is nothing to do for a file that is as short as it can be."""
    from mirls_backend.simplify import NotSimplifiedError, simplify

    try:
        result = simplify(analysis, options, function_name, drops_ir=drops_ir, pause=pause)
    except NotSimplifiedError as refusal:
        return Outcome(refusal=str(refusal))
    is_shorter = len(result.text) < len(analysis.text)
    return Outcome(edits_between(analysis.text, result.text), result.note) if is_shorter else Outcome()
