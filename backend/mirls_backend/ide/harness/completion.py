"""What may be typed in a `RUN:` or FileCheck line."""

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.completion import Completions, best_of
from mirls_backend.ide.completion.spots import spot_at
from mirls_backend.ide.harness.check_completion import at_opening, in_pattern
from mirls_backend.ide.harness.places import directive_at, lit_directive_at
from mirls_backend.ide.harness.run_completion import in_lit_line
from mirls_grammar.text import Span, line_around


def harness_completions(analysis: CheckedFile, offset: int) -> Completions | None:
    """None if the place is in no such line."""
    line = line_around(analysis.text, offset)
    before, after = analysis.text[line.start : offset], analysis.text[offset : line.end]
    offer = at_opening(analysis, before, after)
    if not offer and (lit_directive := lit_directive_at(analysis, offset)):
        offer = in_lit_line(analysis, lit_directive, before, offset)
    if not offer and (directive := directive_at(analysis, offset)) and directive.head_span.end <= offset:
        offer = in_pattern(analysis, directive, offset)
    if not offer:
        return None
    typed, items = offer
    spot = spot_at(analysis, offset)._replace(
        span=Span(offset - len(typed), offset), typed=typed, region="prose"
    )
    # Quotes and backslashes may come between a word and the text that it is read from.
    return best_of(spot, items if before.endswith(typed) else ())
