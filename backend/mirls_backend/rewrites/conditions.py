"""What rewrites must prove, on any target. A condition that does not hold raises `Unsafe` with its reason.

Call them as `conditions.name(...)`: the proof by execution switches one off by replacing it here.
"""

from collections.abc import Collection, Iterable, Sequence

from mirls_backend.analyses.live_registers import may_be_live_after, parts_of
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.analyses.stages import Milestone, command_past
from mirls_backend.facets.features import Features
from mirls_backend.model import Function, Instruction, Operand, Operation, RegisterOperand, analysis
from mirls_backend.model.compilation import is_processor_known, surely_has
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.operations import extra_operands
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import between, is_constant, mentions, read_at, reads, writes
from mirls_backend.tables import RegisterClass

_LABELS = frozenset({"EH_LABEL", "GC_LABEL", "ANNOTATION_LABEL", "CFI_INSTRUCTION", "INLINEASM_BR"})


def not_bundled(instruction: Instruction) -> None:
    if instruction.is_bundled:
        raise Unsafe(f"{line_of(instruction)} is in a bundle")


def straight_line(function: Function, first: Instruction, last: Instruction) -> None:
    """Whenever `first` runs, `last` runs next but for plain instructions, and the other way round."""
    not_bundled(first)
    not_bundled(last)
    for instruction in between(first, last):
        if not function.is_sound(instruction):
            raise Unsafe(f"{line_of(instruction)} has an error")
        if instruction.is_inside_bundle:
            raise Unsafe(f"{line_of(instruction)} is in a bundle")
        has_symbol = any(trailer.keyword.endswith("symbol") for trailer in instruction.operation.trailers)
        if has_symbol or instruction.opcode.name in _LABELS:
            raise Unsafe(f"the label on {line_of(instruction)} is in between")
        if instruction.opcode.is_terminator:
            raise Unsafe(f"{line_of(instruction)} may leave the block in between")


def only_location_attached(instruction: Instruction) -> None:
    """It has nothing that names it as one instruction."""
    for trailer in instruction.operation.trailers:
        if trailer.keyword != "debug-location":
            raise Unsafe(f"the `{trailer.keyword}` on {line_of(instruction)} would be lost")


def removable(instruction: Instruction, spare: Collection[RegisterOperand] = ()) -> None:
    """It carries nothing but its result, and the implicit operands in `spare`."""
    only_location_attached(instruction)
    for operand in extra_operands(instruction):
        if operand not in spare:
            raise Unsafe(f"`{operand}` on {line_of(instruction)} would be lost")
    not_frame_code(instruction)


def not_frame_code(instruction: Instruction) -> None:
    if any(flag.startswith("frame-") for flag in instruction.operation.flags):
        raise Unsafe(f"{line_of(instruction)} is part of the prologue or epilogue")


def inputs_unchanged(
    function: Function, first: Instruction, last: Instruction, inputs: Iterable[Operand]
) -> None:
    """The registers that `first` reads hold the same at `last`."""
    for operand in inputs:
        if isinstance(operand, RegisterOperand) and not is_constant(operand):
            for instruction in between(first, last):
                if writes(function, instruction, operand):
                    raise Unsafe(f"{line_of(instruction)} changes `{operand.text}` in between")


def input_survives(function: Function, producer: Instruction, source: Operand) -> None:
    """`producer` leaves it as it was."""
    if isinstance(source, RegisterOperand) and writes(function, producer, source):
        raise Unsafe(f"{line_of(producer)} overwrites its own input")


def results_unseen(
    function: Function, first: Instruction, last: Instruction, results: Iterable[RegisterOperand]
) -> None:
    """Nothing can tell whether the registers are written at `first` or at `last`."""
    for result in results:
        for instruction in between(first, last):
            if writes(function, instruction, result):
                raise Unsafe(f"{line_of(instruction)} changes `{result.text}` in between")
            if mentions(instruction, result) or reads(function, instruction, result):
                raise Unsafe(f"{line_of(instruction)} reads `{result.text}` in between")


def only_reader(function: Function, producer: Instruction, reader: Instruction, *indices: int) -> None:
    """Up to `reader`, nothing but its operands at `indices` needs the result of `producer`."""
    value = producer.register(0)
    assert value is not None
    if value.subregister:
        raise Unsafe(f"{line_of(producer)} writes only a part of `{value.text}`")
    if read_at(reader, value) != list(indices):
        raise Unsafe(f"{line_of(reader)} needs `{value.text}` more than once")
    for instruction in between(producer, reader):
        if reads(function, instruction, value):
            raise Unsafe(f"{line_of(instruction)} reads `{value.text}` too")
        if writes(function, instruction, value):
            raise Unsafe(f"{line_of(instruction)} changes `{value.text}` in between")


def no_debug_reader(function: Function, producer: Instruction) -> None:
    value = producer.register(0)
    assert value is not None
    if not has_debug_values(function):
        return
    readers: Sequence[Instruction]
    if value.virtual:
        readers = _debug_readers(function).get(value.virtual, [])
    else:
        readers = _until_overwritten(producer, value)
    for instruction in readers:
        if instruction.is_debug and mentions(instruction, value):
            raise Unsafe(f"the `{instruction.opcode.name}` on {line_of(instruction)} needs `{value.text}`")


