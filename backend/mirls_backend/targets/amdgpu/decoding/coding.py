"""What is known of one kind of immediate."""

from collections.abc import Callable, Iterable, Mapping

from mirls_grammar.named_tuple import NamedTuple


class Coding(NamedTuple):
    meaning: Callable[[int], str]
    """Takes any number, and gives an empty string for one that means nothing."""
    offered: Iterable[int] = ()


def listed(*meanings: str) -> Coding:
    """The meanings of 0, 1 and so on."""
    return keyed(dict(enumerate(meanings)))


def keyed(meanings: Mapping[int, str]) -> Coding:
    return Coding(lambda value: meanings.get(value, ""), [value for value in meanings if meanings[value]])


def switch(name: str, effect: str) -> Coding:
    """Selection writes a set bit as 1 or as -1."""
    return Coding(lambda value: f"`{name}`: {effect}" if value else "off", (0, 1))


def set_bits(value: int, names: Mapping[int, str]) -> list[str]:
    return [name for bit, name in names.items() if value & bit]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
