"""A `body:` in quotes, which llc reads like any other. It is checked as the block that it stands for."""

from mirls_backend.model.place import LINE_MARK
from mirls_backend.source.diagnostics import Diagnostic, RelatedSpan
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around
from mirls_grammar.yaml import Mapping, Scalar

_MARKED_OFFSET = lazy_pattern(f"(?<={LINE_MARK})[0-9]+(?={LINE_MARK})")


class QuotedBody:
    def __init__(self, text: str, header: Mapping, body: Scalar) -> None:
        self._span = body.span
        margin = " " * (header.start - line_around(text, header.start).start + 2)
        from textwrap import indent

        block = "|\n" + indent(body.value.lstrip(), margin) + "\n"
        end = line_around(text, body.end - 1).end
        self.text = text[: body.start] + block + text[end:]
        """The document, with a block in place of the string."""
        self._block_end = body.start + len(block)
        self._growth = self._block_end - end

    @staticmethod
    def of(text: str, header: Mapping | None) -> "QuotedBody | None":
        body = header and header.get("body")
        # There are no blocks between braces.
        if header and isinstance(body, Scalar) and body.value.strip() and text[header.start] != "{":
            return QuotedBody(text, header, body)
        return None

    def placed(self, found: Diagnostic) -> Diagnostic:
        """In the document as it is written, where all that is in the body falls on the whole string."""
        fixes = (
            fix._replace(edits=tuple(TextEdit(self._place(span), text) for span, text in fix.edits))
            for fix in found.fixes
            if LINE_MARK not in fix.title
            and all(self._place(span) is not self._span for span, _ in fix.edits)
        )
        return found._replace(
            span=self._place(found.span),
            message=self._worded(found.message),
            help=self._worded(found.help),
            related=tuple(RelatedSpan(self._place(span), self._worded(text)) for span, text in found.related),
            fixes=tuple(fixes),
        )

    def _place(self, span: Span) -> Span:
        if span.end <= self._span.start:
            return span
        return span.shifted(-self._growth) if span.start >= self._block_end else self._span

    def _worded(self, text: str) -> str:
        return _MARKED_OFFSET.sub(
            lambda mark: str(self._place(Span(int(mark[0]), int(mark[0]) + 1)).start), text
        )
