"""Leaves a test with the one llc command that a reduction is about."""

from mirls_backend.engine import CheckedFile
from mirls_backend.reduce.parts import whole_lines, without_spans
from mirls_grammar.harness.shell import THIS_FILE, ShellCommand


def ending_with(checked: CheckedFile, call: ShellCommand) -> str:
    """Without the later `RUN:` lines. The earlier go too, unless they may make the command's input."""
    commands = checked.harness.commands
    feeding = (each for each in commands[: commands.index(call) + 1] if each.script is call.script)
    stands_alone = any(word in THIS_FILE for each in feeding for word in each.inputs())
    start = call.script.span.start
    spans = (script.span for script in checked.harness.scripts)
    gone = [span for span in spans if span.start > start or (stands_alone and span.start < start)]
    return without_spans(checked.text, [whole_lines(checked.text, *span) for span in gone])
