"""Between a vector instruction's short encoding, `_e32`, and its long one, `_e64`.

The long one has modifiers, takes scalars and constants in any source, and names its lane masks. The short one
reads and writes `$vcc` instead. MIR calls that `$vcc` in any wave, and llc narrows it on loading.
"""

from collections.abc import Iterator

from mirls_backend.facets.commuting import Commuting, is_unused
from mirls_backend.model import Function, Immediate, Instruction, Operand, Operation, RegisterOperand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt
from mirls_backend.rewrites import conditions as common
from mirls_backend.rewrites.operations import build, explicit_operands, implicit_operands, opcode_named
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.tables import Opcode, Register
from mirls_backend.targets.amdgpu.budgets import Budgets
from mirls_backend.targets.amdgpu.gpus import gpus_of
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_backend.targets.amdgpu.register_files import VGPR, files_at
from mirls_backend.targets.amdgpu.rewrites import conditions

_VCC = ("$vcc", "$vcc_lo")
_RESULT_MASK, _INPUT_MASK = "sdst", "src2"
_MASK_FLAGS = frozenset({"dead", "killed", "undef"})


@action("to-e32", "Gives a vector instruction its short encoding.")
def to_e32(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    if short := _twin(function, instruction.opcode, "e32"):
        yield attempt(f"Shrink to {short.name}", _plan_shrinking, function, instruction)


@action("to-e64", "Gives a vector instruction its long encoding, which has modifiers and names its masks.")
def to_e64(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    if long := _twin(function, instruction.opcode, "e64"):
        yield attempt(f"Widen to {long.name}", _plan_widening, function, instruction, long)


def _twin(function: Function, opcode: Opcode, relation: str) -> Opcode | None:
    """Only if every operand of both has a name, by which it finds its new place."""
    isa, twin = Isa.of(function.target), function.target.tables.related(opcode, relation)
    if twin is None or twin is opcode:
        return None
    return twin if all(len(isa.positions(each)) == len(each.operands) for each in (opcode, twin)) else None


def _plan_shrinking(function: Function, instruction: Instruction) -> Rewrite:
    opcode, operands = _with_vector_second(function, instruction)
    isa, short = Isa.of(function.target), _twin(function, opcode, "e32")
    if short is None:
        raise Unsafe(f"`{opcode.name}` has no short encoding")
    rewrite = Rewrite(function, f"Shrink to {short.name}")
    named = {name: operands[index] for name, index in isa.positions(opcode).items()}
    kept = [named.pop(name) for name in isa.positions(short)]
    for name, operand in named.items():
        if name in (_RESULT_MASK, _INPUT_MASK):
            kept.append(_implicit_mask(function, instruction, operand))
        else:
            conditions.no_modifier(name, operand)
    if "_t16" in short.name or "_fake16" in short.name:
        for _, operand in instruction.operation.virtuals:
            raise Unsafe(f"`{short.name}` reaches only 128 registers, and `{operand.text}` has none yet")
    return _finish(rewrite, instruction, _build(instruction, short, [*kept, *implicit_operands(instruction)]))


def _with_vector_second(function: Function, instruction: Instruction) -> tuple[Opcode, list[Operand]]:
    """The instruction as it is or commuted, so that any second source is a vector register."""
    opcode, operands = instruction.opcode, explicit_operands(instruction)
    second = Isa.of(function.target).positions(opcode).get("src1")
    if second is None or files_at(function, instruction, second) & VGPR:
        return opcode, operands
    commuting = Commuting.of(function.target)
    for pair in commuting.pairs(opcode):
        commuted = commuting.commuted(function, instruction, pair)
        if files_at(function, instruction, pair[0]) & VGPR and not isinstance(commuted, str):
            return opcode_named(function, commuted.opcode or opcode.name), commuted.applied_to(operands, pair)
    raise Unsafe(f"the short encoding needs a vector register where `{operands[second].text}` is")


def _implicit_mask(function: Function, instruction: Instruction, mask: Operand) -> RegisterOperand:
    whole = function.target.tables.register("vcc")
    if isinstance(mask, RegisterOperand):
        if mask.text in _VCC and mask.physical is _lane_mask(function):
            return RegisterOperand(
                whole, is_def=mask.is_def, is_implicit=True, flags=mask.flags & _MASK_FLAGS
            )
        if mask.is_def and (is_unused(function, mask) or mask.text.startswith("$sgpr_null")):
            if mask.virtual:
                common.no_errors(function)
                _check_unlisted(function, mask.virtual)
            conditions.vcc_is_free(function, instruction, _lane_mask(function))
            return RegisterOperand(whole, is_def=True, is_implicit=True, flags=frozenset({"dead"}))
    raise Unsafe(f"the short encoding has `${_lane_mask(function).name}` where this has `{mask.text}`")


def _check_unlisted(function: Function, name: str) -> None:
    """Nothing else counts on this definition for the register's class."""
    if len(function.virtuals[name].definitions) > 1 or function.header.virtuals.get(name, True) is None:
        raise Unsafe(f"`{name}` is named elsewhere too")


def _plan_widening(function: Function, instruction: Instruction, long: Opcode) -> Rewrite:
    isa, short, implicit = Isa.of(function.target), instruction.opcode, implicit_operands(instruction)
    named = {name: instruction.operands[index] for name, index in isa.positions(short).items()}
    masks = {
        name: _explicit_mask(function, implicit, is_def=name == _RESULT_MASK)
        for name in (_RESULT_MASK, _INPUT_MASK)
        if name in isa.positions(long) and name not in named
    }
    operands = [named.get(name) or masks.get(name) or Immediate(0) for name in isa.positions(long)]
    operation = _build(instruction, long, [*operands, *implicit])
    conditions.literal_fits(function, operation)
    if _INPUT_MASK in masks:
        conditions.bus_has_room(function, instruction, operation, masks[_INPUT_MASK])
    return _finish(Rewrite(function, f"Widen to {long.name}"), instruction, operation)


def _explicit_mask(function: Function, implicit: list[RegisterOperand], *, is_def: bool) -> RegisterOperand:
    """Takes it out of the implicit operands."""
    found = next((each for each in implicit if each.text in _VCC and each.is_def == is_def), None)
    if found is None:
        raise Unsafe("the instruction does not name its `$vcc`")
    implicit.remove(found)
    register = found.physical if found.text == "$vcc_lo" else _lane_mask(function)
    return RegisterOperand(register, is_def=is_def, flags=found.flags & _MASK_FLAGS)


def _lane_mask(function: Function) -> Register:
    """The part of `$vcc` that has a bit for each lane."""
    lanes = {Budgets.of(gpu.target).lanes for gpu in gpus_of(function)}
    register = function.target.tables.register("vcc_lo" if lanes == {32} else "vcc")
    if len(lanes) != 1 or register is None:
        raise Unsafe("the mask is `$vcc` or `$vcc_lo` by the size of the wave, which is not known")
    return register


def _build(original: Instruction, opcode: Opcode, operands: list[Operand]) -> Operation:
    own = original.operation
    return build(opcode, operands, own.memory_operands, own.flags, own.trailers)


def _finish(rewrite: Rewrite, instruction: Instruction, operation: Operation) -> Rewrite:
    common.not_bundled(instruction)
    if any(operand.tied_def is not None for operand in implicit_operands(instruction)):
        raise Unsafe(f"the tie among the implicit operands on {line_of(instruction)} would be lost")
    conditions.encoded(rewrite.function, instruction.opcode, operation.opcode)
    common.registers_fit(operation, rewrite)
    rewrite.replace(instruction, operation)
    return rewrite
