"""An LDP or STP becomes two loads or two stores."""

from collections.abc import Iterator, Sequence

from mirls_backend.analyses.memory import Location, location_at
from mirls_backend.model import (
    Function,
    Immediate,
    Instruction,
    LowLevelType,
    MemoryOperand,
    Operand,
    Operation,
    RegisterOperand,
)
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions, memory_conditions
from mirls_backend.rewrites.operations import build, implicit_operands, opcode_named, without_kill
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import overlap
from mirls_backend.targets.aarch64.rewrites import access_conditions
from mirls_backend.targets.aarch64.rewrites.transfers import (
    UNSCALED_OFFSETS,
    Family,
    family_of,
    refuse_if_unwound_by_count,
)
from mirls_grammar.lazy_pattern import lazy_pattern

_PAIR = lazy_pattern(r"(LD|ST)P(SW|[WXSDQ])(i|pre|post)")


@action("split-pair", "Replaces LDP or STP with two loads or two stores.")
def split_pair(function: Function, pair: Instruction) -> Iterator[Offer | Refusal]:
    found = _PAIR.fullmatch(pair.opcode.name)
    if found and (family := family_of(f"{found[1]}R{found[2]}ui")):
        title = f"Split into two {'loads' if family.verb == 'LD' else 'stores'}"
        if found[3] == "i":
            yield attempt(title, _plan, function, title, pair, family)
        else:
            yield Refusal(title, f"`{pair.opcode.name}` also updates its base")


def _plan(function: Function, title: str, pair: Instruction, family: Family) -> Rewrite:
    units, size = pair.immediate(3), family.size
    whole = location_at(function, pair, 2, None if units is None else units * size, None, 2 * size)
    if whole is None:
        raise Unsafe(f"the offset on {line_of(pair)} is not a number")
    conditions.not_bundled(pair)
    conditions.only_location_attached(pair)
    refuse_if_unwound_by_count(function, pair)
    if not pair.memory_operands:
        memory_conditions.ordinary_access(whole)
    memory_conditions.plain_operands(pair)

    halves = [(0, pair.operands[0]), (1, pair.operands[1])]
    if family.verb == "LD" and _overlaps(pair.operands[0], [whole.base]):
        halves.reverse()
    implicit = _share_implicit_operands(pair, [data for _, data in halves])
    memory = _share_memory_operands(function, pair, size)
    operations: list[Operation] = []
    needed_later = [halves[1][1], whole.base, *implicit[1]]
    for (half, data), extra in zip(halves, implicit, strict=True):
        name, offset = _single_form(whole._replace(displacement=whole.displacement + half * size), family)
        operands = [data, whole.base, Immediate(offset), *extra]
        if not operations:
            operands = [without_kill(each) if _overlaps(each, needed_later) else each for each in operands]
        flags, trailers = pair.operation.flags, pair.operation.trailers
        operations.append(build(opcode_named(function, name), operands, memory[half], flags, trailers))
    rewrite = Rewrite(function, title)
    rewrite.replace(pair, *operations)
    return rewrite


def _single_form(place: Location, family: Family) -> tuple[str, int]:
    if place.displacement >= 0:
        return family.scaled, place.displacement // family.size
    access_conditions.offset_fits(place, family.unscaled, UNSCALED_OFFSETS)
    return family.unscaled, place.displacement


def _overlaps(operand: Operand, others: Sequence[Operand]) -> bool:
    return isinstance(operand, RegisterOperand) and any(
        isinstance(other, RegisterOperand) and overlap(operand, other) for other in others
    )


def _share_implicit_operands(pair: Instruction, data: Sequence[Operand]) -> list[list[Operand]]:
    """Each goes with the register that it widens. Any other that is only read goes last."""
    shares: list[list[Operand]] = [[], []]
    for operand in implicit_operands(pair):
        owners = [place for place, each in enumerate(data) if _overlaps(operand, [each])]
        if len(owners) != 1 and (operand.is_def or (owners and pair.opcode.may_load)):
            raise Unsafe(f"`{operand}` on {line_of(pair)} belongs to neither half")
        shares[owners[0] if len(owners) == 1 else 1].append(operand)
    return shares


def _share_memory_operands(function: Function, pair: Instruction, size: int) -> list[list[MemoryOperand]]:
    """For the lower half and the upper. Two of them stand in any order, so it takes their places to tell."""
    given = pair.memory_operands
    if not given:
        return [[], []]
    if len(given) == 1 and given[0].size == 2 * size:
        return [[_part_of(given[0], size, offset)] for offset in (0, size)]
    if len(given) == 2 and all(each.size == size for each in given):
        distance = _distance(function, *given)
        if distance in (size, -size):
            return [[each] for each in given[:: 1 if distance == size else -1]]
    nameless = given[0]._replace(pointee="", slot=None, offset=0, alignment=min(map(_alignment, given)))
    return [[_part_of(nameless, size, 0)]] * 2


def _distance(function: Function, first: MemoryOperand, second: MemoryOperand) -> int | None:
    if first.pointee and first.pointee == second.pointee:
        return second.offset - first.offset
    one, other = (function.frame.objects.get(each.slot or "") for each in (first, second))
    if one and other and one.stack_id == other.stack_id:
        return other.offset + second.offset - one.offset - first.offset
    return None


def _alignment(memory: MemoryOperand, further: int = 0) -> int:
    offsets = (memory.alignment or memory.size or 1) | memory.offset | further
    return offsets & -offsets


def _part_of(whole: MemoryOperand, size: int, start: int) -> MemoryOperand:
    """It claims nothing of the part but its place and alignment."""
    offset, alignment = whole.offset + start, _alignment(whole, start)
    words = [f"{'load' if whole.is_load else 'store'} (s{8 * size})"]
    if whole.pointee:
        shift = f" {'-' if offset < 0 else '+'} {abs(offset)}" if offset else ""
        words[0] += f" {'from' if whole.is_load else 'into'} {whole.pointee}{shift}"
    if alignment != size:
        words.append(f"align {alignment}")
    if whole.address_space:
        words.append(f"addrspace {whole.address_space}")
    text, part = f"({', '.join(words)})", LowLevelType(8 * size)
    return MemoryOperand(text, whole.is_load, whole.is_store, part, slot=whole.slot)
