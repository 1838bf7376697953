"""The action that turns a dump into a test."""

from mirls_backend.engine import Analysis, Options
from mirls_backend.ide.rewrites import Rewrite, edits_between
from mirls_backend.simplify import NotSimplifiedError, simplify


def simplifications(analysis: Analysis, options: Options) -> list[Rewrite]:
    """None for a file that is as short as it can be."""
    rewrite = Rewrite("simplify", "Simplify this test", is_repair=False)
    try:
        text = simplify(analysis, options)
    except NotSimplifiedError as refusal:
        return [rewrite._replace(refusal=str(refusal))]
    is_shorter = len(text) < len(analysis.text)
    return [rewrite._replace(edits=edits_between(analysis.text, text))] if is_shorter else []
