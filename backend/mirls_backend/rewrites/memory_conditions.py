"""What a rewrite must prove, on any target, before it moves or changes an access.

They work like those in `conditions`. That a base register holds the same throughout is for
`conditions.inputs_unchanged` to prove.
"""

from collections.abc import Callable, Iterator, Sequence

from mirls_backend.analyses.memory import Location, is_private, locations_of, may_overlap, stored_locations
from mirls_backend.model import FrameIndex, Function, Instruction
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.operations import use
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.values import between, mentions

Places = Callable[[Function, Instruction], Sequence[Location | None]]


def ordinary_access(place: Location) -> None:
    """It may be moved, narrowed or done a byte at a time."""
    instruction = place.instruction
    if not (instruction.memory_operands or place.is_spill_slot):
        raise Unsafe(f"{line_of(instruction)} has no memory operand, so it may be volatile")
    if len(instruction.memory_operands) > 1:
        raise Unsafe(f"{line_of(instruction)} has several memory operands")
    plain_operands(instruction)


def plain_operands(instruction: Instruction) -> None:
    """None of its memory operands is volatile or atomic."""
    for operand in instruction.memory_operands:
        if operand.orderings or "volatile" in operand.flags:
            raise Unsafe(
                f"the access on {line_of(instruction)} is {'atomic' if operand.orderings else 'volatile'}"
            )


def described_access(place: Location) -> None:
    """Its memory operand vouches for it."""
    memory = place.instruction.memory_operands
    if not memory or memory[0].size != place.size:
        raise Unsafe(f"the memory operand on {line_of(place.instruction)} is not of {place.size} bytes")


def source_unchanged(
    function: Function, source: Location, new_place: Instruction, stored: Places = stored_locations
) -> None:
    """Reading it at `new_place`, earlier or later in the block, gives what its own instruction read."""
    for instruction in _passed(function, source, new_place, "load", "overwrite the source"):
        if instruction.opcode.may_store and _may_reach(function, instruction, source, stored):
            raise Unsafe(f"the store on {line_of(instruction)} may overwrite the source")


def store_unseen(function: Function, destination: Location, new_place: Instruction) -> None:
    """Nothing can tell that it is written at `new_place`, earlier or later in the block."""
    for instruction in _passed(function, destination, new_place, "store", "read the destination"):
        opcode = instruction.opcode
        if (opcode.may_load or opcode.may_store) and _may_reach(
            function, instruction, destination, locations_of
        ):
            kind, verb = ("load", "read") if opcode.may_load else ("store", "overwrite")
            raise Unsafe(f"the {kind} on {line_of(instruction)} may {verb} the destination")


def _passed(
    function: Function, place: Location, new_place: Instruction, kind: str, harm: str
) -> Iterator[Instruction]:
    """What the access moves past. It is proved that none of them stops every access."""
    stack_pointer = use(function.target.tables.stack_pointer)
    for instruction in between(*sorted((place.instruction, new_place), key=lambda each: each.index)):
        opcode = instruction.opcode
        if opcode.is_call:
            raise Unsafe(f"the call on {line_of(instruction)} may {harm}")
        if instruction.is_inline_asm or opcode.has_side_effects or opcode.name.startswith("LIFETIME_"):
            raise Unsafe(f"the side effects of {line_of(instruction)} may {harm}")
        if any(operand.orderings for operand in instruction.memory_operands):
            raise Unsafe(f"the {kind} cannot be moved past the atomic access on {line_of(instruction)}")
        yield instruction
        if any(operand.is_def for _, operand in mentions(instruction, stack_pointer)):
            raise Unsafe(f"{line_of(instruction)} moves the stack pointer in between")


def _may_reach(function: Function, instruction: Instruction, place: Location, find: Places) -> bool:
    others = find(function, instruction)
    if others and None not in others:
        return any(may_overlap(function, place, other) for other in others if other)
    names_slot = any(isinstance(operand, FrameIndex) for operand in instruction.operands)
    return names_slot or not (place.is_symbolic and is_private(function, place))
