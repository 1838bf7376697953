"""Changes an instruction between its 32-bit form and its 16-bit one.

llc's printer compresses whatever it can, so this changes what later passes see, and not the object file.
"""

from collections.abc import Iterator

from mirls_backend.analyses.stages import has_run
from mirls_backend.facets.branches import Branches
from mirls_backend.model import FrameIndex, Function, Immediate, Instruction, Operand, Operation
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions
from mirls_backend.rewrites.distances import may_be_out_of_reach
from mirls_backend.rewrites.operations import (
    build,
    define,
    explicit_operands,
    extra_operands,
    opcode_named,
    use,
)
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import is_constant
from mirls_backend.targets.riscv.compressed_forms import Form, forms_by_name
from mirls_backend.targets.riscv.rewrites import encoding_conditions

_JUMP_REACH = 1 << 11


@action("compress", "Replaces an instruction with its 16-bit form.")
def compress(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    outcomes = [
        attempt(f"Compress to {form.short}", _plan_compression, function, instruction, form)
        for form in _likely_forms(instruction)
    ]
    if outcomes:
        yield next((each for each in outcomes if isinstance(each, Offer)), outcomes[0])


def _likely_forms(instruction: Instruction) -> list[Form]:
    """Those whose implied operands it has. The first is the one whose obstacle says most."""
    name, texts = instruction.opcode.name, [operand.text for operand in instruction.operands]
    forms = [
        form
        for form in forms_by_name().get(name, ())
        if form.long == name
        and all(texts[place] == each for place, each in enumerate(form.operands) if isinstance(each, str))
    ]
    if texts[1:2] != ["$x2"]:
        return [form for form in forms if "SP" not in form.short]
    is_moving_stack = texts[0] == "$x2" and name == "ADDI"
    wanted = "16SP" if is_moving_stack else "4SPN" if name == "ADDI" else "SP"
    if is_moving_stack and instruction.immediate(2) in range(-32, 32):
        return forms
    return sorted(forms, key=lambda form: wanted not in form.short and form.short != "C_MV")


def _plan_compression(function: Function, instruction: Instruction, form: Form) -> Rewrite:
    own = zip(form.operands, explicit_operands(instruction), strict=False)
    by_position = {place: operand for place, operand in own if isinstance(place, int)}
    operands = [by_position[place] for place in sorted(by_position)]
    operation = _respelt(function, instruction, form.short, operands)
    rewrite = Rewrite(function, f"Compress to {form.short}")
    conditions.not_bundled(instruction)
    conditions.available(function, operation, instruction)
    encoding_conditions.exists_at_this_width(function, form.short)
    _refuse_if_too_early(function, instruction, form)
    if form.numbers:
        if not isinstance(operands[-1], Immediate) or operands[-1].target_flags:
            raise Unsafe(f"`{form.short}` takes a number, not `{operands[-1]}`")
        encoding_conditions.number_fits(form.short, operands[-1].value, *form.numbers)
    conditions.registers_fit(operation, rewrite)
    if operation.opcode.num_defs and (result := instruction.register(0)) and is_constant(result):
        raise Unsafe(f"`{form.short}` with the result `{result.text}` would be a hint")
    rewrite.replace(instruction, operation)
    return rewrite


def _refuse_if_too_early(function: Function, instruction: Instruction, form: Form) -> None:
    """llc makes these opcodes only as it prints, so its passes know nothing of them."""
    if not function.has_no_virtuals:
        raise Unsafe("registers have yet to be allocated")
    if any(isinstance(operand, FrameIndex) for operand in instruction.operands):
        raise Unsafe("frame layout has yet to give the slot an offset")
    if not instruction.opcode.is_branch:
        return
    if not instruction.opcode.is_barrier:
        raise Unsafe(f"llc's verifier cannot read `{form.short}` as a branch")
    if not has_run(function, "branch-relaxation"):
        raise Unsafe(f"branch relaxation may be still to come, and does not know `{form.short}`")
    destination = Branches.of(function.target).destination(function, instruction)
    if destination is None or may_be_out_of_reach(function, instruction.block, destination, _JUMP_REACH):
        raise Unsafe(f"`{instruction.operands[0].text}` may be too far away for `{form.short}`")


@action("expand-compressed", "Replaces a 16-bit instruction with its 32-bit form.")
def expand_compressed(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    name, other_width = (
        instruction.opcode.name,
        "RV32" if "64bit" in function.target.tables.features else "RV64",
    )
    for form in forms_by_name().get(name, ()):
        if form.short == name and not form.long.endswith(other_width):
            yield attempt(f"Expand to {form.long}", _plan_expansion, function, instruction, form)
            return


def _plan_expansion(function: Function, instruction: Instruction, form: Form) -> Rewrite:
    conditions.not_bundled(instruction)
    zero, operands = function.target.tables.register("x0"), []
    for place, each in enumerate(form.operands):
        if isinstance(each, int):
            operands.append(instruction.operands[each])
        elif each == "$x0":
            operands.append(use(zero) if place else define(zero))
        else:
            operands.append(Immediate(int(each)))
    rewrite = Rewrite(function, f"Expand to {form.long}")
    rewrite.replace(instruction, _respelt(function, instruction, form.long, operands))
    return rewrite


def _respelt(function: Function, instruction: Instruction, name: str, operands: list[Operand]) -> Operation:
    operation, extra = instruction.operation, extra_operands(instruction)
    opcode = opcode_named(function, name)
    return build(opcode, [*operands, *extra], operation.memory_operands, operation.flags, operation.trailers)
