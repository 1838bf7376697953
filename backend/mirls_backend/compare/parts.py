"""Cuts a checked file into what is compared one with another."""

from collections.abc import Sequence
from typing import NamedTuple

from mirls_backend.compare.changes import Line
from mirls_backend.compare.rows import NOTHING, Listing, Meaning, Page, Row
from mirls_backend.compare.text import text_listing
from mirls_backend.engine import CheckedFile
from mirls_backend.engine.documents import CheckedDocument
from mirls_backend.engine.rules import INTERNAL_ERROR, NOT_CHECKED, NOT_MIR
from mirls_backend.readers.yaml_problems import YAML_SYNTAX
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.documents import content_start
from mirls_grammar.text import Span

_UNREAD = (INTERNAL_ERROR, NOT_CHECKED, NOT_MIR, YAML_SYNTAX)


class Document:
    def __init__(self, document: CheckedDocument, first_line: int, *, is_ir: bool) -> None:
        self.page = Page(document.text, first_line)
        self.first_line = first_line
        self.name = document.name or ""
        self.is_mir = is_ir or document.name is not None
        self.source = document.checked.source if document.checked else None
        self.is_read = not any(each.rule in _UNREAD for each in document.diagnostics)
        """Otherwise any part of it may have been passed over."""
        self._document = document

    @property
    def errors(self) -> list[Diagnostic]:
        """Those that were found in reading it. The checks' own follow from what it means."""
        checked = self._document.checked
        rules = {finding.rule.name for finding in checked.read.findings} if checked else set()
        found = self._document.diagnostics
        errors = (each for each in found if each.rule.severity == "error")
        return [each for each in errors if each.rule.name in rules or each.rule in _UNREAD]

    def name_line(self) -> tuple[Line, ...]:
        return self.page.lines_of([Row(Meaning(""), self._document.name_span, "header")])


class Part(NamedTuple):
    ir: Document | None = None
    functions: Sequence[Document] = ()
    text: Listing = NOTHING
    """If it is not MIR."""


def holds_mir(file: CheckedFile) -> bool:
    has_ir = any(part.module for part in file.parts)
    return has_ir or any(source.header.get("body") for _, source in file.functions)


def parts_of(file: CheckedFile) -> dict[str, Part]:
    """By the names that `split-file` gives them. A file that is not split is one part with no name."""

    checks = {directive.line_start for directive in file.harness.directives} if file.harness.parts else ()

    def text(span: Span) -> Listing:
        """Its FileCheck lines are compared with the others."""
        page, rows, _ = text_listing(Page(span.of(file.text), file.position(span.start)[0]))
        return Listing(page, [row for row in rows if span.start + row.span.start not in checks])

    if not (file.parts[0].documents or file.harness.parts):
        return {"": Part(text=text(Span(0, len(file.text))))}
    names = {span: name for name, span in file.harness.parts}
    found: dict[Span, Part] = {}
    for part in file.parts:
        ir, functions = None, list[Document]()
        for index in part.documents:
            each = file.documents[index]
            is_ir = part.module is not None and not (ir or functions) and each.text == part.module.text
            document = Document(each, file.position(file.offsets[index])[0], is_ir=is_ir)
            if is_ir:
                ir = document
            elif content_start(each.text, 0, len(each.text)) < len(each.text):
                functions.append(document)
        found[part.span] = Part(ir, functions)
    if found.keys() <= names.keys():
        found = {span: found.get(span) or Part(text=text(span)) for span in names}
    parts: dict[str, Part] = {}
    for span, each_part in found.items():
        name = names.get(span, "")
        parts[f"{name} (line {file.position(span.start)[0]})" if name in parts else name] = each_part
    return parts
