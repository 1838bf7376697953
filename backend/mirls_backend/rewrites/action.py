"""What an action is, and which ones a target has."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import ParamSpec

from mirls_backend.model import Function, Instruction, Target
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_grammar.named_tuple import NamedTuple

Arguments = ParamSpec("Arguments")


class Offer(NamedTuple):
    rewrite: Rewrite

    @property
    def title(self) -> str:
        return self.rewrite.title


class Refusal(NamedTuple):
    """The instruction has the right shape, but the rewrite cannot be proved safe."""

    title: str
    reason: str


Finder = Callable[[Function, Instruction], Iterable[Offer | Refusal]]


class Action(NamedTuple):
    name: str
    """Public and permanent, such as `fold-to-mvc`."""
    summary: str
    find: Finder
    mends: str = ""
    """The rule whose finding it repairs. Other actions keep the meaning of right code."""
    is_ubiquitous: bool = False
    """Most instructions are offered it, so it is listed after what suits this one alone."""


def action(
    name: str, summary: str, *, mends: str = "", is_ubiquitous: bool = False
) -> Callable[[Finder], Action]:
    """The finder is never given a broken instruction, and yields nothing where the action has no place."""
    return lambda find: Action(name, summary, find, mends, is_ubiquitous)


def attempt(
    title: str, plan: Callable[Arguments, Rewrite], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Offer | Refusal:
    """Runs a plan. `title` is for its refusal."""
    try:
        return Offer(plan(*args, **kwargs))
    except Unsafe as unsafe:
        return Refusal(title, str(unsafe))


@lru_cache(maxsize=64)
def actions_for(target: Target) -> list[Action]:
    return sorted(target.plugin.members("rewrites", Action), key=lambda each: each.is_ubiquitous)
