"""A dump as the engine sees it: MIR text that is checked like any other, and mapped back to the log."""

import re
from collections.abc import Iterator
from copy import copy
from functools import cache, cached_property

from mirls_backend.analyses.stages import Milestone, milestone_of
from mirls_backend.engine import CheckedFile, Engine, Options
from mirls_backend.engine.functions import Pause
from mirls_backend.engine.no_target import no_target
from mirls_backend.engine.plugins import target_for
from mirls_backend.engine.rules import INTERNAL_ERROR, NOT_CHECKED
from mirls_backend.facets.listings import Listings
from mirls_backend.facets.passes import Passes
from mirls_backend.model import Target
from mirls_backend.model.omissions import Omissions
from mirls_backend.pipeline.guessing import Guess, guess_for
from mirls_backend.pipeline.log import Log, Step
from mirls_backend.readers.listing.body import quoted
from mirls_backend.readers.listing.file import ListedFunction, translate
from mirls_backend.readers.listing.header import History
from mirls_backend.readers.listing.logged_ir import LoggedModule, Signature, ir_lines
from mirls_backend.readers.listing.offsets import MappedText
from mirls_backend.source.diagnostics import Diagnostic, RelatedSpan
from mirls_grammar.text import LineIndex, Span

_UNNAMED = "f"
"""The name of a function whose listing has no heading."""


class View:
    """Spans in the listing count from the start of `text`, which is that of `step.dump.span`."""

    def __init__(self, step: Step, text: str, mir: MappedText, checked: CheckedFile, guess: Guess) -> None:
        self.step = step
        self.text = text
        self.checked = checked
        """Of the MIR. Any function of `ide/` works on it."""
        self.to_mir = mir.to_mir
        self.to_listing = mir.to_listing
        self._guess = guess

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    def in_log(self, span: Span) -> Span | None:
        """From the MIR to the whole log, if the log's offsets count characters."""
        listed = self.to_listing(span)
        return listed and listed.shifted(self.step.dump.span.start)

    def line_in_log(self, mir_line: int) -> int | None:
        """Both count from 1."""
        is_there = 0 < mir_line <= self.checked.text.count("\n")
        span = self.to_listing(self._mir_lines.line_span(mir_line - 1)) if is_there else None
        return self.step.dump.line + self.lines.position(span.start)[0] + 1 if span else None

    @cached_property
    def _mir_lines(self) -> LineIndex:
        return LineIndex(self.checked.text)

    def reworded(self, words: str) -> str:
        """With the log's line numbers in place of the MIR's."""
        return re.sub(
            r"(?<=[Ll]ine )\d{1,9}\b", lambda each: str(self.line_in_log(int(each[0])) or "?"), words
        )

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """In the listing. None is about made-up text, and none has a fix, since a log is not edited."""
        return list(filter(None, map(self._placed, self.checked.diagnostics)))

    def _placed(self, diagnostic: Diagnostic) -> Diagnostic | None:
        span = self.to_listing(diagnostic.span)
        if span is None and diagnostic.rule in (INTERNAL_ERROR, NOT_CHECKED):
            span = self.lines.line_span(0)
        if span is None or self._is_right_in_llc(diagnostic):
            return None
        related = ((self.to_listing(span), words) for span, words in diagnostic.related)
        placed = diagnostic._replace(
            span=span,
            message=self.reworded(diagnostic.message),
            help=self.reworded(diagnostic.help),
            related=tuple(RelatedSpan(span, self.reworded(words)) for span, words in related if span),
            fixes=(),
        )
        return None if self._is_in_cut_line(diagnostic) else placed

    def _is_right_in_llc(self, diagnostic: Diagnostic) -> bool:
        """Some findings hold only for a file, or only for a version that is merely guessed."""
        if diagnostic.is_misprint or not self._guess.other_versions.isdisjoint(diagnostic.right_in):
            return True
        interim = (Listings.of(each.function.target).interim_registers for _, each in self.checked.functions)
        return diagnostic.span.of(self.checked.text).endswith(next(interim, ()))

    @cached_property
    def fault_count(self) -> int:
        return sum(each.rule.severity != "hint" for each in self.diagnostics)

    def _is_in_cut_line(self, diagnostic: Diagnostic) -> bool:
        """The last line of a listing that is cut short may be cut too."""
        if self.step.dump.is_whole:
            return False
        rest = self.checked.text[diagnostic.span.start :].partition("\n")[2]
        return rest.split() in (["..."], ["}", "..."])


