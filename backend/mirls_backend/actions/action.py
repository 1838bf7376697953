"""What an action is, and which ones a target has."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from mirls_backend.diagnostics import TextEdit
from mirls_backend.discovery import members
from mirls_backend.model import Instruction
from mirls_backend.targets import Target


class Offer(NamedTuple):
    title: str
    edits: tuple[TextEdit, ...]


class Refusal(NamedTuple):
    """The instruction has the right shape, but the rewrite cannot be proved safe."""

    title: str
    reason: str


Finder = Callable[[Instruction], Iterable[Offer | Refusal]]


class Action(NamedTuple):
    name: str
    """Public and permanent, such as `fold-to-mvc`."""
    summary: str
    find: Finder
    is_repair: bool
    """It mends wrong code, where other actions keep the meaning of right code."""


def action(name: str, summary: str, *, is_repair: bool = False) -> Callable[[Finder], Action]:
    """The finder is never given a broken instruction, and yields nothing where the action has no place."""
    return lambda find: Action(name, summary, find, is_repair)


@lru_cache(maxsize=64)
def actions_for(target: Target) -> list[Action]:
    return members("mirls_backend.actions", Action) + members(f"{target.package}.actions", Action)


def all_actions() -> list[Action]:
    """Of every target. It imports them all."""
    return members("mirls_backend.actions", Action) + members("mirls_backend.targets", Action)


def offers_at(instruction: Instruction) -> Iterator[tuple[Action, Offer | Refusal]]:
    # The operands of a function whose selection failed are never checked.
    if not (
        instruction.is_broken or instruction.has_broken_register or instruction.function.failed_selection
    ):
        for candidate in actions_for(instruction.function.target):
            for outcome in candidate.find(instruction):
                yield candidate, outcome
