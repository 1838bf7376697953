"""Runs the grammar's LALR tables on the types of a text's tokens."""

from collections.abc import Sequence
from functools import cached_property
from itertools import cycle

from mirls_grammar.body.loading import grammar
from mirls_grammar.body.tree import TreeLayout

END = "$END"
"""The type of what follows the last token."""


class _Actions(dict[int, dict[str, int]]):
    """By state and then by symbol. A text visits few states, so each is decoded when first reached."""

    def __missing__(self, state: int) -> dict[str, int]:
        symbols, *actions = map(int, grammar().states[state].split())
        row = self[state] = dict(zip(grammar().symbol_lists[symbols].split(), cycle(actions), strict=False))
        return row


_ACTIONS = _Actions()


class Failure:
    def __init__(self, start: str, fitting: Sequence[str], finished: Sequence[TreeLayout | int]) -> None:
        self._start = start
        self._fitting = fitting
        self.position = len(fitting)
        """The index of the first token that does not fit, or the number of tokens if more are needed."""
        self.finished = finished
        """All before `position`, in order: the finished nodes, and the indexes of the tokens in no node.

        A node is finished only by a token that may follow it, so the last tokens are often in none.
        """

    @cached_property
    def accepted_types(self) -> frozenset[str]:
        """Of the tokens that could have come at `position`, `END` among them."""
        first, last = grammar().starts[self._start]
        # The token that did not fit may have had rules reduced, so this starts afresh.
        states = [first]
        for type in self._fitting:
            _advance(states, type, last)
        return frozenset(
            type for type in _ACTIONS[states[-1]] if type.isupper() and _advance(states.copy(), type, last)
        )

    @cached_property
    def accepted(self) -> frozenset[str]:
        """Like `accepted_types`, but a quoted token goes by its spelling, since Lark makes up its type."""
        spellings = {type: spelling for spelling, type in grammar().quoted.items()}
        return frozenset(spellings.get(type, type) for type in self.accepted_types)


def parse_types(start: str, types: Sequence[str]) -> TreeLayout | Failure:
    rules = grammar().rules
    state, last = grammar().starts[start]
    states = [state]
    finished: list[TreeLayout | int] = []
    # For each symbol on the stack, where it begins in `finished` and in `types`.
    beginnings: list[tuple[int, int]] = []
    for position, type in enumerate((*types, END)):
        while (action := _ACTIONS[state].get(type)) is not None and action < 0:
            name, length, shaping = rules[~action]
            if not length:
                beginnings.append((len(finished), position))
                states.append(state)
            elif length > 1:
                del beginnings[1 - length :], states[1 - length :]
            if shaping != "inline":
                child, token = beginnings[-1]
                if shaping == "node" or len(finished) != child + 1:
                    finished[child:] = [TreeLayout(name, finished[child:], slice(token, position))]
            state = states[-1] = _ACTIONS[states[-2]][name]
            if state == last and type == END:
                assert isinstance(finished[0], TreeLayout)
                return finished[0]
        if action is None:
            break
        state = action
        states.append(state)
        beginnings.append((len(finished), position))
        finished.append(position)
    return Failure(start, types[:position], finished)


def _advance(states: list[int], type: str, last: int) -> bool:
    """One step of `parse_types`, with no tree. False if the token does not fit."""
    while (action := _ACTIONS[states[-1]].get(type)) is not None:
        if action >= 0:
            states.append(action)
            return True
        name, length, _ = grammar().rules[~action]
        del states[len(states) - length :]
        states.append(_ACTIONS[states[-1]][name])
        if states[-1] == last and type == END:
            return True
    return False
