"""The generic opcodes that turn one type into another, and the fixes that are made of them."""

import re
from collections.abc import Iterator, Sequence

from mirls_backend.model import Function, Instruction, LowLevelType, Predicate
from mirls_backend.model.changes import Convert, Replace, SetType
from mirls_backend.model.findings import Fix
from mirls_backend.model.place import at_opcode

_FLOATING = r"G_(STRICT_F\w+|F(?!SH[LR]|REEZE|RAME_INDEX|ENCE)\w+|INTRINSIC_(TRUNC|ROUND\w*))"
_SIGNED = r"G_(S(DIV|REM|MIN|MAX|CMP|ADD|SUB|MUL|AVG|EXT)\w*|ASHR|ABS|ABDS|PTR_ADD|TRUNC_SSAT\w+)"
_UNSIGNED = r"G_(U\w+|LSHR|ABDU|ZEXT|ICMP|CT\w+|BRJT|\w+_VECTOR_ELT|DYN_STACKALLOC|MEM\w+)"


def conversions(instruction: Instruction, source: LowLevelType, result: LowLevelType) -> list[str]:
    """The one that best suits what the instruction does comes first."""
    if not (source.bits and result.bits):
        return []
    is_pointer = source.address_space is not None, result.address_space is not None
    if (source.lanes, source.is_scalable) != (result.lanes, result.is_scalable):
        is_same_size = (source.bits, source.is_scalable) == (result.bits, result.is_scalable)
        return ["G_BITCAST"] if is_same_size and not any(is_pointer) else []
    if any(is_pointer):
        return ["G_ADDRSPACE_CAST" if all(is_pointer) else "G_PTRTOINT" if is_pointer[0] else "G_INTTOPTR"]
    if source.bits == result.bits:
        return ["G_BITCAST"]
    kinds = {source.kind, result.kind} - {"s"}
    if "i" in kinds and len(kinds) > 1:
        return []
    if kinds - {"i"} or (not kinds and re.fullmatch(_FLOATING, instruction.opcode.name)):
        return ["G_FPEXT" if source.bits < result.bits else "G_FPTRUNC"]
    return _extensions(instruction) if source.bits < result.bits else ["G_TRUNC"]


def _extensions(instruction: Instruction) -> list[str]:
    name = instruction.opcode.name
    is_signed_test = any(isinstance(each, Predicate) and "(s" in each.text for each in instruction.operands)
    if is_signed_test or re.fullmatch(_SIGNED, name):
        return ["G_SEXT", "G_ZEXT"]
    return ["G_ZEXT", "G_SEXT"] if re.fullmatch(_UNSIGNED, name) else ["G_ANYEXT", "G_ZEXT", "G_SEXT"]


def converted_inputs(
    instruction: Instruction, indices: Sequence[int], source: LowLevelType, wanted: LowLevelType
) -> Iterator[Fix]:
    names = " and ".join(dict.fromkeys(f"`{instruction.operands[index].text}`" for index in indices))
    for opcode in conversions(instruction, source, wanted) if has_room_before(instruction) else ():
        change = Convert(instruction, indices, opcode, wanted)
        yield Fix("insert-conversion", f"Convert {names} to `{wanted}` with `{opcode}`", (change,))


def has_room_before(instruction: Instruction) -> bool:
    earlier = instruction.block.instructions[max(instruction.index - 1, 0) : instruction.index]
    is_among_terminators = any(each.opcode.is_terminator for each in earlier)
    return not (instruction.is_phi or instruction.is_inside_bundle or is_among_terminators)


def other_opcode(instruction: Instruction, opcode: str) -> Fix:
    return Fix("change-opcode", f"Change to `{opcode}`", (Replace(at_opcode(instruction), opcode),))


def retyped_results(instruction: Instruction, indices: Sequence[int], type: LowLevelType) -> Fix:
    names = [*dict.fromkeys(instruction.operands[index].text for index in indices)]
    subject = f"`{names[0]}`" if len(names) == 1 else "the results"
    return Fix(
        "result-type", f"Give {subject} the type `{type}`", tuple(SetType(name, type) for name in names)
    )


def copy_repairs(function: Function, copy: Instruction, sizes: Sequence[int]) -> Iterator[Fix]:
    """`sizes` has the bits of the result and the source, for a side that has no type."""
    virtuals = function.virtual_at(copy, 0), function.virtual_at(copy, 1)
    result, source = (virtual.type if virtual else None for virtual in virtuals)
    if result and source:
        opcodes = () if function.is_selected else conversions(copy, source, result)
        yield from (other_opcode(copy, opcode) for opcode in opcodes)
        yield retyped_results(copy, [0], source)
    elif source and source.is_scalar and not function.is_selected:
        yield from converted_inputs(copy, [1], source, source._replace(element_bits=sizes[0]))
    elif result and result.is_scalar:
        whole = result._replace(element_bits=sizes[1])
        yield retyped_results(copy, [0], whole)
        has_room = has_room_before(copy) and not function.is_selected
        for opcode in conversions(copy, whole, result) if has_room else ():
            changes = Convert(copy, [1], "COPY", whole), *other_opcode(copy, opcode).changes
            yield Fix("insert-conversion", f"Copy it as `{whole}`, and convert that with `{opcode}`", changes)
