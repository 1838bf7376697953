"""The instruction that reads a reloaded value reads the slot instead."""

from collections.abc import Iterator

from mirls_backend.analyses.memory import Location
from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, cc_conditions, memory_conditions
from mirls_backend.rewrites.folding import delay_inputs, drop_producer, put_folded
from mirls_backend.rewrites.operations import NO_REGISTER, build_like, explicit_operands
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import last_writer, next_reader, read_at, result_of
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_backend.targets.systemz.condition_codes import INTEGER_COMPARISON, condition_of
from mirls_backend.targets.systemz.move_opcodes import is_high_word
from mirls_backend.targets.systemz.rewrites import conditions
from mirls_backend.targets.systemz.rewrites.places import (
    opcode_reaching,
    plain_load,
    slot_access,
    stored_places,
)

TITLE = "Fold the reload"

_SIGNED_HALFWORDS, _UNSIGNED_HALFWORDS = range(-(1 << 15), 1 << 15), range(1 << 16)
_CONSTANT_COMPARES = {
    **dict.fromkeys(("CHI", "CHIMux", "CFI", "CFIMux", "CIH"), ("CHSI", _SIGNED_HALFWORDS)),
    **dict.fromkeys(("CGHI", "CGFI"), ("CGHSI", _SIGNED_HALFWORDS)),
    **dict.fromkeys(("CLFI", "CLFIMux", "CLIH"), ("CLFHSI", _UNSIGNED_HALFWORDS)),
    "CLGFI": ("CLGHSI", _UNSIGNED_HALFWORDS),
}
# The twins that LLVM's own map leaves out.
_TWINS = {"LDGR": "LD", "LGDR": "LG", "SELR": "LOC"}
# Where each subregister starts when its register is in memory, high bytes first.
_BYTE_OFFSETS = {
    "subreg_h16": 0,
    "subreg_h32": 0,
    "subreg_h64": 0,
    "subreg_l32": 4,
    "subreg_l64": 8,
    "subreg_lh32": 8,
    "subreg_ll32": 12,
}


