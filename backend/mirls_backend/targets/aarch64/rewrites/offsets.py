"""Changes a load, store or prefetch between an offset that counts elements and one that counts bytes."""

from collections.abc import Iterator

from mirls_backend.analyses.memory import Location
from mirls_backend.model import Function, Immediate, Instruction
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions
from mirls_backend.rewrites.operations import opcode_named
from mirls_backend.rewrites.rewrite import Rewrite
from mirls_backend.targets.aarch64.rewrites import access_conditions
from mirls_backend.targets.aarch64.rewrites.transfers import UNSCALED_OFFSETS, family_of, place_of


@action("scale-offset", "Turns an offset in bytes into one in elements, as from LDURXi to LDRXui.")
def scale_offset(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    return _change(function, instruction, to_scaled=True)


@action("unscale-offset", "Turns an offset in elements into one in bytes, as from LDRXui to LDURXi.")
def unscale_offset(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    return _change(function, instruction, to_scaled=False)


def _change(function: Function, instruction: Instruction, *, to_scaled: bool) -> Iterator[Offer | Refusal]:
    family = family_of(instruction.opcode.name)
    if family is None:
        return
    name, offsets = (
        (family.scaled, family.scaled_offsets) if to_scaled else (family.unscaled, UNSCALED_OFFSETS)
    )
    if name != instruction.opcode.name and (place := place_of(function, instruction, family)):
        title = f"Count the offset in {'elements' if to_scaled else 'bytes'} with {name}"
        yield attempt(title, _plan, function, title, place, name, offsets)


def _plan(function: Function, title: str, place: Location, name: str, offsets: range) -> Rewrite:
    conditions.not_bundled(place.instruction)
    access_conditions.offset_fits(place, name, offsets)
    rewrite = Rewrite(function, title)
    rewrite.set_opcode(place.instruction, opcode_named(function, name).name)
    rewrite.set_operand(place.instruction, 2, Immediate(place.displacement // offsets.step))
    return rewrite
