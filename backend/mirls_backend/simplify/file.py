"""Puts the simplified parts of a file together."""

import re
from collections.abc import Iterator
from textwrap import indent
from typing import NamedTuple

from mirls_backend.engine import CheckedFile, Engine, Options, TargetFlags
from mirls_backend.model import Function
from mirls_backend.readers.header.slot_places import SLOT_PLACE
from mirls_backend.simplify.body import simplified_body
from mirls_backend.simplify.choice import NotSimplifiedError as NotSimplifiedError
from mirls_backend.simplify.choice import chosen_functions, first_error
from mirls_backend.simplify.header import simplified_header
from mirls_backend.simplify.ir_module import KeptIr
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.names import Names
from mirls_backend.simplify.run_line import flags_without_ir, with_run_line
from mirls_backend.simplify.stale import lost_in_function, stale_lines
from mirls_backend.simplify.stubs import stub_ir
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import apply_edits
from mirls_backend.source.wording import listed
from mirls_grammar.ir import IrModule, scan_ir
from mirls_grammar.ir.outline import ir_content
from mirls_grammar.ir.words import comments_in

_COMMENT = re.compile(r"^[ \t]*+(#[^\r\n]*)", re.MULTILINE)
_FOR_LIT = re.compile(r"\b(?:RUN|REQUIRES|UNSUPPORTED|XFAIL|(?:RE)?DEFINE):")
_DIRECTIVE = re.compile(r";+ *[A-Z][\w-]*:")
_PRINTED_BY_LLC = re.compile(
    r"/\*|; (?:ModuleID = |Function Attrs: |preds = |No predecessors!|Materializable)"
)


class Simplified(NamedTuple):
    text: str
    stale_lines: tuple[int, ...]
    """The FileCheck lines of `text`, counted from 1, that spell something which is gone or renumbered."""

    @property
    def note(self) -> str:
        """What the user still has to change; empty if nothing."""
        if len(self.stale_lines) > 1:
            return f"FileCheck lines {listed(self.stale_lines)} of the result have gone stale"
        return "".join(f"FileCheck line {line} of the result has gone stale" for line in self.stale_lines)


def simplify(
    source: SourceMap,
    analysis: CheckedFile,
    options: Options,
    function_name: str | None = None,
    *,
    drops_ir: bool = False,
) -> Simplified:
    """The whole file, or one function of it. Comments stay, in their order."""
    analysis = _with_slot_places_mended(analysis, options)
    functions, module = chosen_functions(analysis, function_name), analysis.module
    kept_ir = (
        KeptIr(source, module, functions, keeps_others=function_name is None)
        if module and not drops_ir
        else None
    )
    texts, lost = {}, {}
    for function in functions:
        kept = kept_ir.kept_by(function) if kept_ir else Kept(ir=not drops_ir)
        texts[function], lost[function.name] = _simplified_function(source, kept)
    if kept_ir:
        flags, ir = analysis.choice.flags, kept_ir.text(texts.values())
    else:
        flags, keeps_cpu = flags_without_ir(analysis, functions, analysis.llvm.tables)
        ir = stub_ir(texts, module or scan_ir(""), keeps_cpu=keeps_cpu) if drops_ir else ""
    text = with_run_line("".join(_pieces(source, analysis, ir, texts)), flags, analysis)
    # What showed the version may be among the defaults that are gone.
    version = analysis.llvm.version if analysis.llvm.origin == "file" else None
    result = Engine(options.with_llvm(version)._replace(target=TargetFlags())).analyze(text)
    if problem := first_error(result, result.diagnostics):
        raise NotSimplifiedError(f"the simplified file would have an error, so it is left alone: {problem}")
    left_out = {document.name for document in analysis.documents if document.name} - lost.keys()
    has_returns = analysis.text.partition("\n")[0].endswith("\r")
    return Simplified(
        text.replace("\n", "\r\n") if has_returns else text, stale_lines(result, lost, left_out, module)
    )


def _with_slot_places_mended(analysis: CheckedFile, options: Options) -> CheckedFile:
    """This error is in what llc itself writes."""
    fixes = [fix for found in analysis.diagnostics for fix in found.fixes if fix.name == SLOT_PLACE]
    edits = [edit for fix in fixes for edit in fix.edits]
    return Engine(options).analyze(apply_edits(analysis.text, edits)) if edits else analysis


def _simplified_function(source: SourceMap, kept: Kept) -> tuple[str, set[str]]:
    """Its document, and the spellings that it has lost."""
    function = source.function
    names = Names(source, kept)
    body = simplified_body(source, kept, names) if function.blocks else ""
    text = f"---\n{simplified_header(function, kept, names)}\n" + (f"body: |\n{body}\n" if body else "")
    return f"{text}...\n", lost_in_function(source, body, kept, names)


def _pieces(source: SourceMap, analysis: CheckedFile, ir: str, texts: dict[Function, str]) -> Iterator[str]:
    """The IR goes before the first function."""
    ir_document = f"--- |\n{indent(ir, '  ')}\n...\n" if ir else ""
    for document in analysis.documents:
        function, text = document.function, document.text
        if analysis.module and text == analysis.module.text:
            yield from _comments_of_ir(analysis.module)
        elif function is not None and function in texts:
            start, end = source.body_span if function.blocks else (len(text), len(text))
            yield ir_document
            yield from (*_comments(text[:start]), texts[function], *_comments(text[end:]))
            ir_document = ""
        elif document.name is None:
            yield from _comments(text)
        else:
            yield from (comment for comment in _comments(text) if _FOR_LIT.search(comment))


def _comments(yaml: str) -> list[str]:
    return [f"{comment}\n" for comment in _COMMENT.findall(yaml)]


def _comments_of_ir(module: IrModule) -> list[str]:
    """They move out of the IR. One that only remarks on its line means nothing there."""
    text = module.text
    start, end = ir_content(text)
    ir = text[start:end]
    inside = [
        span.of(ir)
        for span in comments_in(ir)
        if not _PRINTED_BY_LLC.match(ir, *span)
        and (_DIRECTIVE.match(ir, *span) or not ir[ir.rfind("\n", 0, span.start) + 1 : span.start].strip())
    ]
    return [*_comments(text[:start]), *(f"#{each.lstrip(';')}\n" for each in inside), *_comments(text[end:])]
