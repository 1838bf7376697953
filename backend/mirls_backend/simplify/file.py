"""Puts the simplified parts of a file together."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from textwrap import indent
from typing import NamedTuple

from mirls_backend.engine import CheckedFile, Engine, Options, TargetFlags
from mirls_backend.engine.functions import Pause
from mirls_backend.following.messages import Messages
from mirls_backend.following.result import Following, lines_named, note_of
from mirls_backend.readers.header.slot_places import SLOT_PLACE
from mirls_backend.simplify.asked import without_ir, without_other_functions
from mirls_backend.simplify.choice import NotSimplifiedError, chosen_functions, first_error
from mirls_backend.simplify.comments import comments_for_tools, comments_of_ir, comments_of_yaml
from mirls_backend.simplify.function import SimplifiedFunction, simplified_function
from mirls_backend.simplify.ir_module import KeptIr
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.needs import NOTHING, Needs
from mirls_backend.simplify.run_line import flags_without_ir, with_run_line
from mirls_backend.simplify.stale import stale_checks
from mirls_backend.simplify.stubs import stub_ir
from mirls_backend.source.file_check import Check, checks_in
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import apply_edits
from mirls_grammar.ir.module import scan_ir


class Simplified(NamedTuple):
    text: str
    stale_lines: tuple[int, ...]
    """The FileCheck lines of `text`, counted from 1, that spell something which is gone or renumbered."""
    note: str
    """Why the FileCheck lines may need updating; empty if they do not."""


class _Attempt(NamedTuple):
    result: CheckedFile
    stale: dict[Check, Needs]


def simplify(
    checked: CheckedFile,
    options: Options,
    function_name: str | None = None,
    *,
    drops_ir: bool = False,
    pause: Pause = lambda: None,
) -> Simplified:
    """The whole file, or one function of it. Comments stay, and so does what FileCheck looks at."""
    checked = _with_slot_places_mended(checked, options)
    chosen_functions(checked, function_name)
    checked, reasons = _with_checks_following(checked, options, function_name, drops_ir)
    needs = _needed_by_commands(checked)
    # Keeping one part may show that another is needed.
    while True:
        result, stale = _attempt(checked, options, function_name, drops_ir, needs, pause)
        more = reduce(or_, stale.values(), needs)
        if more == needs and Needs.BLOCKS in reduce(or_, stale.values(), NOTHING):
            more |= Needs.IR
        if more == needs:
            break
        needs = more
    lines = tuple(result.position(check.start)[0] + 1 for check in stale)
    if lines:
        reasons.insert(
            0, f"{lines_named(lines)} of the result {'spell' if lines[1:] else 'spells'} what is gone"
        )
    reasons += _harm_to_commands(checked, result)
    if drops_ir and checked.module and checks_in(result):
        reasons.append("without the IR, llc may make other code")
    has_returns = checked.text.partition("\n")[0].endswith("\r")
    return Simplified(
        result.text.replace("\n", "\r\n") if has_returns else result.text, lines, note_of(reasons)
    )


def _attempt(
    checked: CheckedFile,
    options: Options,
    function_name: str | None,
    drops_ir: bool,
    needs: Needs,
    pause: Pause,
) -> _Attempt:
    sources, module = chosen_functions(checked, function_name), checked.module
    functions = [source.function for source in sources]
    keeps_registers = Needs.REGISTERS in needs
    if module and not drops_ir:
        kept_ir = KeptIr(module, functions, needs, keeps_others=function_name is None)
        simplified = [
            simplified_function(source, kept_ir.kept_by(source.function)._replace(registers=keeps_registers))
            for source in _pausing(sources, pause)
        ]
        flags, ir = checked.choice.flags, kept_ir.text(simplified)
    else:
        keeps_debug = Needs.IR in needs and not drops_ir
        keeps_blocks = Needs.BLOCKS in needs and not drops_ir
        kept = Kept(not drops_ir, keeps_blocks, keeps_debug, registers=keeps_registers)
        simplified = [simplified_function(source, kept) for source in _pausing(sources, pause)]
        flags, keeps_cpu = flags_without_ir(checked, functions)
        ir = stub_ir(simplified, module or scan_ir(""), keeps_cpu=keeps_cpu) if drops_ir else ""
    text = with_run_line("".join(_pieces(checked, ir, simplified)), flags, checked)
    # What showed the version may be among the defaults that are gone.
    version = checked.llvm.version if checked.llvm.origin == "file" else None
    result = Engine(options.with_llvm(version)._replace(target=TargetFlags())).analyze(text, pause=pause)
    if problem := first_error(result, result.diagnostics):
        raise NotSimplifiedError(f"the simplified file would have an error, so it is left alone: {problem}")
    lost = {each.source.function.name: each.lost for each in simplified}
    return _Attempt(result, dict(stale_checks(checked, result, lost)))


def _with_checks_following(
    checked: CheckedFile, options: Options, function_name: str | None, drops_ir: bool
) -> tuple[CheckedFile, list[str]]:
    if Messages(checked.harness).positions and any(run.expects_failure for run in checked.harness.run_lines):
        raise NotSimplifiedError("the test checks the line and column of an error, which would move")
    following = Following(checked)
    if function_name is not None and len(checked.functions) > 1:
        without_other_functions(checked, function_name, following)
    if drops_ir:
        without_ir(checked, following)
    if edits := following.edits:
        checked = Engine(options).analyze(apply_edits(checked.text, edits))
    return checked, following.reasons


def _needed_by_commands(checked: CheckedFile) -> Needs:
    """Only the first llc command is told the target, and llc prints functions in the order of the IR."""
    runs, module = checked.harness.run_lines, checked.module
    starts = [ir.span.start for placed in checked.functions if (ir := placed.function.ir)]
    needs_triple = module and "target triple" in module.text and any(not run.triple for run in runs[1:])
    return Needs.OUTLINE if needs_triple or (checks_in(checked) and starts != sorted(starts)) else NOTHING


def _harm_to_commands(old: CheckedFile, new: CheckedFile) -> Iterator[str]:
    harness = new.harness
    if [each.pattern for each in old.harness.directives] != [each.pattern for each in harness.directives]:
        yield "a FileCheck line that shared its line with code is gone"
    for command in harness.file_checks:
        used = {each.prefix for each in harness.directives_of(command)}
        unused = [prefix for prefix in command.prefixes if prefix not in used]
        if unused and harness.checked_span(command) and not (used and command.has("allow-unused-prefixes")):
            yield f"no line has the prefix `{unused[0]}`"
    if any(run.input == "sed" for run in harness.run_lines):
        yield "`sed` edits the file"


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
    for offset, document in zip(checked.offsets, checked.documents, strict=True):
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
            yield from comments_for_tools(text, offset, checked.harness)
