"""The actions on offer in a function. What has a finding is rewritten only by an action that mends it."""

from collections.abc import Iterable, Iterator

from mirls_backend.model import Function, Instruction
from mirls_backend.rewrites.action import Action, Offer, Refusal, actions_for
from mirls_backend.rewrites.rewrite import Rewrite, line
from mirls_backend.rewrites.values import is_sound
from mirls_backend.source.diagnostics import Diagnostic


class Offers:
    def __init__(self, function: Function, diagnostics: Iterable[Diagnostic]) -> None:
        """`diagnostics` are the function's own."""
        self.function = function
        self._rules_by_line: dict[int, list[str]] = {}
        self._obstacles: dict[Rewrite, str | None] = {}
        for diagnostic in diagnostics:
            # A hint about something new stands for an error, or for an opcode that is not understood.
            if diagnostic.rule.severity != "hint" or diagnostic.novelty:
                for span in (diagnostic.span, *(related.span for related in diagnostic.related)):
                    self._rules_by_line.setdefault(self._line_at(span.start), []).append(diagnostic.rule.name)

    def at(
        self, instruction: Instruction, name: str | None = None
    ) -> Iterator[tuple[Action, Offer | Refusal]]:
        """Of every action, or of those with one name."""
        # The operands of a function whose selection failed are never checked.
        if self.function.failed_selection or not is_sound(instruction):
            return
        for action in actions_for(self.function.target):
            for outcome in action.find(instruction) if name in (None, action.name) else ():
                if isinstance(outcome, Offer) and (
                    obstacle := self.obstacle_to(outcome.rewrite, action.mends)
                ):
                    outcome = Refusal(outcome.title, obstacle)
                yield action, outcome

    def obstacle_to(self, rewrite: Rewrite, mended: str = "") -> str | None:
        if self._rules_by_line and rewrite not in self._obstacles:
            self._obstacles[rewrite] = next(self._findings_on(rewrite.involved, mended), None)
        return self._obstacles.get(rewrite)

    def _findings_on(self, instructions: Iterable[Instruction], mended: str) -> Iterator[str]:
        for instruction in instructions:
            for rule in self._rules_by_line.get(self._line_at(instruction.line_start), ()):
                if rule != mended:
                    yield f"the `{rule}` finding that concerns {line(instruction)} must be mended first"

    def _line_at(self, offset: int) -> int:
        return self.function.text.rfind("\n", 0, offset)