class Views:
    """Keep one for each log. It remembers the latest view, and what the engine can use again of it."""

    def __init__(self, log: Log, options: Options = Options()) -> None:  # noqa: B008
        self.log = log
        self._options = options
        self._module: tuple[Span, LoggedModule] | None = None
        self._engine = Engine()
        self._latest: View | None = None
        self._fitting_cpu = ""

    @cached_property
    def guess(self) -> Guess:
        guess = guess_for(
            self.log, self._options, self.module_of(self.log.steps[0]) if self.log.steps else None
        )
        return self._best_architecture(guess) if guess.is_target_guessed and guess.has_target else guess

    def another(self) -> "Views":
        """With the same guess and a memory of its own, for work that goes on beside other work."""
        other = copy(self)
        other.guess, other._engine = self.guess, Engine()
        return other

    def fingerprint(self, step: Step) -> int:
        """Of all that its view depends on but its place. It holds within one process."""
        dump, module = step.dump, self.module_of(step)
        circumstances = step.name, dump.banner.when, dump.margin, dump.is_whole, self._history(step)
        return hash((self.log.text_of(step), circumstances, self.guess, module and module.digest))

    def at(self, offset: int, pause: Pause = lambda: None) -> View | None:
        step = self.log.step_at(offset)
        return self.of(step, pause) if step else None

    def of(self, step: Step, pause: Pause = lambda: None) -> View:
        if self._latest is None or self._latest.step is not step:
            self._latest = self._view(step, self.guess, pause)
        return self._latest

    def module_of(self, step: Step) -> LoggedModule | None:
        span = step.dump.module_ir
        if span and (self._module is None or self._module[0] != span):
            self._module = span, LoggedModule(ir_lines(self.log.read(span), step.dump.margin))
        return self._module[1] if span and self._module else None

    def function_of(self, step: Step, options: Options, text: str | None = None) -> ListedFunction:
        module = self.module_of(step)
        signature = module.signature(quoted(step.function)) if module else None
        listing, target = self.log.listing_of(step, text), _target_of(options, signature)
        history = self._history(step)
        if history.has_frame is None:
            history = history._replace(has_frame=_is_past_frame_layout(step, target))
        return ListedFunction(step.function or _UNNAMED, listing, target, history, signature)

    def _view(self, step: Step, guess: Guess, pause: Pause) -> View:
        text, flags = self.log.text_of(step), guess.options.target
        function = self.function_of(step, guess.options, text)
        is_named = re.fullmatch(r"[\w-]+", step.id)
        stage = f"# RUN: llc -start-{step.dump.banner.when}={step.name} %s\n" if is_named else ""
        mir = translate([function], self.module_of(step), stage, is_tidy=False).mir
        has_processor = bool(function.signature or flags.cpu or flags.features)
        self._engine.omissions = Omissions(True, not has_processor, not step.dump.is_whole)

        @cache
        def view_on(cpu: str) -> View:
            self._engine.options = guess.options._replace(target=flags._replace(cpu=cpu))
            return View(step, text, mir, self._engine.analyze(mir.text, pause=pause), guess)

        cpus = () if has_processor else Listings.of(function.target).typical_cpus
        if not cpus:
            return view_on(flags.cpu)
        # Operands' classes may depend on the CPU, so a fault is what remains on the one that fits best.
        fitting = (cpu for cpu in (self._fitting_cpu or cpus[0], *cpus) if not view_on(cpu).fault_count)
        self._fitting_cpu = next(fitting, None) or min(cpus, key=lambda cpu: view_on(cpu).fault_count)
        return view_on(self._fitting_cpu)

    def _history(self, step: Step) -> History:
        spill_slots: set[int] = set()
        has_frame = None
        for each in self.log.functions[step.function]:
            maker, before = self.log.maker_of(each), self.log.before(each)
            if milestone_of(each.id) == Milestone.FRAME_LAYOUT and has_frame is None:
                has_frame = each.number + (each.dump.banner.when == "before") <= step.number
            # Only a log of every pass shows which one made a slot.
            is_shown = before and each.number <= step.number and self.log.has_every_pass
            if maker and before and is_shown and milestone_of(maker.id) == Milestone.ALLOCATION:
                spill_slots.update(range(before.dump.slots, each.dump.slots))
        return History(frozenset(spill_slots), has_frame)

    def _best_architecture(self, guess: Guess) -> Guess:
        """Names do not tell `i386` from `x86_64`, but the wrong one has errors from the first dump on."""
        steps = next(iter(self.log.functions.values()))
        best, fewest = guess, None
        for candidate in _architectures(guess):
            views = [self._view(step, candidate, lambda: None) for step in {steps[0], steps[-1]}]
            count = sum(view.fault_count for view in views)
            if fewest is None or count < fewest:
                best, fewest = candidate, count
            if not fewest:
                break
        return best


def _is_past_frame_layout(step: Step, target: Target) -> bool | None:
    """By its pass's usual place, for a log that does not have `prologepilog`."""
    passes = Passes.of(target)
    sides = {place > passes.places("prologepilog")[0] for place in passes.places(step.id)}
    return sides.pop() if len(sides) == 1 else None


def _architectures(guess: Guess) -> Iterator[Guess]:
    yield guess
    options, tables = guess.options, guess.options.tables()
    own = tables.target_name(options.target.triple)
    for name in tables.march_names:
        other = tables.subtarget(None, name) if tables.target_name("", name) == own else None
        if other and other.triple != options.target.triple:
            yield guess._replace(
                options=options._replace(target=options.target._replace(triple=other.triple))
            )


def _target_of(options: Options, signature: Signature | None) -> Target:
    triple, march, cpu, features, abi = options.target
    if signature:
        cpu = signature.attribute("target-cpu") or cpu
        features = ",".join(filter(None, (signature.attribute("target-features"), features)))
    tables = (
        options.tables().subtarget(triple or None, march or None, cpu, features, abi)
        if triple or march
        else None
    )
    return target_for(tables) if tables else no_target(options.tables())
