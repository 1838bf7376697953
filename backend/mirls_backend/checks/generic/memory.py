"""Pointers, and the instructions that access memory through them."""

import re

from mirls_backend.checks.generic.requirements import (
    GENERIC_MEMORY,
    NOT_POINTER,
    POINTER,
    POINTERS,
    SCALAR,
    SCALARS,
    TypeRequirements,
    TypeRules,
)
from mirls_backend.model import ConstantIndex, Function, JumpTableIndex, LowLevelType, MemoryOperand
from mirls_backend.readers.body.rules import UNREADABLE_OUTPUT
from mirls_backend.tables.versions import (
    MISPRINTS_ARE_HINTS_SINCE,
    RANGE_IS_CHECKED_SINCE,
    RANGE_IS_OF_THE_ACCESS_SINCE,
)

RULES = TypeRules()


@RULES.of("G_PTR_ADD")
def _pointer_addition(it: TypeRequirements) -> None:
    pointer, offset = it.shape(1, POINTERS), it.shape(2, SCALARS)
    bits = (it.function.target.tables.index_bits(pointer.address_space or 0) + 7) // 8 * 8
    if offset.element_bits != bits:
        it.fail(2, f"an offset from a `{pointer.element}` has {bits} bits, but {it.shown(2)}")


@RULES.of("G_PTRMASK")
def _pointer_mask(it: TypeRequirements) -> None:
    it.shape(0, POINTERS)
    it.shape(2, SCALARS)
    it.same_lanes(2, 0)


@RULES.of("G_JUMP_TABLE", "G_CONSTANT_POOL")
def _table_address(it: TypeRequirements) -> None:
    it.operand(1, JumpTableIndex if it.name == "G_JUMP_TABLE" else ConstantIndex)
    it.shape(0, POINTER)


@RULES.of("G_BRJT")
def _table_branch(it: TypeRequirements) -> None:
    it.shape(0, POINTER)
    it.operand(1, JumpTableIndex)
    it.shape(2, NOT_POINTER)


@RULES.of("G_PTRAUTH_GLOBAL_VALUE")
def _signed_address(it: TypeRequirements) -> None:
    it.shape(1, POINTER)


@RULES.of("G_DYN_STACKALLOC")
def _allocation(it: TypeRequirements) -> None:
    it.shape(0, POINTER)
    it.shape(1, SCALAR)
    it.number(2, "alignment", -(2**63))


@RULES.of("G_PREFETCH")
def _prefetch(it: TypeRequirements) -> None:
    it.shape(0, POINTER)
    it.number(1, "write flag", 0, 1)
    it.number(2, "locality", 0, 3)
    it.number(3, "cache kind", 0, 1)


def _accesses(it: TypeRequirements, *examples: str) -> tuple[MemoryOperand, ...]:
    accesses = it.instruction.memory_operands
    if len(accesses) != len(examples):
        count = "one memory operand" if len(examples) == 1 else "two memory operands"
        index = len(examples) if len(accesses) > len(examples) else None
        it.fail(index, f"`{it.name}` needs {count}, as in `:: {', '.join(examples)}`", GENERIC_MEMORY)
    return accesses


