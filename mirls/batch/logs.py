"""Opens a log without reading it into memory, and places its findings."""

import codecs
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, TypeVar

from mirls.errors import UserError, describe
from mirls.linter import Finding
from mirls.reports.entries import Entry, Position
from mirls.reports.placing import entry_in_text
from mirls.settings import Settings
from mirls_backend.pipeline import Fault, Log, Step, Views, faults_in
from mirls_grammar.listing.index import index_log
from mirls_grammar.listing.lines import COLOUR
from mirls_grammar.text import Span

_PIECE = 1 << 20
Item = TypeVar("Item")


@contextmanager
def open_log(path: str) -> Iterator[Log]:
    """`-` is standard input. Offsets are in bytes, and other output in the log need not be UTF-8."""
    with ExitStack() as stack:
        try:
            file: IO[bytes] = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            if path == "-" or not file.seekable():
                shutil.copyfileobj(file, file := stack.enter_context(tempfile.TemporaryFile()))
            log = _indexed(file, path)
        except OSError as problem:
            raise UserError(describe(path, problem)) from None
        yield log


def _indexed(file: IO[bytes], name: str) -> Log:
    def read(span: Span) -> str:
        file.seek(span.start)
        return file.read(span.end - span.start).decode(errors="replace")

    file.seek(0)
    if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise UserError(f"{name}: this is UTF-16 text; save it as UTF-8")
    count = file.seek(0, 2) // _PIECE + 1
    file.seek(0)
    pieces = (file.read(_PIECE).decode("ascii", "surrogateescape") for _ in range(count))
    return Log(index_log(with_progress(pieces, count, " MiB")), read)


def with_progress(items: Iterable[Item], total: int, unit: str) -> Iterable[Item]:
    if total < 2 or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    tqdm.monitor_interval = 0
    return tqdm(items, total=total, unit=unit, delay=1, leave=False)


def faults_of(views: Views, steps: list[Step], settings: Settings) -> Iterator[Fault]:
    """The errors and warnings, as the settings have them."""
    if not views.guess.has_target:
        raise UserError("the log does not show its target; name it with --triple")
    changed = [step for step in steps if step.dump.is_changed]
    shown = with_progress(changed, len(changed), " dumps")
    return faults_in(views, shown, is_wanted=lambda rule: settings.severity_of(rule) in ("error", "warning"))


def entry_of_fault(path: str, views: Views, fault: Fault, settings: Settings) -> Entry:
    step, diagnostic = fault
    text = views.log.text_of(step)

    def without_colours(span: Span) -> Span:
        return Span(*(len(COLOUR.sub("", text[:offset])) for offset in span)) if "\x1b" in text else span

    def in_log(place: Position) -> Position:
        return place._replace(line=place.line + step.dump.line, end_line=place.end_line + step.dump.line)

    diagnostic = diagnostic._replace(
        span=without_colours(diagnostic.span),
        message=f"{views.log.label(step)}: {diagnostic.message}",
        related=tuple(each._replace(span=without_colours(each.span)) for each in diagnostic.related),
    )
    finding = Finding(diagnostic, settings.severity_of(diagnostic.rule) or diagnostic.rule.severity, False)
    entry = entry_in_text(path, COLOUR.sub("", text), finding, step.function)
    return entry._replace(
        place=in_log(entry.place), related=tuple((in_log(p), words) for p, words in entry.related)
    )


def check_log(path: str, log: Log, settings: Settings) -> list[Entry]:
    views = Views(log, settings.options)
    try:
        return [
            entry_of_fault(path, views, fault, settings) for fault in faults_of(views, log.steps, settings)
        ]
    except UserError as problem:
        raise UserError(f"{path}: {problem}") from None
