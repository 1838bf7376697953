"""The actions on offer in a function. What has a finding is rewritten only by an action that mends it."""

from collections.abc import Iterable, Iterator

from mirls_backend.model import Function, Instruction
from mirls_backend.model.findings import Finding
from mirls_backend.model.place import line_of, owner_of
from mirls_backend.rewrites.action import Action, Offer, Refusal, actions_for
from mirls_backend.rewrites.rewrite import Rewrite


class Offers:
    def __init__(self, function: Function, findings: Iterable[Finding]) -> None:
        self.function = function
        self._rules: dict[object, list[str]] = {}
        """By the instruction that their finding concerns."""
        self._obstacles: dict[Rewrite, str | None] = {}
        for finding in findings:
            if finding.rule.severity != "hint":
                for place in (finding.place, *(related.place for related in finding.related)):
                    self._rules.setdefault(owner_of(place), []).append(finding.rule.name)

    def at(
        self, instruction: Instruction, name: str | None = None
    ) -> Iterator[tuple[Action, Offer | Refusal]]:
        """Of every action, or of those with one name."""
        # The operands of a function whose selection failed are never checked.
        if self.function.says("failedISel") or not self.function.is_sound(instruction):
            return
        for action in actions_for(self.function.target):
            for outcome in action.find(self.function, instruction) if name in (None, action.name) else ():
                if isinstance(outcome, Offer) and (
                    obstacle := self.obstacle_to(outcome.rewrite, action.mends)
                ):
                    outcome = Refusal(outcome.title, obstacle)
                yield action, outcome

    def obstacle_to(self, rewrite: Rewrite, mended: str = "") -> str | None:
        if self._rules and rewrite not in self._obstacles:
            self._obstacles[rewrite] = next(self._findings_on(rewrite.involved, mended), None)
        return self._obstacles.get(rewrite)

    def _findings_on(self, instructions: Iterable[Instruction], mended: str) -> Iterator[str]:
        for instruction in instructions:
            for rule in self._rules.get(instruction, ()):
                if rule != mended:
                    yield f"the `{rule}` finding that concerns {line_of(instruction)} must be mended first"
