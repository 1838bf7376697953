"""An instruction that reads or updates memory gets a load, and perhaps a store, of its own."""

from collections.abc import Iterator

from mirls_backend.analyses.memory import Location
from mirls_backend.analyses.stages import Milestone, command_past, may_need_ssa
from mirls_backend.model import Function, Instruction, Operand, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions, memory_conditions
from mirls_backend.rewrites.operations import (
    build,
    build_beside,
    define,
    explicit_operands,
    implicit_operands,
    opcode_named,
    use_of,
    without_kill,
)
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.scratch import scratch_register
from mirls_backend.rewrites.values import overlap, result_of
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.rewrites import fold_conditions
from mirls_backend.targets.x86.rewrites.apx import class_for, keep_below_r16
from mirls_backend.targets.x86.rewrites.places import (
    access_to,
    address_of,
    known_alignment,
    moved_bytes,
    place_of,
)
from mirls_backend.targets.x86.rewrites.twins import Twins, unfolded_twins

_EVEX_LENGTHS = {16: "Z128", 32: "Z256", 64: "Z"}
_SCALARS = {2: "SH", 4: "SS", 8: "SD"}
_BROADCASTS = {2: "W", 4: "D", 8: "Q"}
_VEX_CLASSES = {"vr128x": "vr128", "vr256x": "vr256"}


@action("unfold-load", "Gives the memory input of an instruction a load of its own, and an update its store.")
def unfold_load(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    if not instruction.opcode.may_load or moved_bytes(function, instruction):
        return
    twins = unfolded_twins(function.target.tables, instruction.opcode)
    if twins and (place := place_of(function, instruction, twins.size)):
        title = "Unfold the load and the store" if instruction.opcode.may_store else "Unfold the load"
        yield attempt(title, _plan, function, f"{title} of {instruction.opcode.name}", place, twins)


def _plan(function: Function, title: str, place: Location, twins: Twins) -> Rewrite:
    instruction, address = place.instruction, address_of(place.instruction)
    is_update = instruction.opcode.may_store
    name, class_name = _load_for(function, place, twins)
    _check_attachments(instruction)
    memory_conditions.plain_operands(instruction)
    if is_update and not (instruction.memory_operands or place.is_spill_slot):
        raise Unsafe(f"{line_of(instruction)} has no memory operand, so it may be volatile")
    fold_conditions.all_readable(place, twins.size)
    fold_conditions.address_portable(instruction, opcode_named(function, name))

    rewrite, operands = Rewrite(function, title), explicit_operands(instruction)
    keep_below_r16(rewrite, opcode_named(function, name), address)
    start = 0 if is_update else twins.position
    before = operands[:start]
    after = [*operands[start + encoding.ADDRESS_LENGTH :], *implicit_operands(instruction)]
    value = _register_for(rewrite, instruction, class_name, [*before, *after])
    first = [value, *_sparing(address, address if is_update else [*before, *after])]
    load = build_beside(function, instruction, name, first, access_to(place, "load", twins.size))
    stores = []
    if is_update:
        before, after = [result := _result_for(rewrite, value)], _sparing(after, address)
        last, memory = [*address, use_of(result, "killed")], access_to(place, "store", twins.size)
        stores.append(build_beside(function, instruction, name.replace("rm", "mr"), last, memory))
    own = instruction.operation
    operation = build(
        twins.register_form, [*before, use_of(value, "killed"), *after], (), own.flags, own.trailers
    )
    fold_conditions.no_rex_conflict(function, operation)
    rewrite.replace(instruction, load, operation, *stores)
    return rewrite


def _check_attachments(instruction: Instruction) -> None:
    """A number for debug values stays with the result, which keeps its position."""
    conditions.not_bundled(instruction)
    conditions.not_frame_code(instruction)
    keywords = {trailer.keyword for trailer in instruction.operation.trailers} - {"debug-location"}
    if keywords != {"debug-instr-number"} or not instruction.opcode.num_defs:
        conditions.only_location_attached(instruction)


def _load_for(function: Function, place: Location, twins: Twins) -> tuple[str, str]:
    """The opcode that reads just the same bytes, and the class of its result."""
    wanted, user, size = twins.register_class, twins.memory_form, twins.size
    if wanted.name.startswith("gr"):
        if fold_conditions.high_byte_among(function, explicit_operands(place.instruction)):
            return "MOV8rm", "gr8_abcd_l"
        name = f"MOV{8 * size}rm" if 8 * size == wanted.size_bits else f"MOVZX32rm{8 * size}"
        return name, class_for(function.target.tables, twins.register_form, wanted).name
    is_evex = wanted.name.endswith(("x", "512"))
    prefix = "" if encoding.scheme(user) == encoding.LEGACY else "V"
    if size < 16 and not twins.is_broadcast:
        if size not in _SCALARS or (size == 2 and "SH" not in user.name):
            raise Unsafe(f"no plain load puts just {8 * size} bits in a vector register")
        return (
            f"{prefix}MOV{_SCALARS[size]}{'Z' * is_evex}rm{'_alt' * wanted.name.startswith('fr')}",
            wanted.name,
        )
    # A 512-bit opcode with a shorter input does not show that the CPU has the short EVEX forms.
    length = wanted.size_bits // 8
    is_evex = is_evex and (length == 64 or encoding.vector_bits(user) < 512)
    suffix = _EVEX_LENGTHS[length] if is_evex else "Y" * (length == 32)
    class_name = wanted.name if is_evex else _VEX_CLASSES.get(wanted.name, wanted.name)
    if twins.is_broadcast:
        return f"VPBROADCAST{_BROADCASTS[size]}{suffix}rm", class_name
    # With a mask that leaves out everything, an aligned move accepts any address.
    is_aligned = known_alignment(place, size) >= size and not user.ts_flags & encoding.MASKED
    return f"{prefix}MOV{'A' if is_aligned else 'U'}PS{suffix}rm", class_name


def _register_for(
    rewrite: Rewrite, instruction: Instruction, class_name: str, others: list[Operand]
) -> RegisterOperand:
    """A new or free one, or else the instruction's own result, if that is not among its inputs."""
    try:
        return scratch_register(rewrite, instruction, class_name)
    except Unsafe:
        result, wanted = result_of(instruction), rewrite.function.target.tables.register_class(class_name)
        if not (result and result.physical and wanted) or "early-clobber" in result.flags:
            raise
        if any(isinstance(each, RegisterOperand) and each.reads and overlap(each, result) for each in others):
            raise
        parts = (result.physical, *result.physical.subregisters.values())
        register = next(
            (each for each in parts if wanted.contains(each) and each.name not in encoding.HIGH_BYTES), None
        )
        if register is None:
            raise
        return define(register)


def _result_for(rewrite: Rewrite, value: RegisterOperand) -> RegisterOperand:
    """Where the operation puts what it makes of the loaded value."""
    function = rewrite.function
    if value.virtual and function.is_ssa and may_need_ssa(function):
        conditions.still_to_come(function, Milestone.TWO_ADDRESS, "no pass may tie the result to its input")
    if value.virtual and function.is_ssa and not command_past(function, Milestone.TWO_ADDRESS):
        return rewrite.new_register(rewrite.new_registers[value.text])
    return value


def _sparing(operands: list[Operand], later: list[Operand]) -> list[Operand]:
    """The operands, with no `killed` on a register that the later ones read."""
    needed = [each for each in later if isinstance(each, RegisterOperand) and each.reads]
    return [
        without_kill(each)
        if isinstance(each, RegisterOperand) and any(overlap(each, o) for o in needed)
        else each
        for each in operands
    ]
