"""Has `simplify` write a candidate anew: with less IR, no default keys, and numbers that count from 0."""

import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import indent

from mirls_backend.engine import CheckedFile
from mirls_backend.reduce.draft import has_label
from mirls_backend.simplify import NotSimplifiedError
from mirls_backend.simplify.comments import comments_of_ir, comments_of_yaml
from mirls_backend.simplify.function import SimplifiedFunction, simplified_function
from mirls_backend.simplify.ir_module import KeptIr
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.needs import NOTHING, Needs
from mirls_backend.simplify.run_line import flags_without_ir, with_run_line
from mirls_backend.simplify.stubs import stub_ir
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions import mentions
from mirls_backend.source.mentions.symbols import NUMBERED_KINDS
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.documents import split_documents
from mirls_grammar.ir.module import IrModule, scan_ir
from mirls_grammar.ir.words import quoted


def tidied(checked: CheckedFile) -> Iterator[str]:
    """From the one that keeps least. Unlike `simplify` it takes a file with errors, if that can be read."""
    if not _can_be_written_anew(checked):
        return
    sources = [source for _, source in checked.functions]
    functions = [source.function for source in sources]
    module = checked.module or scan_ir("")
    bare = [simplified_function(source, Kept()) for source in sources]
    if not checked.module:
        yield _assembled(checked, "", bare)
        return
    # The test may or may not read the RUN line, so the target is tried there and in the IR.
    for stubs in dict.fromkeys(("", stub_ir(bare, module, keeps_cpu=False))):
        for flags in dict.fromkeys((checked.choice.flags, flags_without_ir(checked, functions)[0])):
            with suppress(NotSimplifiedError):
                yield with_run_line(_assembled(checked, stubs, bare), flags, checked)
    yield _assembled(checked, _stubs_with_target(bare, module), bare)
    if any(each.is_debug for function in functions for each in function.instructions()):
        debugged = [simplified_function(source, Kept(debug_information=True)) for source in sources]
        yield _assembled(checked, _stubs_with_target(debugged, module), debugged)
    for needs in (NOTHING, Needs.IR) if _has_valid_ir(checked) else ():
        ir = KeptIr(module, functions, needs | Needs.OUTLINE, keeps_others=False)
        fuller = [simplified_function(source, ir.kept_by(source.function)) for source in sources]
        yield _assembled(checked, ir.text(fuller), fuller)


def _can_be_written_anew(checked: CheckedFile) -> bool:
    written = sum(kind == "function" for _, _, kind in split_documents(checked.text))
    return (
        len(checked.parts) == 1
        and checked.choice.subtarget is not None
        and 0 < len(checked.functions) == written
        and all(_has_outline(source) for _, source in checked.functions)
    )


def _has_valid_ir(checked: CheckedFile) -> bool:
    own = (each for each in checked.documents if checked.module and each.text == checked.module.text)
    return all(found.rule.severity != "error" for each in own for found in each.diagnostics)


def _has_outline(source: SourceMap) -> bool:
    """Whether its header and labels can be read."""
    broken, blocks = source.function.broken, source.function.blocks
    return not (broken.header or broken.frame or broken.labels) and (
        not blocks or has_label(source, blocks[0])
    )


def _stubs_with_target(functions: list[SimplifiedFunction], module: IrModule) -> str:
    names = (each.source.function.name for each in functions)
    plain = "\n".join(f"define void @{quoted(name)}() {{ unreachable }}" for name in names)
    triple = re.findall(r"(?m)^ *(target triple.*)", module.text)
    return "\n".join([*triple, stub_ir(functions, module, keeps_cpu=True) or plain])


def _assembled(checked: CheckedFile, ir: str, functions: list[SimplifiedFunction]) -> str:
    """The comments outside bodies come first."""
    comments = []
    for document in checked.documents:
        text = document.text
        if checked.module and text == checked.module.text:
            comments += comments_of_ir(checked.module)
        else:
            start, end = document.checked.source.body_span if document.checked else (0, 0)
            comments += comments_of_yaml(text[:start]) + comments_of_yaml(text[end:])
    ir_document = f"--- |\n{indent(ir, '  ')}\n...\n" if ir else ""
    return "".join([*comments, ir_document, *(function.text for function in functions)])


def renumbered(checked: CheckedFile) -> str:
    """Registers count in the order of the text, and all else in the order in which it is declared."""
    edits = []
    for offset, source in checked.functions:
        numbers: dict[str, dict[str, int]] = {kind: {} for kind in ("%", *NUMBERED_KINDS)}
        named = (each for each in mentions(source) if each.symbol.kind in numbers)
        for symbol, _, span, _ in sorted(named, key=lambda each: (each.access != "declaration", each.span)):
            if symbol.name.isdecimal():
                own = numbers[symbol.kind]
                edits.append(TextEdit(span.shifted(offset), str(own.setdefault(symbol.name, len(own)))))
    return re.sub(r"\n\s*\n", "\n\n", apply_edits(checked.text, edits))
