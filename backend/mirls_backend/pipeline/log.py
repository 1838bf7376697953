"""A log's dumps in order, each with the pass that made it."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from mirls_backend.engine.functions import Pause
from mirls_backend.pipeline.names import id_of
from mirls_grammar.listing.index import Banner, Dump, LogIndex, index_log
from mirls_grammar.listing.parts import Listing, parse_listing
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

_PIECE = 1 << 20
_FEWEST_IN_A_WHOLE_PIPELINE = 12
"""With fewer passes than this in its banners, a log is taken to show only some."""


class Step(NamedTuple):
    """One dump, in its place among those of its function."""

    number: int
    """In `Log.steps`."""
    dump: Dump
    id: str
    """Of the pass in its banner, as llc's flags name it; empty if there is no banner."""
    instance: int
    """How often that pass has run on the function before."""
    previous: int | None
    """The number of the function's step before."""
    maker: int | None
    """The number of the step whose pass left the function so: its own, or the one before for a dump that
    is printed before a pass. None if the log does not tell."""

    @property
    def function(self) -> str:
        return self.dump.function

    @property
    def name(self) -> str:
        """Such as `greedy,1`."""
        return f"{self.id},{self.instance}" if self.instance else self.id

    @property
    def change(self) -> str:
        """Such as `+2 -1`; empty if there is none."""
        dump = self.dump
        if not dump.is_whole:
            return "cut short"
        if self.previous is None:
            return "first dump"
        if not dump.is_changed:
            return ""
        return f"+{dump.added} -{dump.removed}" if dump.added or dump.removed else "reordered"

    @property
    def is_listed(self) -> bool:
        """A dump before a pass adds nothing to an equal one after the pass before."""
        return self.maker is not None or self.dump.is_changed


class Failure(NamedTuple):
    last: Step
    complaint: str = ""
    """The verifier's first."""
    crashed: str = ""
    """The pass that was running."""


class Log:
    """It holds no text. `read` gives that of a span, in whatever units the index counts."""

    def __init__(self, index: LogIndex, read: Callable[[Span], str]) -> None:
        self.index = index
        self.read = read
        self.steps = list(_steps(index))
        self.functions: dict[str, list[Step]] = {}
        for step in self.steps:
            self.functions.setdefault(step.function, []).append(step)

    @classmethod
    def of_text(cls, text: str, pause: Pause = lambda: None) -> "Log":
        def pieces() -> Iterator[str]:
            for start in range(0, len(text), _PIECE):
                pause()
                yield text[start : start + _PIECE]

        return cls(index_log(pieces()), lambda span: span.of(text))

    @property
    def is_log(self) -> bool:
        return bool(self.steps) and not self.index.is_mir

    @cached_property
    def has_every_pass(self) -> bool:
        return len({banner.title for banner in self.index.banners}) >= _FEWEST_IN_A_WHOLE_PIPELINE

    @cached_property
    def failure(self) -> Failure | None:
        """What follows the last dump, if llc gave up on its function."""
        if not self._printed:
            return None
        last = self._printed[-1]
        rest = self.read(Span(last.dump.span.end, last.dump.span.end + _PIECE))
        if refusal := re.search(r"\*\*\* Bad machine code: (.*?) \*\*\*", rest):
            return Failure(last, complaint=refusal[1])
        # The new pass manager does not name the machine pass.
        crash = re.search(r"Running pass '(.*)' on function '@(.*)'", rest)
        if crash and crash[2].strip('"') == last.function:
            return Failure(last, crashed=id_of(Banner("after", crash[1]), set()))
        return None

    def text_of(self, step: Step) -> str:
        return self.read(step.dump.span)

    def listing_of(self, step: Step, text: str | None = None) -> Listing:
        dump = step.dump
        return parse_listing(
            self.text_of(step) if text is None else text, dump.margin, is_whole=dump.is_whole
        )

    def before(self, step: Step) -> Step | None:
        return None if step.previous is None else self.steps[step.previous]

    def maker_of(self, step: Step) -> Step | None:
        return None if step.maker is None else self.steps[step.maker]

    def label(self, step: Step) -> str:
        """Such as `after greedy,1`. It names the pass that made the dump, where the log tells."""
        if maker := self.maker_of(step):
            return f"after {maker.name}"
        return f"before {step.name}" if step.id else f"in dump {step.number + 1}"

    def short_label(self, step: Step) -> str:
        """For a list of passes, where `after` goes without saying."""
        return self.label(step).removeprefix("after ")

    def step_at(self, offset: int) -> Step | None:
        """The one whose banner or listing holds the offset."""
        place = bisect_right(self._printed, offset, key=lambda step: step.dump.start) - 1
        return self._printed[place] if place >= 0 and offset < self._printed[place].dump.span.end else None

    @cached_property
    def _printed(self) -> list[Step]:
        return [step for step in self.steps if not step.dump.is_omitted]

    def made_by(self, name: str, function: str) -> Step | None:
        """The function after a pass such as `greedy,1`, which may also go by its title."""
        written, comma, count = name.rpartition(",")
        written, instance = (written, int(count[:9])) if comma and count.isdecimal() else (name, 0)
        for step in self.functions[function]:
            maker = self.maker_of(step)
            if maker and maker.instance == instance and _is_called(maker, written):
                return step
        return None


def is_log(text: str) -> bool:
    """Whether it has one of llc's listings, and is no `.mir` file."""
    return Log.of_text(text).is_log


def _is_called(step: Step, name: str) -> bool:
    """The two pass managers' names differ mostly in dashes."""
    return name.replace("-", "") == step.id.replace("-", "") or name == step.dump.banner.title


def _steps(index: LogIndex) -> Iterator[Step]:
    ids = {banner: id_of(banner, index.banners) for banner in {dump.banner for dump in index.dumps}}
    has_every_before = sum(banner.when == "before" for banner in index.banners) >= _FEWEST_IN_A_WHOLE_PIPELINE
    counts: Counter[tuple[str, str, str]] = Counter()
    latest: dict[str, Step] = {}
    for number, dump in enumerate(index.dumps):
        banner, id, previous = dump.banner, ids[dump.banner], latest.get(dump.function)
        key = dump.function, id, banner.when
        is_repeat = (
            banner.is_verifiers and previous and previous.id == id and previous.maker == previous.number
        )
        instance = counts[key] - bool(is_repeat)
        counts[key] = instance + 1
        maker = number if banner.when == "after" else None
        if has_every_before and previous and banner.when == previous.dump.banner.when == "before":
            maker = previous.number
        step = latest[dump.function] = Step(number, dump, id, instance, previous and previous.number, maker)
        yield step
