"""The actions that turn a dump into a test."""

from mirls_backend.engine import Analysis, Options
from mirls_backend.ide.rewrites import Rewrite, edits_between
from mirls_backend.simplify import NotSimplifiedError, simplify


def simplifications(analysis: Analysis, options: Options, offset: int = 0) -> list[Rewrite]:
    """None for a file that is as short as it can be."""
    rewrites = _offer(analysis, options, "simplify", "Simplify this test")
    if (placed := analysis.function_at(offset)) and len(analysis.functions) > 1:
        name = placed.function.name
        rewrites += _offer(analysis, options, "simplify-function", f"Simplify, and keep only `{name}`", name)
    if analysis.module:
        rewrites += _offer(analysis, options, "simplify-drop-ir", "Simplify, and drop the IR", drops_ir=True)
    return rewrites


def _offer(
    analysis: Analysis,
    options: Options,
    name: str,
    title: str,
    function: str | None = None,
    *,
    drops_ir: bool = False,
) -> list[Rewrite]:
    try:
        result = simplify(analysis, options, function, drops_ir=drops_ir)
    except NotSimplifiedError as refusal:
        return [Rewrite(name, title, is_repair=False, refusal=str(refusal))]
    if len(result.text) >= len(analysis.text):
        return []
    title += f" ({result.note})" if result.note else ""
    return [Rewrite(name, title, is_repair=False, edits=edits_between(analysis.text, result.text))]
