"""Finds the directive or the command at a place, and the target that it is about."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from mirls_backend.engine import CheckedFile
from mirls_backend.tables import Subtarget
from mirls_grammar.harness import lit
from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.file_check.directives import SUFFIXES, Directive, read_head
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.harness.shell import ShellCommand, commands_of
from mirls_grammar.text import line_around

CARET = "\ue000"
"""Stands for the cursor in a command, so that even an empty word is read in its place."""
HEAD = re.compile(
    rf"^[ \t]*[#;]+[ \t]*([A-Za-z][\w-]*?)(-(?:{'|'.join(SUFFIXES)})(?:-\d+)?)?(?:\{{LITERAL\}})?:",
    re.MULTILINE,
)
"""What looks like a directive, whether or not a command enables its prefix."""


def directive_at(analysis: CheckedFile, offset: int) -> Directive | None:
    """Also a plain one that no command reads yet, since the checks may be written before the `RUN:` line."""
    if directive := analysis.harness.directive_at(offset):
        return directive
    span = line_around(analysis.text, offset)
    line = span.of(analysis.text).rstrip("\r\n")
    written = HEAD.match(line)
    head = read_head(line, (written[1],)) if written and (written[2] or written[1] == "CHECK") else None
    return Directive(span.start, line, head) if head else None


def lit_directive_at(analysis: CheckedFile, offset: int) -> lit.LitDirective | None:
    """The one whose keyword is on that line, and not after the offset."""
    line = line_around(analysis.text, offset)
    for directive in analysis.harness.lit_directives:
        is_around = directive.span.start < line.end and line.start < directive.span.end
        if is_around and line.start <= analysis.text.find(directive.keyword, *line) <= offset:
            return directive
    return None


def command_with_caret(
    analysis: CheckedFile, directive: lit.LitDirective, offset: int
) -> ShellCommand | None:
    """The command at `offset`, with `CARET` put in there."""
    value = directive.value
    place = bisect_left(value.offsets, offset, hi=len(value.text))
    # lit drops the spaces at the end of a line.
    caret = CARET if place and value.offsets[place - 1] == offset - 1 else f" {CARET}"
    marked = Excerpt.joined(
        [value.cut(0, place), Excerpt(caret, [offset] * (len(caret) + 1)), value.cut(place)]
    )
    directives = [
        each._replace(value=marked) if each is directive else each for each in analysis.harness.lit_directives
    ]
    scripts = (script for script in lit.scripts_in(directives) if CARET in script.source.text)
    commands = (command for script in scripts for command in commands_of(script))
    return next((each for each in commands if any(CARET in word.text for word in words_in(each))), None)


def words_in(command: ShellCommand) -> Iterator[Excerpt]:
    yield from (*command.wrappers, command.program, *command.arguments)
    yield from (file for _, file in command.redirections)


def subtarget_of(analysis: CheckedFile, llc: RunLine | None, offset: int) -> Subtarget | None:
    """What the command names, and otherwise what the file is checked for."""
    part = analysis.part_at(offset)
    own = part.choice.subtarget
    if llc is None:
        return own
    triple = llc.triple or (part.module.triple if part.module else "")
    if "%" in triple + llc.march or not (triple or llc.march):
        triple = own.triple if own else ""
    march = "" if "%" in llc.march else llc.march
    return part.llvm.tables.subtarget(triple or None, march or None, llc.cpu, llc.features, llc.abi)


def subtargets_of(analysis: CheckedFile, directive: Directive) -> list[Subtarget]:
    """Those of the commands whose output it is held against."""
    harness = analysis.harness
    commands = [harness.llc_of(check) for check in harness.checks_reading(directive)] or [None]
    found = (subtarget_of(analysis, llc, directive.line_start) for llc in commands)
    return [*dict.fromkeys(filter(None, found))]
