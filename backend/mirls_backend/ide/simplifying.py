"""The actions that turn a dump into a test."""

from collections.abc import Callable, Iterator

from mirls_backend.engine import CheckedFile, Options
from mirls_backend.ide.proposal import Proposal, edits_between


def simplifications(
    analysis: CheckedFile, options: Options, offset: int, is_wanted: Callable[[str], bool]
) -> Iterator[Proposal]:
    """Those whose names are wanted. None for a file that is as short as it can be."""
    from mirls_backend.simplify import NotSimplifiedError, simplify

    offers: list[tuple[str, str, str | None, bool]] = [("simplify", "Simplify this test", None, False)]
    if (placed := analysis.function_at(offset)) and len(analysis.functions) > 1:
        name = placed.function.name
        offers.append(("simplify-function", f"Simplify, and keep only `{name}`", name, False))
    if analysis.module:
        offers.append(("simplify-drop-ir", "Simplify, and drop the IR", None, True))
    for name, title, function, drops_ir in (offer for offer in offers if is_wanted(offer[0])):
        try:
            result = simplify(analysis, options, function, drops_ir=drops_ir)
        except NotSimplifiedError as refusal:
            yield Proposal(name, title, is_repair=False, refusal=str(refusal))
            continue
        if len(result.text) < len(analysis.text):
            note = f" ({result.note})" if result.note else ""
            yield Proposal(
                name, title + note, is_repair=False, edits=edits_between(analysis.text, result.text)
            )
