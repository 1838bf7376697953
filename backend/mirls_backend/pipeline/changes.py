"""What passes did to a function's text."""

from collections import Counter
from collections.abc import Iterable, Iterator

from mirls_backend.compare import Change, Line, compare_files
from mirls_backend.pipeline.log import Log, Step
from mirls_backend.pipeline.views import View, Views
from mirls_grammar.listing.lines import ENDING, LABEL, lines_of
from mirls_grammar.text import LineIndex


def normalised(log: Log, step: Step) -> str:
    """For a diff by lines: without slot indexes, margins, colours and other output."""
    text = log.text_of(step)
    body = log.listing_of(step, text).body()
    head = [line for line in lines_of(text, step.dump.margin) if not body or line.start < body[0].start]
    lines = ["  " * line.is_indented + line.text for line in head if not line.text.startswith(ENDING)]
    lines += (f"\n{line.text}" if LABEL.match(line.text) else f"  {line.text}" for line in body)
    return "".join(f"{line}\n" for line in lines)


def introductions(log: Log, steps: Iterable[Step], wanted: str) -> Iterator[tuple[Step, list[Line]]]:
    """The dumps that have the text on more lines than the one before, each with the lines that are new."""
    latest: dict[str, Counter[str]] = {}
    for step in steps:
        if not step.dump.is_changed:
            continue
        text, old = log.text_of(step), latest.get(step.function, Counter())
        found = (
            [line for line in lines_of(text, step.dump.margin) if wanted in line.text]
            if wanted in text
            else []
        )
        counts = latest[step.function] = Counter(line.text for line in found)
        if counts.total() > old.total():
            new, index = counts - old, LineIndex(text)
            lines = (line for line in found if line.text in new)
            yield (
                step,
                [Line(step.dump.line + index.position(each.start)[0] + 1, each.text) for each in lines],
            )


def changes_of(views: Views, step: Step) -> list[Change]:
    """By meaning, against the function's dump before. The lines are the log's own."""
    before = views.log.before(step)
    if before is None or not step.dump.is_changed:
        return []
    return changes_between(views.of(before), views.of(step))


def changes_between(old: View, new: View) -> list[Change]:
    changes = []
    for change in compare_files(old.checked, new.checked):
        removed, added = _in_log(old, change.removed), _in_log(new, change.added)
        if [line.text for line in removed] != [line.text for line in added]:
            changes.append(change._replace(removed=removed, added=added))
    # Several keys of a header may come from one line.
    return list({(each.removed, each.added): each for each in changes}.values())


def _in_log(view: View, lines: tuple[Line, ...]) -> tuple[Line, ...]:
    numbers = dict.fromkeys(filter(None, (view.line_in_log(line.number) for line in lines)))
    dump = view.step.dump
    texts = (view.lines.line_span(number - dump.line - 1).of(view.text) for number in numbers)
    own = ("".join(each.text for each in lines_of(text, dump.margin)) for text in texts)
    return tuple(Line(number, f"  {text}") for number, text in zip(numbers, own, strict=True))
