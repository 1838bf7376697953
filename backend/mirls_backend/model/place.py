"""How a finding or a change names a part of a function. The source map turns that into a range of text."""

from typing import Literal

from mirls_backend.model.block import Block, Instruction, Site
from mirls_backend.tables import Register
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

Kind = Literal[
    "opcode",
    "operands",
    "missing operand",
    "register",
    "memory operand",
    "word",
    "live-in",
    "successor",
    "reference",
    "declaration",
    "characters",
]


class Detail(NamedTuple):
    """Made by the `at_` functions."""

    kind: Kind
    owner: Instruction | Block | None
    position: int = 0
    width: int = 1
    name: str = ""


Place = Instruction | Site | Block | Detail | Span
"""A block stands for its label. Only readers give a `Span`, for text that is no part of the model."""


def at_opcode(instruction: Instruction) -> Detail:
    return Detail("opcode", instruction)


def at_operands(instruction: Instruction, first: int, count: int) -> Detail:
    return Detail("operands", instruction, first, count)


def at_missing_operand(instruction: Instruction, index: int) -> Detail:
    return Detail("missing operand", instruction, index)


def at_register(site: Site) -> Detail:
    """The name alone, without flags, class or type."""
    return Detail("register", *site)


def at_memory_operand(instruction: Instruction, index: int) -> Detail:
    return Detail("memory operand", instruction, index)


def at_word(instruction: Instruction, word: str) -> Detail:
    """A flag, a trailer's keyword, or a name that it refers to."""
    return Detail("word", instruction, name=word)


def at_characters(instruction: Instruction, span: Span) -> Detail:
    """For readers: `span` counts from the first word of the instruction's line."""
    return Detail("characters", instruction, span.start, span.end - span.start)


def at_live_in(block: Block, register: Register | None = None) -> Detail:
    """With no register, the whole list."""
    return Detail("live-in", block, name=f"${register.name}" if register else "")


def at_successor(block: Block, index: int = -1) -> Detail:
    """An item of `successors:`; with no index, the whole list."""
    return Detail("successor", block, index)


def at_reference(block: Block, name: str) -> Detail:
    """A name in the block's label or lists."""
    return Detail("reference", block, name=name)


def at_declaration(name: str) -> Detail:
    """The header's entry for a slot or a virtual register; for any other name, the function's own."""
    return Detail("declaration", None, name=name)


def owner_of(place: Place) -> Instruction | Block | None:
    if isinstance(place, Span):
        return None
    if isinstance(place, Detail):
        return place.owner
    return place if isinstance(place, (Instruction, Block)) else place[0]


LINE_MARK = "\0"


def line_of(place: Place) -> str:
    """Reads "line 14" in a message or a title, once the source map has filled in the number."""
    return f"line {LINE_MARK}{address_of(place)}{LINE_MARK}"


def address_of(place: Place) -> str:
    """A place's line as a few characters: an offset, a declared name, or a block and an instruction in it."""
    if isinstance(place, Span):
        return str(place.start)
    owner = owner_of(place)
    if isinstance(owner, Instruction):
        return f"{id(owner.block)}:{owner.index}"
    return f"={place.name}" if isinstance(place, Detail) and owner is None else f"{id(owner)}:"
