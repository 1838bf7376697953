"""Machine instructions as the printer has them, and patterns over those."""

from collections.abc import Iterable

from mirls_grammar.named_tuple import NamedTuple

Value = int | str
"""An immediate, or the text of a register or a symbol."""


class Machine(NamedTuple):
    name: str
    values: tuple[Value, ...]


def _literal(word: str) -> Value:
    return int(word) if word.lstrip("-").isdecimal() else word


def _is_variable(word: str) -> bool:
    return len(word) == 1 and word.isupper()


def built(shape: str, bound: dict[str, Value]) -> Machine:
    """A shape is such as `ADDI A zero 0`, where a capital letter stands for any value."""
    name, *words = shape.split()
    return Machine(name, tuple(bound[word] if _is_variable(word) else _literal(word) for word in words))


def first_match(machine: Machine, rules: Iterable[tuple[str, str]]) -> tuple[str, dict[str, Value]] | None:
    """Each rule is the operands of a shape, and an outcome. The values of the letters come with that."""
    for shape, outcome in rules:
        words, bound = shape.split(), dict[str, Value]()
        if len(words) == len(machine.values) and all(
            value == (bound.setdefault(word, value) if _is_variable(word) else _literal(word))
            for word, value in zip(words, machine.values, strict=True)
        ):
            return outcome, bound
    return None
