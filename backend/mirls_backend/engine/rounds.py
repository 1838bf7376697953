"""One round of an action over a text: all the rewrites that one analysis can vouch for together."""

from typing import NamedTuple

from mirls_backend.engine.checked_file import CheckedFile
from mirls_backend.model import Instruction
from mirls_backend.rewrites import Offer, Offers
from mirls_backend.rewrites.rewrite import Rewrite
from mirls_backend.source.diagnostics import TextEdit


class InstructionAddress(NamedTuple):
    """An instruction, in terms that outlast a new analysis."""

    line_start: int
    """In the file."""
    place_in_line: int


class Round:
    def __init__(self, analysis: CheckedFile, action_name: str) -> None:
        self._analysis = analysis
        self._action_name = action_name
        self.instructions: dict[InstructionAddress, tuple[Instruction, Offers]] = {}
        for offset, document in zip(analysis.offsets, analysis.documents, strict=True):
            if document.function:
                offers = Offers(document.function, document.diagnostics)
                for each in document.function.instructions():
                    self.instructions[InstructionAddress(offset + each.line_start, each.place_in_line)] = (
                        each,
                        offers,
                    )
        self.count = 0
        self.edits: list[TextEdit] = []
        self.waiting: list[InstructionAddress] = []
        self.refusals: list[tuple[int, str]] = []

    def take(self, places: list[InstructionAddress]) -> None:
        batches: dict[int, Rewrite] = {}
        seen: set[object] = set()
        for place in filter(self.instructions.__contains__, places):
            instruction, offers = self.instructions[place]
            offset = place.line_start - instruction.line_start
            found = self._first_offer(instruction, offers, offset)
            # A rewrite that is offered on each of its instructions has one place.
            if found is None or (found.title, found.territory) in seen:
                continue
            seen.add((found.title, found.territory))
            if offset not in batches:
                batches[offset] = Rewrite(offers.function, self._action_name)
            if batches[offset].absorb(found):
                self.count += 1
            else:
                self.waiting.append(place)
        for offset, batch in batches.items():
            self.edits += self._analysis.place_edits(batch.edits(), offset)
        self.waiting = [place for place in self.waiting if self._survives(place, batches)]

    def _survives(self, place: InstructionAddress, batches: dict[int, Rewrite]) -> bool:
        instruction, _ = self.instructions[place]
        return not batches[place.line_start - instruction.line_start].replaces(instruction)

    def _first_offer(self, instruction: Instruction, offers: Offers, offset: int) -> Rewrite | None:
        for _, outcome in offers.at(instruction, self._action_name):
            if isinstance(outcome, Offer):
                return outcome.rewrite
            line = self._analysis.position(offset + instruction.line_start)[0]
            self.refusals.append((line, self._analysis.place_words(outcome.reason, offset)))
        return None
