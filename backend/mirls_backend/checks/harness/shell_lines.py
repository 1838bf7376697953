"""What lit's shell refuses in a `RUN:` line."""

from collections.abc import Iterator
from functools import lru_cache

from mirls_backend.checks.harness.rules import LIT_SYNTAX
from mirls_backend.checks.harness.subject import word_fixes
from mirls_backend.model.spelling import similar_names
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.harness.lit import Script
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.shell import JOINTS, THIS_FILE, ShellCommand, has_open_quote, tokens_of
from mirls_grammar.text import Span

_USUAL_TOOLS = ("FileCheck", "llc", "not", "split-file", "llvm-dwarfdump", "llvm-objdump", "llvm-readobj")
_LOOKALIKES = frozenset(("lli", "lld", "llo", "cc", "dot", "nop", "ll", "llvm-readelf", "llvm-pdbdump"))


def shell_problems(harness: Harness) -> dict[Span, Diagnostic]:
    """The first for each script, by its span."""
    problems: dict[Span, Diagnostic] = {}
    unfinished = {each.span for each in harness.lit_directives if each.loose_end is not None}
    before = None
    for script in harness.scripts:
        if script.span not in unfinished and "%if " not in script.source.text:
            for problem in _syntax_problems(script, before):
                problems.setdefault(script.span, problem)
        before = script
    for command in harness.commands:
        for problem in _tool_problems(command, is_llc=command in harness.llc_commands):
            problems.setdefault(command.script.span, problem)
    return problems


def _syntax_problems(script: Script, before: Script | None) -> Iterator[Diagnostic]:
    tokens = tokens_of(script)
    first = tokens[0] if tokens else None
    if first and (first.is_operator or first.source.text.startswith("-") or first.source.text in THIS_FILE):
        message = f"a command cannot start with `{first.source.text}`"
        if before and before.span != script.span:
            edit = TextEdit(Span(before.span.end, before.span.end), " \\")
            fix = QuickFix("add-backslash", "Continue the line before", (edit,))
            yield Diagnostic(
                LIT_SYNTAX, first.source.span, f"{message}; the line before lacks a `\\`", fixes=(fix,)
            )
        yield Diagnostic(LIT_SYNTAX, first.source.span, message)
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        text = token.source.text
        if not (token.is_operator or has_open_quote(text)):
            continue
        span = token.source.span
        if not token.is_operator:
            yield Diagnostic(LIT_SYNTAX, span, "a quote of this word is never closed")
        elif following is None and text in JOINTS:
            edit = TextEdit(Span(script.span.end, script.span.end), " \\")
            fix = QuickFix("add-backslash", "Continue on the next line", (edit,))
            yield Diagnostic(LIT_SYNTAX, span, f"a command must follow `{text}`", fixes=(fix,))
        elif following is None or following.is_operator:
            yield Diagnostic(
                LIT_SYNTAX, span, f"a {'command' if text in JOINTS else 'file'} must follow `{text}`"
            )


def _tool_problems(command: ShellCommand, *, is_llc: bool) -> Iterator[Diagnostic]:
    program = command.program
    for word in command.arguments if is_llc else ():
        if word.text == "FileCheck":
            edit = TextEdit(Span(word.span.start, word.span.start), "| ")
            fix = QuickFix("add-pipe", "Pipe the output to FileCheck", (edit,))
            yield Diagnostic(
                LIT_SYNTAX, word.span, "with no `|` before it, this is an argument of llc", fixes=(fix,)
            )
    if is_llc or program.text in _USUAL_TOOLS:
        return
    if program.text in THIS_FILE or program.text.startswith("-"):
        yield Diagnostic(LIT_SYNTAX, program.span, f"a tool's name is missing before `{program.text}`")
    elif meant := _meant_tools(program.text):
        message = f"there is no tool `{program.text}`; did you mean `{meant[0]}`?"
        yield Diagnostic(LIT_SYNTAX, program.span, message, fixes=word_fixes(program, meant))


@lru_cache(256)
def _meant_tools(name: str) -> list[str]:
    # A fork's own tools, such as `llc2` and `%FileCheck`, often hold the usual name.
    is_variant = name.startswith("%") or (name.startswith(_USUAL_TOOLS) and not name[-1].isalpha())
    return [] if is_variant or name in _LOOKALIKES or len(name) < 2 else similar_names(name, _USUAL_TOOLS)[:1]
