"""A compare and the branch, return, call or trap that tests it become one instruction."""

from collections.abc import Iterator

from mirls_backend.model import Function, Immediate, Instruction, Operand
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, cc_conditions, memory_conditions
from mirls_backend.rewrites import conditions as common
from mirls_backend.rewrites.folding import delay_inputs, put_folded
from mirls_backend.rewrites.operations import build, explicit_operands, implicit_operands, opcode_named
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import REACH
from mirls_backend.targets.systemz.addresses import LONG_DISPLACEMENTS, addresses_of
from mirls_backend.targets.systemz.condition_codes import INTEGER_COMPARISON, writes_cc
from mirls_backend.targets.systemz.rewrites import conditions
from mirls_backend.targets.systemz.rewrites.places import place_at, stored_places

TITLE = "Fuse the compare"

SUFFIXES = {"BRC": "J", "CondReturn": "BReturn", "CallBCR": "BCall", "CondTrap": "T"}
STEMS = {
    **{name: name for name in ("CR", "CGR", "CLR", "CLGR")},
    **{"CHI": "CI", "CGHI": "CGI", "CLFI": "CLI", "CLGFI": "CLGI"},
}
_MEMORY_TRAPS = {"CL": "CLT", "CLY": "CLT", "CLG": "CLGT"}


@action("fuse-compare", "Joins a compare and the branch, return, call or trap that tests it.")
def fuse_compare(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    if instruction.opcode.name in SUFFIXES:
        if compare := compare_for(function, instruction):
            yield attempt(TITLE, plan_fusion, function, compare, instruction)
    elif instruction.opcode.is_compare and writes_cc(instruction):
        following = instruction.block.instructions[instruction.index + 1 : instruction.index + 1 + REACH]
        reader = next((other for other in following if other.opcode.name in SUFFIXES), None)
        if reader and function.is_sound(reader) and compare_for(function, reader) is instruction:
            yield attempt(TITLE, plan_fusion, function, instruction, reader)


def compare_for(function: Function, reader: Instruction) -> Instruction | None:
    producer = conditions.CC.producer_for(function, reader)
    return producer if producer and producer.opcode.is_compare and not producer.opcode.num_defs else None


def plan_fusion(function: Function, compare: Instruction, reader: Instruction) -> Rewrite:
    name, inputs = _fused(compare, reader)
    mask = (reader.immediate(1) or 0) & INTEGER_COMPARISON
    if mask in (0, INTEGER_COMPARISON):
        raise Unsafe(f"the outcome of {line_of(reader)} does not depend on the compare")
    rewrite = Rewrite(function, f"Fuse into {name}")
    common.removable(compare)
    delay_inputs(rewrite, compare, reader, inputs)
    if compare.opcode.may_load:
        source = place_at(function, compare, addresses_of(compare.opcode)[0])
        if source is None or source.index_register or source.displacement not in LONG_DISPLACEMENTS:
            raise Unsafe(f"`{name}` cannot name the address on {line_of(compare)}")
        memory_conditions.ordinary_access(source)
        memory_conditions.described_access(source)
        memory_conditions.source_unchanged(function, source, reader, stored_places)
    if reader not in conditions.CC.readers(function, compare):
        raise Unsafe(f"the condition code changes before {line_of(reader)}")
    cc_conditions.single_cc_reader(function, conditions.CC, compare, reader)

    kept = [operand for operand in implicit_operands(reader) if operand.text != "$cc"]
    operands = [*inputs, Immediate(mask), *explicit_operands(reader)[2:], *kept]
    opcode, operation = opcode_named(function, name), reader.operation
    rewrite.replace(compare)
    # LLVM does not count CLT as a load, and so refuses a memory operand on it.
    put_folded(rewrite, build(opcode, operands, (), operation.flags, operation.trailers), reader, compare)
    return rewrite


def _fused(compare: Instruction, reader: Instruction) -> tuple[str, list[Operand]]:
    """The opcode, and the operands that it takes from the compare."""
    name, inputs = compare.opcode.name, explicit_operands(compare)
    if name in _MEMORY_TRAPS and reader.opcode.name == "CondTrap":
        return _MEMORY_TRAPS[name], inputs[:3]
    if name.endswith("Mux"):
        raise Unsafe(f"`{name}` may name a high word, and no fused compare can")
    if name not in STEMS:
        raise Unsafe(f"`{name}` has no fused form")
    fused = STEMS[name] + SUFFIXES[reader.opcode.name]
    if name.endswith("I"):
        constants, constant = range(256) if name.startswith("CL") else range(-128, 128), compare.immediate(1)
        if constant is None or constant not in constants:
            raise Unsafe(f"a fused `{name}` takes constants from {constants[0]} to {constants[-1]}")
    return "CLFIT" if fused == "CLIT" else fused, inputs