def _is_larger(first: LowLevelType, second: LowLevelType, unit: int) -> bool:
    """In whole units of bits, whatever `vscale` is."""
    return -(-first.bits // unit) > -(-second.bits // unit) and (first.is_scalable or not second.is_scalable)


def _is_split_argument(it: TypeRequirements, access: MemoryOperand) -> bool:
    """LLVM gives each part of a pointer that is passed on the stack the type of the whole."""
    is_argument = "invariant" in access.flags and access.pointee.startswith("%fixed-stack.")
    is_pointer = access.type is not None and access.type.is_pointer
    return is_argument and is_pointer and it.llvm_version >= MISPRINTS_ARE_HINTS_SINCE


@RULES.of("G_LOAD", "G_STORE", "G_SEXTLOAD", "G_ZEXTLOAD", "G_FPEXTLOAD", "G_FPTRUNCSTORE")
def _load_or_store(it: TypeRequirements) -> None:
    value, _ = it[0], it.shape(1, POINTER)
    is_store = it.name.endswith("STORE")
    accesses = it.instruction.memory_operands
    (access,) = (
        accesses if len(accesses) == 1 else _accesses(it, f"({'store' if is_store else 'load'} ({value}))")
    )
    if access.type is None:
        if it.name not in ("G_LOAD", "G_STORE") or not value.is_scalable:
            it.fail(0, f"`{it.name}` needs the size of its access", GENERIC_MEMORY)
    elif it.name in ("G_LOAD", "G_STORE"):
        if _is_larger(access.type, value, 8):
            rule = UNREADABLE_OUTPUT if _is_split_argument(it, access) else GENERIC_MEMORY
            it.fail(0, f"this access is larger than the value: {it.shown(0)}", rule, other=0)
    elif access.type.bits >= value.bits and (access.type.is_scalable or not value.is_scalable):
        demand = "write less than its input" if is_store else "read less than its result"
        it.fail(0, f"`{it.name}` must {demand} holds, but {it.shown(0)}", GENERIC_MEMORY, other=0)
    if access.orderings and access.orderings[0] in ("acq_rel", "acquire" if is_store else "release"):
        it.fail(0, f"a {'store' if is_store else 'load'} cannot be `{access.orderings[0]}`", GENERIC_MEMORY)
    if access.range and access.type and it.name == "G_LOAD" and it.llvm_version >= RANGE_IS_CHECKED_SINCE:
        _check_range(it, access.range, access.type)


def _check_range(it: TypeRequirements, range_id: str, accessed: LowLevelType) -> None:
    module, value = it.function.module, it[0]
    node = module.metadata.get(int(range_id[1:21])) if module else None
    width = re.match(r"!\{\s*i(\d{1,9})\b", node.text) if node else None
    if width is None:
        return
    if it.llvm_version < RANGE_IS_OF_THE_ACCESS_SINCE:
        if value.element_bits != int(width[1]):
            it.fail(0, f"`!range {range_id}` is of `i{width[1]}`, but {it.shown(0)}", GENERIC_MEMORY)
        return
    if accessed.element.without_kind != LowLevelType(int(width[1])):
        it.fail(0, f"`!range {range_id}` is of `i{width[1]}`, but the access is `{accessed}`", GENERIC_MEMORY)
    if value.is_scalar != accessed.is_scalar or (value.is_vector and value.lanes != accessed.lanes):
        it.fail(
            0, f"with `!range`, the access must have its result's lanes, and {it.shown(0)}", GENERIC_MEMORY
        )


@RULES.of("G_MEMCPY", "G_MEMCPY_INLINE", "G_MEMMOVE")
def _copy(it: TypeRequirements) -> None:
    store, load = _accesses(it, "(store (s8))", "(load (s8))")
    _check_access(it, 0, is_store=True)
    _check_access(it, 1, is_store=False)
    if store.size != load.size:
        it.fail(1, f"the two memory operands of `{it.name}` must have one size", GENERIC_MEMORY)
    if it.name != "G_MEMCPY_INLINE":
        it.number(3, "tail-call flag", 0, 1)


@RULES.of("G_MEMSET", "G_MEMSET_INLINE", "G_BZERO")
def _fill(it: TypeRequirements) -> None:
    _accesses(it, "(store (s8))")
    _check_access(it, 0, is_store=True)
    if it.name != "G_MEMSET_INLINE":
        it.number(len(it.operands) - 1, "tail-call flag", 0, 1)


def _check_access(it: TypeRequirements, index: int, *, is_store: bool) -> None:
    """Operand `index` is the pointer that memory operand `index` describes."""
    access = it.instruction.memory_operands[index]
    if (access.is_store, access.is_load) != (is_store, not is_store):
        it.fail(index, f"this memory operand must be a `{'store' if is_store else 'load'}`", GENERIC_MEMORY)
    pointer = it.shape(index, POINTER)
    space = address_space(access, it.function)
    if space not in (None, pointer.address_space):
        it.fail(
            index,
            f"this access is in address space {space}, but {it.shown(index)}",
            GENERIC_MEMORY,
            other=index,
        )


def address_space(access: MemoryOperand, function: Function) -> int | None:
    """None when it is that of an IR value or slot whose type cannot be told."""
    if access.address_space is not None or not access.pointee:
        return access.address_space or 0
    is_from_ir = access.pointee.startswith(("%ir.", "@"))
    if is_from_ir and function.module and not function.module.has_address_spaces:
        return 0
    ir, name = function.ir, access.pointee.removeprefix("%ir.")
    value = ir.local(name) if ir and access.pointee.startswith("%ir.") else None
    return ir.address_space(value) if ir and value else None
