"""COPYs that no instruction can do."""

from mirls_backend.checks.kinds import instruction_check, named
from mirls_backend.model import Function, Instruction, RegisterOperand
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule
from mirls_backend.tables import RegisterClass
from mirls_backend.targets.systemz.move_opcodes import can_copy

IMPOSSIBLE_COPY = Rule(
    "systemz-impossible-copy",
    "warning",
    "No instruction copies between these two kinds of register.",
    """
    A `COPY` neither extends nor truncates, and only some register files are connected. For any other pair, a
    release build of llc emits an unrelated move of whichever registers have the same numbers.
    """,
    """
    liveins: $r3l
    $r2d = COPY $r3l
    """,
)

# A pass that runs before register allocation takes these through a general register.
_ROUTED_CLASSES = ("ar32bit", "ccr")


@instruction_check(named("COPY"))
def check_copy(function: Function, instruction: Instruction, report: Report) -> None:
    result, source = instruction.register(0), instruction.register(1)
    if result is None or source is None or result.is_dead or source.is_undef or result.text == source.text:
        return
    tables = function.target.tables
    result_class, source_class = _class_of(function, result), _class_of(function, source)
    if result_class is None or source_class is None:
        return
    to = result.physical.bit if result.physical else result_class.members
    from_ = source.physical.bit if source.physical else source_class.members
    if can_copy(tables, to, from_):
        return
    sizes = result_class.size_bits, source_class.size_bits
    is_routed = result_class.name in _ROUTED_CLASSES or source_class.name in _ROUTED_CLASSES
    if is_routed and sizes[0] == sizes[1] and not function.has_no_virtuals:
        return
    message = f"no instruction copies {_words(source, source_class)} to {_words(result, result_class)}"
    help = ""
    if sizes[0] != sizes[1]:
        remedy = "extend it first" if sizes[0] > sizes[1] else "copy a subregister"
        help = f"the source has {sizes[1]} bits and the destination {sizes[0]}; {remedy}"
    report.add(IMPOSSIBLE_COPY, (instruction, 1), message, help=help)


def _class_of(function: Function, operand: RegisterOperand) -> RegisterClass | None:
    if operand.virtual is None:
        return operand.physical.minimal_class if operand.physical else None
    whole = function.virtuals[operand.virtual].register_class
    return whole.subregister_class(operand.subregister) if whole and operand.subregister else whole


def _words(operand: RegisterOperand, register_class: RegisterClass) -> str:
    if operand.physical:
        return f"`{operand.text}`"
    part = f".{operand.subregister.name}" if operand.subregister else ""
    return f"`{operand.text}{part}` (`{register_class.name}`)"
