"""Puts the simplified parts of a file together."""

from collections.abc import Iterator
from textwrap import indent
from typing import NamedTuple

from mirls_backend.engine import CheckedFile, Engine, Options, TargetFlags
from mirls_backend.engine.functions import Pause
from mirls_backend.readers.header.slot_places import SLOT_PLACE
from mirls_backend.simplify.choice import NotSimplifiedError, chosen_functions, first_error
from mirls_backend.simplify.comments import comments_for_lit, comments_of_ir, comments_of_yaml
from mirls_backend.simplify.function import SimplifiedFunction, simplified_function
from mirls_backend.simplify.ir_module import KeptIr
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.run_line import flags_without_ir, with_run_line
from mirls_backend.simplify.stale import stale_lines
from mirls_backend.simplify.stubs import stub_ir
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import apply_edits
from mirls_backend.source.wording import listed
from mirls_grammar.ir.module import scan_ir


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
    checked: CheckedFile,
    options: Options,
    function_name: str | None = None,
    *,
    drops_ir: bool = False,
    pause: Pause = lambda: None,
) -> Simplified:
    """The whole file, or one function of it. Comments stay, in their order."""
    checked = _with_slot_places_mended(checked, options)
    sources, module = chosen_functions(checked, function_name), checked.module
    functions = [source.function for source in sources]
    if module and not drops_ir:
        kept_ir = KeptIr(module, functions, keeps_others=function_name is None)
        simplified = [
            simplified_function(source, kept_ir.kept_by(source.function))
            for source in _pausing(sources, pause)
        ]
        flags, ir = checked.choice.flags, kept_ir.text(simplified)
    else:
        simplified = [
            simplified_function(source, Kept(ir=not drops_ir)) for source in _pausing(sources, pause)
        ]
        flags, keeps_cpu = flags_without_ir(checked, functions)
        ir = stub_ir(simplified, module or scan_ir(""), keeps_cpu=keeps_cpu) if drops_ir else ""
    text = with_run_line("".join(_pieces(checked, ir, simplified)), flags, checked)
    # What showed the version may be among the defaults that are gone.
    version = checked.llvm.version if checked.llvm.origin == "file" else None
    result = Engine(options.with_llvm(version)._replace(target=TargetFlags())).analyze(text, pause=pause)
    if problem := first_error(result, result.diagnostics):
        raise NotSimplifiedError(f"the simplified file would have an error, so it is left alone: {problem}")
    lost = {each.source.function.name: each.lost for each in simplified}
    left_out = {document.name for document in checked.documents if document.name} - lost.keys()
    has_returns = checked.text.partition("\n")[0].endswith("\r")
    return Simplified(
        text.replace("\n", "\r\n") if has_returns else text, stale_lines(result, lost, left_out, module)
    )


def _pausing(sources: list[SourceMap], pause: Pause) -> Iterator[SourceMap]:
    for source in sources:
        pause()
        yield source


def _with_slot_places_mended(checked: CheckedFile, options: Options) -> CheckedFile:
    """This error is in what llc itself writes."""
    fixes = [fix for found in checked.diagnostics for fix in found.fixes if fix.name == SLOT_PLACE]
    edits = [edit for fix in fixes for edit in fix.edits]
    return Engine(options).analyze(apply_edits(checked.text, edits)) if edits else checked


def _pieces(checked: CheckedFile, ir: str, functions: list[SimplifiedFunction]) -> Iterator[str]:
    """The IR goes before the first function."""
    ir_document = f"--- |\n{indent(ir, '  ')}\n...\n" if ir else ""
    texts = {function.source: function.text for function in functions}
    for document in checked.documents:
        source, text = document.checked.source if document.checked else None, document.text
        if checked.module and text == checked.module.text:
            yield from comments_of_ir(checked.module)
        elif source and source in texts:
            start, end = source.body_span if source.function.blocks else (len(text), len(text))
            yield ir_document
            yield from (*comments_of_yaml(text[:start]), texts[source], *comments_of_yaml(text[end:]))
            ir_document = ""
        elif document.name is None:
            yield from comments_of_yaml(text)
        else:
            yield from comments_for_lit(text)
