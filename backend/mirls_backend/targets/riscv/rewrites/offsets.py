"""An ADDI becomes a part of the offset of the load or store that needs its result, and back."""

from collections.abc import Iterator

from mirls_backend.model import (
    ConstantIndex,
    ExternalSymbol,
    Function,
    GlobalAddress,
    Immediate,
    Instruction,
    Operand,
    Symbolic,
)
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions
from mirls_backend.rewrites.folding import bypass_producer, put_folded
from mirls_backend.rewrites.operations import build_beside, build_like, use_of, without_kill
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.scratch import scratch_register
from mirls_backend.rewrites.values import distant_producer_of, next_reader, producer_of, read_at, result_of
from mirls_backend.targets.riscv.rewrites import encoding_conditions
from mirls_grammar.lazy_pattern import lazy_pattern

_FOLD, _UNFOLD = "Fold the ADDI into the offset", "Compute the address with ADDI"
_ACCESS = lazy_pattern(r"F?[LS][BHWDQ](U|_INX)?|PREFETCH_[IRW]")
_LOW_PARTS = (("riscv-lo",), ("riscv-pcrel-lo",), ("riscv-tprel-lo",))
"""The target flags that have a relocation for ADDI, for a load and for a store."""


@action("fold-offset", "Makes an ADDI a part of the offset of the load or store that needs its result.")
def fold_offset(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    result = result_of(instruction) if instruction.opcode.name == "ADDI" else None
    access = next_reader(function, instruction, result) if result else instruction
    if access and _ACCESS.fullmatch(access.opcode.name):
        base = _base_position(access)
        addition = producer_of(function, access, base) or distant_producer_of(function, access, base)
        if addition and addition.opcode.name == "ADDI" and instruction in (addition, access):
            yield attempt(_FOLD, _plan_fold, function, addition, access)


def _base_position(access: Instruction) -> int:
    return 0 if _is_prefetch(access) else 1


def _is_prefetch(access: Instruction) -> bool:
    return access.opcode.name.startswith("PREFETCH")


def _plan_fold(function: Function, addition: Instruction, access: Instruction) -> Rewrite:
    rewrite, position = Rewrite(function, _FOLD), _base_position(access)
    base, addend, own = *addition.operands[1:3], access.immediate(position + 1)
    if own is None:
        raise Unsafe(f"the offset on {line_of(access)} is not a number")
    base = bypass_producer(rewrite, addition, access, position, base)
    offset: Operand
    if isinstance(addend, Immediate) and not addend.target_flags:
        offset = Immediate(addend.value + own)
        step, words = (32, "multiples of 32") if _is_prefetch(access) else (1, "offsets")
        offsets = range(-2048, 2048, step)
        encoding_conditions.number_fits(
            access.opcode.name, addend.value + own, offsets, f"{words} from -2048 to {offsets[-1]}"
        )
    elif isinstance(addend, Symbolic) and addend.target_flags in _LOW_PARTS and not _is_prefetch(access):
        offset = _symbol_with_offset(rewrite, addition, addend, access)
    else:
        raise Unsafe(f"`{access.opcode.name}` cannot take `{addend}` as its offset")
    put_folded(
        rewrite,
        build_like(access, access.opcode, [*access.operands[:position], base, offset]),
        access,
        addition,
    )
    return rewrite


def _symbol_with_offset(
    rewrite: Rewrite, addition: Instruction, low: Symbolic, access: Instruction
) -> Operand:
    """A further offset goes into both parts of the address, if nothing else needs the upper one."""
    function, further = rewrite.function, access.immediate(2) or 0
    upper = producer_of(function, addition, 1)
    high = upper.operands[1] if upper and upper.opcode.name == "LUI" else None
    is_own_pair = (
        isinstance(low, (GlobalAddress, ExternalSymbol, ConstantIndex))
        and rewrite.replaces(addition)
        and high is not None
        and (high.text, high.target_flags, low.target_flags) == (low.text, ("riscv-hi",), ("riscv-lo",))
    )
    if not (further and upper and isinstance(high, Symbolic) and is_own_pair):
        encoding_conditions.no_further_offset(access, low)
        return low
    conditions.straight_line(function, upper, addition)
    conditions.only_reader(function, upper, addition, 1)
    conditions.dead_afterwards(function, upper, addition)
    conditions.no_debug_reader(function, upper)
    rewrite.set_operand(upper, 1, _moved(high, further))
    return _moved(low, further)


def _moved(symbol: Symbolic, further: int) -> Symbolic:
    address = type(symbol)(symbol.name, symbol.offset + further)
    address.target_flags = symbol.target_flags
    return address


@action("unfold-offset", "Computes the address of a load or store with an ADDI of its own.")
def unfold_offset(function: Function, access: Instruction) -> Iterator[Offer | Refusal]:
    if _ACCESS.fullmatch(access.opcode.name) and access.immediate(_base_position(access) + 1) != 0:
        yield attempt(_UNFOLD, _plan_unfolding, function, access)


def _plan_unfolding(function: Function, access: Instruction) -> Rewrite:
    rewrite, position = Rewrite(function, _UNFOLD), _base_position(access)
    base, offset = access.operands[position : position + 2]
    conditions.not_bundled(access)
    conditions.not_frame_code(access)
    if not isinstance(offset, Immediate) and offset.target_flags not in _LOW_PARTS:
        raise Unsafe(f"`ADDI` cannot take `{offset}`")
    if (register := access.register(position)) and read_at(access, register) != [position]:
        base = without_kill(base)
    address = scratch_register(rewrite, access, "gpr")
    operands = [*access.operands[:position], use_of(address, "killed"), Immediate(0)]
    addition = build_beside(function, access, "ADDI", [address, base, offset])
    rewrite.replace(access, addition, build_like(access, access.opcode, operands))
    return rewrite