def dead_afterwards(
    function: Function, producer: Instruction, reader: Instruction, group: Sequence[Instruction] = ()
) -> None:
    """Nothing needs the result of `producer` after `reader`. `group` is all that goes with the two."""
    value = producer.register(0)
    assert value is not None
    if value.virtual:
        _unnamed_elsewhere(function, value.virtual, (producer, reader, *group))
    elif value.physical:
        if value.physical.bit & reserved_registers(function).maybe:
            raise Unsafe(f"`{value.text}` may be reserved")
        if may_be_live_after(function, reader, value.physical, but=_parts_of_results(reader)):
            raise Unsafe(f"`{value.text}` may still be needed after {line_of(reader)}")


def available(function: Function, operation: Operation, *originals: Instruction) -> None:
    """The CPU has the opcode: it is known to, or the instructions that it replaces need as much."""
    required = Features.of(function.target).required
    for need in required(operation.opcode):
        is_shown = any(need in required(each.opcode) for each in originals)
        if not is_shown and not surely_has(function, "all", *need.split(" or ")):
            lack = "the CPU lacks" if is_processor_known(function) else "the CPU may lack"
            raise Unsafe(f"`{operation.opcode.name}` needs `{need}`, which {lack}")


def registers_fit(operation: Operation, rewrite: Rewrite) -> None:
    """Its opcode can name its registers. A virtual register's class is narrowed if that is enough."""
    for index, operand in (*operation.physicals, *operation.virtuals):
        wanted = (
            operation.opcode.operands[index].register_class
            if index < len(operation.opcode.operands)
            else None
        )
        if wanted and not operand.is_implicit and not _make_fit(operand, wanted, rewrite):
            raise Unsafe(f"`{operation.opcode.name}` cannot name `{operand.text}`")
    for described, given in zip(operation.opcode.operands, operation.operands, strict=False):
        if described.tied_to is not None and not isinstance(given, RegisterOperand):
            raise Unsafe(f"`{operation.opcode.name}` cannot overwrite `{given.text}`, which is no register")
    for used, defined in operation.ties.items():
        source, result = operation.operands[used], operation.operands[defined]
        assert isinstance(source, RegisterOperand) and isinstance(result, RegisterOperand)
        if source.is_same(result):
            continue
        problem = f"`{operation.opcode.name}` overwrites `{source.text}`, but the result is `{result.text}`"
        if not (rewrite.function.is_ssa and source.virtual and result.virtual):
            raise Unsafe(problem)
        still_to_come(rewrite.function, Milestone.TWO_ADDRESS, f"{problem}, and no pass may tie them")


def still_to_come(function: Function, milestone: Milestone, consequence: str) -> None:
    """No `RUN:` line starts after the pass that has to finish the rewrite's work."""
    if flag := command_past(function, milestone):
        raise Unsafe(f"{consequence} after `{flag}`")


def no_errors(function: Function) -> None:
    """Every line could be read, so all mentions of a register are known."""
    if has_errors(function):
        raise Unsafe("the function has errors")


def _make_fit(operand: RegisterOperand, wanted: RegisterClass, rewrite: Rewrite) -> bool:
    if operand.physical:
        return wanted.contains(operand.physical)
    function, tables = rewrite.function, rewrite.function.target.tables
    if operand.text in rewrite.new_registers:
        return wanted.has_subclass(rewrite.new_registers[operand.text])
    own = rewrite.narrowed.get(operand.text) or function.virtuals[operand.text].register_class
    if own is None:
        return False
    if operand.subregister:
        common = tables.matching_super_class(own, wanted, operand.subregister)
    else:
        common = tables.common_subclass(own, wanted)
    if common is not None and common is not own:
        rewrite.narrow(operand.text, common)
    return common is not None


def _unnamed_elsewhere(function: Function, name: str, group: Sequence[Instruction]) -> None:
    virtual = function.virtuals[name]
    for verb, sites in (("reads", virtual.uses), ("writes", virtual.definitions)):
        for instruction, _ in sites:
            if instruction not in group:
                raise Unsafe(f"{line_of(instruction)} {verb} `{name}` too")
    # An entry under `registers:` keeps the class when the body no longer gives it.
    if name in function.header.virtuals and function.header.virtuals[name] is None:
        raise Unsafe(f"the header names `{name}`")
    no_errors(function)


def _parts_of_results(instruction: Instruction) -> int:
    parts = 0
    for _, operand in instruction.operation.physicals:
        if operand.is_def and operand.physical and not operand.is_implicit:
            parts |= parts_of(operand.physical)
    return parts


def _until_overwritten(producer: Instruction, value: RegisterOperand) -> Sequence[Instruction]:
    assert value.physical is not None
    instructions, left = producer.block.instructions, parts_of(value.physical)
    end = producer.index + 1
    while left and end < len(instructions):
        for _, operand in instructions[end].operation.physicals:
            if operand.is_def and operand.physical:
                left &= ~parts_of(operand.physical)
        end += 1
    return instructions[producer.index + 1 : end]


@analysis
def has_debug_values(function: Function) -> bool:
    return any(instruction.is_debug for instruction in function.instructions())


@analysis
def _debug_readers(function: Function) -> dict[str, list[Instruction]]:
    return {
        name: [instruction for instruction, _ in virtual.uses if instruction.is_debug]
        for name, virtual in function.virtuals.items()
    }


@analysis
def has_errors(function: Function) -> bool:
    return function.broken.header or bool(function.broken.blocks)
