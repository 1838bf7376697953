"""What `mirls passes` prints."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from mirls.reports.entries import Entry
from mirls.terminal import Painter, counted, printable
from mirls_backend.compare import Line
from mirls_backend.pipeline import Log, Step

_MOST_LINES = 12


def row(log: Log, step: Step) -> dict[str, object]:
    dump, maker = step.dump, log.maker_of(step)
    return {
        "dump": step.number + 1,
        "function": step.function,
        "pass": step.id,
        "instance": step.instance,
        "title": dump.banner.title,
        "when": dump.banner.when,
        "made_by": maker.name if maker else None,
        "line": dump.line + 1,
        "changed": dump.is_changed,
        "added": dump.added,
        "removed": dump.removed,
        "instructions": dump.instructions,
        "complete": dump.is_whole,
    }


def fault_row(log: Log, step: Step, entry: Entry) -> dict[str, object]:
    """Its `pass` is the one to blame."""
    blamed, place = log.maker_of(step) or step, entry.place
    return {
        "dump": step.number + 1,
        "function": step.function,
        "pass": blamed.id,
        "instance": blamed.instance,
        "when": "after" if step.maker is not None else step.dump.banner.when,
        "rule": entry.rule,
        "severity": entry.severity,
        "message": entry.message.removeprefix(f"{log.label(step)}: "),
        "line": place.line,
        "column": place.column,
        "text": place.excerpt,
    }


def line_rows(lines: Iterable[Line]) -> list[dict[str, object]]:
    return [{"line": number, "text": text} for number, text in lines]


def write_lines(heading: str, lines: Sequence[Line], stream: TextIO) -> None:
    print(Painter(stream)("strong", printable(heading)), file=stream)
    for number, text in lines[:_MOST_LINES]:
        print(f"{number:>9}  {printable(text)}", file=stream)
    if len(lines) > _MOST_LINES:
        print(f"{'':9}  and {len(lines) - _MOST_LINES:,} more", file=stream)


def write_passes(log: Log, functions: Sequence[str], stream: TextIO) -> None:
    paint = Painter(stream)
    for place, function in enumerate(functions):
        steps = [step for step in log.functions[function] if step.is_listed]
        changed = sum(step.dump.is_changed for step in steps[1:])
        heading = f"{function or '(no name)'}: {counted(len(steps), 'dump')}, {changed:,} with a change"
        print("\n" * bool(place) + paint("strong", printable(heading)), file=stream)
        names = [printable(log.short_label(step)) for step in steps]
        width = max(map(len, ["pass", *names]))
        print(f"{'dump':>6} {'line':>9}  {'pass':{width}} {'size':>6}  lines changed", file=stream)
        for step, name in zip(steps, names, strict=True):
            dump = step.dump
            line = "" if dump.is_omitted else dump.line + 1
            words = f"{step.number + 1:>6} {line:>9}  {name:{width}} {dump.instructions:>6}  {step.change}"
            print(words.rstrip() if dump.is_changed else paint("faint", words.rstrip()), file=stream)
