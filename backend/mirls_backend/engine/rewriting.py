"""Applies one action throughout a text. Each round makes the rewrites that one check can vouch for."""

from typing import NamedTuple

from mirls_backend.engine import Engine
from mirls_backend.engine.checked_file import CheckedFile
from mirls_backend.engine.fixing import Changed
from mirls_backend.following.result import note_of
from mirls_backend.following.rewrites import doubts_about
from mirls_backend.model import Instruction
from mirls_backend.rewrites import Offer, Offers
from mirls_backend.rewrites.rewrite import Rewrite
from mirls_backend.rewrites.text import edits_of
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import Movement, TextEdit, apply_edits


class InstructionAddress(NamedTuple):
    """An instruction, in terms that outlast a new analysis."""

    line_start: int
    """In the file."""
    place_in_line: int


class Round:
    def __init__(self, analysis: CheckedFile, action_name: str) -> None:
        self._analysis = analysis
        self._action_name = action_name
        self.instructions: dict[InstructionAddress, tuple[Instruction, Offers, SourceMap]] = {}
        for offset, document in zip(analysis.offsets, analysis.documents, strict=True):
            if document.checked:
                source = document.checked.source
                offers = Offers(source.function, document.checked.findings)
                for each in source.function.instructions():
                    self.instructions[
                        InstructionAddress(offset + source.line_start(each), source.place_in_line(each))
                    ] = each, offers, source
        self.count = 0
        self.edits: list[TextEdit] = []
        self.waiting: list[InstructionAddress] = []
        self.refusals: list[tuple[int, str]] = []

    def take(self, places: list[InstructionAddress]) -> None:
        batches: dict[int, Rewrite] = {}
        sources: dict[int, SourceMap] = {}
        seen: set[object] = set()
        for place in filter(self.instructions.__contains__, places):
            instruction, offers, source = self.instructions[place]
            offset = place.line_start - source.line_start(instruction)
            found = self._first_offer(instruction, offers, source, offset)
            # A rewrite that is offered on each of its instructions has one place.
            if found is None or (found.title, found.territory) in seen:
                continue
            seen.add((found.title, found.territory))
            if offset not in batches:
                batches[offset], sources[offset] = Rewrite(offers.function, self._action_name), source
            if batches[offset].absorb(found):
                self.count += 1
            else:
                self.waiting.append(place)
        for offset, batch in batches.items():
            self.edits += self._analysis.place_edits(edits_of(sources[offset], batch), offset)
        self.waiting = [place for place in self.waiting if self._survives(place, batches)]

    def _survives(self, place: InstructionAddress, batches: dict[int, Rewrite]) -> bool:
        instruction, _, source = self.instructions[place]
        return not batches[place.line_start - source.line_start(instruction)].replaces(instruction)

    def _first_offer(
        self, instruction: Instruction, offers: Offers, source: SourceMap, offset: int
    ) -> Rewrite | None:
        for _, outcome in offers.at(instruction, self._action_name):
            if isinstance(outcome, Offer):
                return outcome.rewrite
            line = self._analysis.position(offset + source.line_start(instruction))[0]
            self.refusals.append(
                (line, self._analysis.place_words(source.with_offsets(outcome.reason), offset))
            )
        return None


def rewrite(engine: Engine, text: str, action_name: str, line: int | None = None) -> Changed:
    """Applies an action once at each place where `text` is offered it, or at one zero-based line.

    A rewrite may be offered again on its own result, so only the original places count. Rewrites that keep
    clear of each other are made together. The others wait for a new analysis, which may refuse them.
    """
    analysis = engine.analyze(text)
    first = Round(analysis, action_name)
    first.take([each for each in first.instructions if line in (None, analysis.position(each.line_start)[0])])
    latest, count = first, first.count
    while latest.edits:
        text, movement = apply_edits(text, latest.edits), Movement(latest.edits)
        waiting = [place._replace(line_start=movement.of(place.line_start)) for place in latest.waiting]
        if not waiting:
            break
        latest = Round(engine.analyze(text), action_name)
        latest.take(waiting)
        count += latest.count
    return Changed(text, count, tuple(first.refusals), note_of(doubts_about(analysis, first.edits)))