@action("fold-reload", "Makes the instruction that needs a reloaded value read the slot itself.")
def fold_reload(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    slot, value = plain_load(function, instruction), instruction.register(0)
    if slot and slot.slot and value:
        reader = next_reader(function, instruction, value)
        if reader and _computes(reader):
            yield attempt(TITLE, plan_reload_fold, function, slot, reader)
    elif _computes(instruction):
        inputs = [
            o for o in explicit_operands(instruction) if isinstance(o, RegisterOperand) and not o.is_def
        ]
        for reload in dict.fromkeys(
            last_writer(function, instruction, operand) for operand in reversed(inputs)
        ):
            if reload and (slot := plain_load(function, reload)) and slot.slot:
                yield attempt(TITLE, plan_reload_fold, function, slot, instruction)


def memory_twin(tables: Subtarget, opcode: Opcode) -> Opcode | None:
    if opcode.name in _CONSTANT_COMPARES:
        return tables.opcode(_CONSTANT_COMPARES[opcode.name][0])
    if opcode.name in _TWINS:
        return tables.opcode(_TWINS[opcode.name])
    twin = tables.related(opcode, "memory")
    if twin and twin.name.endswith("_MemFoldPseudo"):
        return tables.related(twin, "target-memory")
    return twin


def plan_reload_fold(function: Function, slot: Location, reader: Instruction) -> Rewrite:
    reload, tables = slot.instruction, function.target.tables
    twin, value = memory_twin(tables, reader.opcode), reload.register(0)
    assert value is not None and slot.slot is not None
    if twin is None:
        raise Unsafe(f"`{reader.opcode.name}` has no form that reads memory")
    index = next(iter(read_at(reader, value)), len(reader.operands))
    if not reader.opcode.num_defs <= index < len(reader.opcode.operands):
        raise Unsafe(f"`{value.text}` is not an input of {line_of(reader)} that memory can stand for")
    result = result_of(reader)
    is_three_address = twin.num_defs and twin.operands[1].tied_to is not None and not reader.operation.ties
    if is_three_address and result and result.physical and is_high_word(result.physical):
        raise Unsafe(f"the result of the three-address form on {line_of(reader)} is a high word")
    memory_conditions.ordinary_access(slot)
    offset, size = _bytes_read(slot, reader, index, twin)
    twin = opcode_reaching(function, slot, twin.name, offset)

    rewrite = Rewrite(function, f"Fold the reload of {slot.slot.slot} into {twin.name}")
    delay_inputs(rewrite, reload, reader, [slot.base])
    memory_conditions.source_unchanged(function, slot, reader, stored_places)
    address = slot.operands(offset) + ([] if addresses_of(twin)[0].index is None else [NO_REGISTER])
    before, after = _other_operands(rewrite, reader, index)
    if len(before) != addresses_of(twin)[0].base or len(before + address + after) != len(twin.operands):
        raise Unsafe(f"`{twin.name}` takes other operands than `{reader.opcode.name}`")
    folded = build_like(reader, twin, before + address + after, [slot_access(slot, "load", offset, size)])
    put_folded(rewrite, folded, reader, reload)
    drop_producer(rewrite, reload, reader, index)
    if set(twin.implicit_defs) - set(reader.opcode.implicit_defs):
        cc_conditions.cc_dead_after(function, conditions.CC, reader, twin.name)
    return rewrite


def _computes(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    return not (
        opcode.is_target_independent or opcode.is_call or opcode.is_terminator or addresses_of(opcode)
    )


def _bytes_read(slot: Location, reader: Instruction, index: int, twin: Opcode) -> tuple[int, int]:
    """Where in the reloaded bytes the twin must read, and how many."""
    loaded, operand = slot.instruction.register(0), reader.register(index)
    operand_class, size = reader.opcode.operands[index].register_class, addresses_of(twin)[0].size
    assert loaded is not None and operand is not None and slot.size is not None
    start: int | None = 0
    if operand.subregister:
        start = _BYTE_OFFSETS.get(operand.subregister.name)
    elif loaded.physical and operand.physical is not loaded.physical:
        parts = loaded.physical.subregisters.items()
        start = next((_BYTE_OFFSETS.get(name) for name, part in parts if part is operand.physical), None)
    width = operand_class.size_bits // 8 if operand_class else 0
    if start is None or start + width > slot.size:
        raise Unsafe(f"{line_of(reader)} reads more of `{operand.text}` than was reloaded")
    is_integer = operand_class is not None and operand_class.name.startswith(("gr", "addr"))
    if size is None or size > width or (size < width and not is_integer):
        raise Unsafe(f"`{twin.name}` does not read the same bytes as `{reader.opcode.name}`")
    return start + width - size, size


def _other_operands(rewrite: Rewrite, reader: Instruction, index: int) -> tuple[list[Operand], list[Operand]]:
    """What stands before the address that replaces operand `index`, and what stands after it."""
    opcode, operands = reader.opcode, explicit_operands(reader)
    if opcode.name in _CONSTANT_COMPARES:
        name, constants = _CONSTANT_COMPARES[opcode.name]
        constant = reader.immediate(1)
        if constant is None or constant not in constants:
            raise Unsafe(f"`{name}` takes constants from {constants[0]} to {constants[-1]}")
        return [], operands[1:]
    if condition_of(opcode):
        valid, mask = reader.immediate(3), reader.immediate(4)
        if valid is None or mask is None:
            raise Unsafe(f"the condition on {line_of(reader)} is not a pair of numbers")
        if index != 2:
            conditions.invertible(rewrite.function, reader, valid)
        return [operands[0], operands[3 - index]], [
            operands[3],
            Immediate(mask if index == 2 else mask ^ valid),
        ]
    if opcode.name.startswith(("WFMA", "WFMS")) and len(operands) == 4:
        if index == 3:
            raise Unsafe("memory can stand for a factor, but not for the accumulator")
        return [operands[0], operands[3], operands[3 - index]], []
    others = operands[:index] + operands[index + 1 :]
    if index == len(operands) - 1:
        return others, []
    is_symmetric = opcode.operands[index].register_class is opcode.operands[-1].register_class
    if opcode.is_compare and not opcode.num_defs and is_symmetric:
        _mirror_masks(rewrite, reader)
    elif not (opcode.is_commutable and is_symmetric and index == len(operands) - 2):
        raise Unsafe(f"memory can stand only for the last input of `{opcode.name}`")
    return others, []


def _mirror_masks(rewrite: Rewrite, compare: Instruction) -> None:
    """Exchanges "less" and "greater" in every test of the compare."""
    for reader in conditions.CC.readers(rewrite.function, compare):
        condition = condition_of(reader.opcode)
        mask = reader.immediate(condition.mask) if condition and condition.valid is not None else None
        if condition is None or mask is None:
            raise Unsafe(f"the operands must swap, but {line_of(reader)} has no mask to mirror")
        valid = reader.immediate(condition.valid or 0) or 0
        if valid & INTEGER_COMPARISON != INTEGER_COMPARISON:
            raise Unsafe(f"the operands must swap, but the valid mask on {line_of(reader)} is too narrow")
        rewrite.set_operand(reader, condition.mask, Immediate(mask & 9 | mask >> 1 & 2 | mask << 1 & 4))
