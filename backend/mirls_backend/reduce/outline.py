"""The steps that remove comments, whole functions, and lines that mirls has no model of."""

import re
from collections.abc import Callable, Iterator

from mirls_backend.engine import CheckedFile
from mirls_backend.reduce.parts import Parts, deletions
from mirls_backend.simplify.ir_module import declaration_of
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.documents import split_documents
from mirls_grammar.harness.update_note import script_in_note
from mirls_grammar.ir.words import unquote
from mirls_grammar.text import Span

_FOR_LIT = re.compile(r"\b(?:RUN|REQUIRES|UNSUPPORTED|XFAIL|(?:RE)?DEFINE):")
_COMMENT = re.compile(r"^[ \t]*+[#;].*\n?", re.MULTILINE)
_FIRST_LABEL = re.compile(r"^body:.*\n(?:[ \t]*(?:;.*)?\n)*( *bb\.)", re.MULTILINE)
_LINE = re.compile(r".*\n")
_FRAME = re.compile(r"---|\.\.\.|body:|name:")


def comments(checked: CheckedFile, is_kept: Callable[[str], bool]) -> Parts[Span]:
    """FileCheck lines are among them: they describe code that is about to go."""
    found = _COMMENT.finditer(checked.text)
    spans = [
        Span(*each.span())
        for each in found
        if not (_FOR_LIT.search(each[0]) or script_in_note(each[0]) or is_kept(each[0]))
    ]
    return deletions(checked.text, spans)


def functions(checked: CheckedFile) -> Parts[list[TextEdit]]:
    """Their IR becomes a declaration, or llc would make an empty function of it, which crashes passes."""
    declarations = _declarations(checked)
    names = {
        offset: document.name for offset, document in zip(checked.offsets, checked.documents, strict=True)
    }
    items = []
    for offset, text, kind in split_documents(checked.text):
        # The comments around it may be RUN lines.
        start, end = re.search(r"(?m)^[^#\n]", text), re.search(r"(?m)^\.\.\..*\n?", text)
        span = Span(start.start() if start else 0, end.end() if end else len(text))
        if kind == "function" and not _FOR_LIT.search(span.of(text)):
            declaration = declarations.pop(names.get(offset) or "", None)
            items.append([TextEdit(span.shifted(offset), ""), *filter(None, [declaration])])
    return Parts(
        items if len(checked.functions) != 1 or items[1:] else [],
        lambda gone: apply_edits(checked.text, [edit for edits in gone for edit in edits]),
    )


def _declarations(checked: CheckedFile) -> dict[str, TextEdit]:
    """For each function that the IR defines."""
    module, edits = checked.module, {}
    for entity in module.entities if module else ():
        if module and entity.body:
            header = module.code[entity.span.start : entity.body.start - 1]
            name = unquote(entity.symbol_span.of(module.code)[1:])
            edits[name] = TextEdit(entity.span.shifted(checked.module_offset), declaration_of(header))
    return edits


def ir_lines(checked: CheckedFile) -> Parts[Span]:
    module = checked.module
    within = Span(0, len(module.text) if module else 0).shifted(checked.module_offset)
    return deletions(checked.text, list(_lines(checked.text, within)), is_screened=True)


def unread_lines(checked: CheckedFile) -> Parts[Span]:
    """In a file with errors, or for an unknown target, the other steps may have missed some."""
    is_understood = checked.choice.subtarget and all(
        found.rule.severity != "error" for found in checked.diagnostics
    )
    spans = [] if is_understood else _lines(checked.text, Span(0, len(checked.text)))
    # The error of a body that has no label could hide behind one that the input has.
    staying = {found.start(1) for found in _FIRST_LABEL.finditer(checked.text)}
    staying |= {found.start() for found in _COMMENT.finditer(checked.text)}
    return deletions(checked.text, [span for span in spans if span.start not in staying])


def _lines(text: str, within: Span) -> Iterator[Span]:
    for line in _LINE.finditer(text, *within):
        if line[0].strip() and not (_FRAME.match(line[0]) or _FOR_LIT.search(line[0])):
            yield Span(*line.span())
