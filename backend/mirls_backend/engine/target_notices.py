"""Says once what is not known of a file's target, and what to do about it."""

import re
from collections.abc import Iterator

from mirls_backend.engine.checked_file import CheckedFile, Part
from mirls_backend.engine.rules import IMPORT_ADVICE, MISSPELT_TARGET, TEMPLATE, UNKNOWN_TARGET
from mirls_backend.engine.strangers import Stranger, strange_architecture, strangers_in
from mirls_backend.model.spelling import one_of
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span

_NAMING_ADVICE = (
    "name it in a `# RUN: llc -mtriple=...` line, with `--triple`, or under `[target]` in mirls.toml"
)
_UNCHECKED = "so opcodes, physical registers and classes are not checked"


def target_notices(analysis: CheckedFile, part: Part, first_name: Span) -> Iterator[Diagnostic]:
    """`first_name` is that of the first function, and stands in where no `RUN:` line is at fault."""
    flags, origin, subtarget = part.choice
    span = part.run_line.span if origin == "run-line" and part.run_line else first_name
    named = flags.march or flags.triple
    if subtarget is None and "%" in named:
        help = "name a target in `mirls.toml`, or with `--triple`"
        yield Diagnostic(TEMPLATE, span, f"lit fills in `{named}`, {_UNCHECKED}", help)
    elif subtarget is None and named:
        stranger = strange_architecture(flags, part.llvm.tables)
        message = f"`{named}` is not a target of LLVM {part.llvm.tables.llvm_version}, {_UNCHECKED}"
        yield _notice(analysis, part, stranger, span, message)
    elif subtarget is None:
        yield Diagnostic(UNKNOWN_TARGET, span, f"the target is not known, {_UNCHECKED}", _NAMING_ADVICE)
    else:
        if origin == "guess":
            message = f"the target is taken to be {subtarget.name}"
            message += "" if flags.cpu else ", and the CPU is not known"
            yield Diagnostic(UNKNOWN_TARGET, span, message, _NAMING_ADVICE)
        for stranger in strangers_in(subtarget, flags):
            message = (
                f"LLVM {subtarget.llvm_version} has no {subtarget.name} {stranger.noun} `{stranger.name}`"
            )
            if stranger.shows_a_fork and part.llvm.latitude.has_new_names:
                message += ", so features are not checked, and unknown names are hints"
            elif stranger.noun == "CPU":
                message += ", so features are not checked"
            yield _notice(analysis, part, stranger, span, message)


def _notice(
    analysis: CheckedFile, part: Part, stranger: Stranger, fallback: Span, message: str
) -> Diagnostic:
    own = _place(analysis.text, part, stranger.name)
    if not stranger.meant:
        help = f"if it is from a fork or a newer LLVM, {IMPORT_ADVICE}"
        if stranger.is_leftover:
            help = f"LLVM {stranger.known_in[-1]} was the last to have it"
        return Diagnostic(UNKNOWN_TARGET, own or fallback, message, help)
    message += f"; did you mean {one_of(stranger.meant)}?"
    fixes = tuple(
        QuickFix("spelling", f"Change to `{name}`", (TextEdit(own, name),)) for name in stranger.meant if own
    )
    if part.llvm.latitude.has_new_names:
        help = f"{part.llvm.latitude.cause}, so this may be right there; {IMPORT_ADVICE}"
        return Diagnostic(UNKNOWN_TARGET, own or fallback, message, help, fixes=fixes)
    return Diagnostic(MISSPELT_TARGET, own or fallback, message, fixes=fixes)


def _place(text: str, part: Part, name: str) -> Span | None:
    """Where the `RUN:` line or the IR's triple spells the name out."""
    if part.run_line:
        pattern = rf"(?:[=,\s][+-]?|['\"][+-]?)({re.escape(name)})(?![\w.])"
        if found := re.compile(pattern).search(text, *part.run_line.span):
            return Span(*found.span(1))
    if part.choice.origin == "ir":
        found = re.compile(rf'target triple = "({re.escape(name)})').search(text, *part.span)
        return Span(*found.span(1)) if found else None
    return None
