"""Turns what FileCheck has written into findings, each on its directive and with the nearest output."""

import re
from collections.abc import Iterator

from mirls.failure_rules import CHECK_FAILED
from mirls.running.messages import Message, Places, read_messages, squeezed
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.text import Span

_VERDICT = re.compile(r"([\w-]+(?:\{\w+\})?): ((?:expected|excluded) string .*|is (?:not )?on .*)")
_DUMPED_LINE = re.compile(r"^ *(\d+): (.*)", re.MULTILINE)
_LONGEST_QUOTE = 240


def mismatches(errors: str, places: Places, run_line: Span) -> Iterator[Diagnostic]:
    said, _, dump = errors.partition("\nInput was:\n")
    output = {int(each[1]): each[2] for each in _DUMPED_LINE.finditer(dump)}
    groups: list[list[Message]] = []
    for message in read_messages(said):
        if message.kind in ("error", "remark"):
            groups.append([message])
        elif groups:
            groups[-1].append(message)
    for error, *notes in groups:
        if error.kind == "error":
            words, help = _explained(error, notes, output)
            span = places.of(error)
            if span is None and error.file != "command line":
                words = f"{error.file}:{error.line}: {words}"
            yield Diagnostic(CHECK_FAILED, span or run_line, words, help)


def _explained(error: Message, notes: list[Message], output: dict[int, str]) -> tuple[str, str]:
    def note(start: str) -> Message | None:
        return next((each for each in notes if re.match(start, each.words)), None)

    verdict = _VERDICT.fullmatch(error.words)
    if verdict is None:
        return f"FileCheck: {error.words}", ""
    directive, fault = f"`{verdict[1]}`", verdict[2]
    values = (re.fullmatch(r'with "(.*?)" equal to "(.*)"', each.words) for each in notes)
    help = ", ".join(dict.fromkeys(f"`{each[1]}` is `{each[2]}`" for each in values if each))
    if found := note("found here"):
        if error.file == "command line":
            directive = f"`--{squeezed(error.excerpt).lstrip('-')}`"
        return f"{directive} forbids what the output has on {_quoted(found.line, found.excerpt)}", help
    if match := note(r"'?\w+'? match was here"):
        between = note("non-matching line")
        if between:
            words = (
                f"{directive} matches too late: the output first has {_quoted(between.line, between.excerpt)}"
            )
        else:
            words = f"{directive} {fault}; it matches the output's {_quoted(match.line, match.excerpt)}"
        return words, help
    if count := re.search(r"\((\d+) out of (\d+)\)", fault):
        guess = note("possible intended")
        nearest = _nearest("", None, guess, output)
        return f"{directive} matches only {int(count[1]) - 1} of {count[2]} times{nearest}", help
    nearest = _nearest(verdict[1], note("scanning from"), note("possible intended"), output)
    return f"{directive} does not match{nearest}", help


def _nearest(directive: str, start: Message | None, guess: Message | None, output: dict[int, str]) -> str:
    if start and "-SAME" in directive:
        return f" the output's {_quoted(start.line, start.excerpt)}"
    if start and re.search("-(NEXT|EMPTY)", directive) and start.line + 1 in output:
        following = output[start.line + 1]
        if following.strip() or not guess:
            return f" the output's {_quoted(start.line + 1, following)}"
    if guess:
        return f"; the nearest output is {_quoted(guess.line, guess.excerpt)}"
    if start and (start.line > 1 or start.column):
        return f" anything after the match on the output's {_quoted(start.line, start.excerpt)}"
    return " anything in the output" if start else ""


def _quoted(number: int, line: str) -> str:
    line = squeezed(line)
    line = line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}..."
    return f"line {number}: `{line}`" if line else f"line {number}, which is empty"
