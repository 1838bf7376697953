"""How a function ends: with a return, which lists its result."""

from mirls_backend.analyses.dominators import reachable
from mirls_backend.analyses.register_effects import has_broken_edges
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.facets.conventions import Conventions
from mirls_backend.model import Block, Function, Instruction, Target
from mirls_backend.model.changes import InsertOperands
from mirls_backend.model.findings import Fix, Related, Report
from mirls_backend.model.place import at_opcode, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Register

FALLS_OFF_END = Rule(
    "falls-off-end",
    "hint",
    "Control runs past the function's last instruction.",
    """
    llc adds no return, so the processor goes on into whatever is placed next. That is harmless in a test
    whose code is never run. There is no hint after a call or a trap, in a function whose IR has an
    `unreachable`, or in one that has generic registers or does not track liveness.
    """,
    """
    $r2d = LGHI 0
    """,
)
UNRETURNED_RESULT = Rule(
    "unreturned-result",
    "hint",
    "A value is put in the result register, but the return does not list that register.",
    """
    Passes learn what a function returns only from the operands of its return. A value that nothing reads is
    deleted as dead. Add the register to the return as an `implicit` operand.
    """,
    """
    $r2d = LGHI 42
    Return
    """,
)


@function_check(Phase.FLOW, lambda has: has.liveness)
def check_function_end(function: Function, report: Report) -> None:
    # A function that has other findings is likely to be unfinished.
    if report.earlier:
        return
    # An outlined function leaves its results in whatever registers its callers expect.
    if function.says("isOutlined"):
        return
    for block in function.blocks:
        last = block.instructions[-1] if block.instructions and block not in function.broken.blocks else None
        if last and last.opcode.is_return and not function.successors[block]:
            _check_result(function.target, last, report)
        elif last and function.block_after(block) is None and not last.opcode.is_terminator:
            _check_last_block(function, block, report)


def _check_last_block(function: Function, block: Block, report: Report) -> None:
    if function.successors[block] or any(
        instruction.opcode.is_terminator for instruction in block.instructions
    ):
        return
    if any(virtual.is_generic for virtual in function.virtuals.values()):
        return
    acting = [
        instruction for instruction in block.instructions if not _is_bookkeeping(function.target, instruction)
    ]
    if not acting or _may_not_come_back(acting[-1]) or (function.ir and function.ir.has_unreachable):
        return
    if block in reachable(function) and not has_broken_edges(function):
        last = next(i for i in reversed(block.instructions) if not i.opcode.is_meta or i is acting[-1])
        message = "control runs off the end of the function after this instruction"
        report.add(FALLS_OFF_END, at_opcode(last), message, help="end the block with a return or a jump")


def _is_bookkeeping(target: Target, instruction: Instruction) -> bool:
    """What may follow a call that never returns."""
    opcode = instruction.opcode
    return opcode.is_meta or opcode.name in ("COPY", target.tables.call_frame_destroy)


def _may_not_come_back(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    return (
        opcode.is_call
        or opcode.is_barrier
        or opcode.is_trap
        or opcode.has_side_effects
        or instruction.is_inline_asm
        or instruction.is_inside_bundle
    )


def _check_result(target: Target, leaving: Instruction, report: Report) -> None:
    results = Conventions.of(target).result_units
    if not results or leaving.opcode.is_call or leaving.is_inside_bundle:
        return
    for _, operand in leaving.operation.physicals:
        if operand.physical and operand.physical.units & results:
            return
    mentioned = 0
    for instruction in reversed(leaving.block.instructions[:-1]):
        if instruction.opcode.is_call or instruction.opcode.is_terminator or instruction.is_inside_bundle:
            return
        register = _only_result(instruction)
        if register and register.units & results and not register.units & mentioned:
            _report_unreturned(leaving, instruction, register, report)
            return
        for _, operand in () if instruction.is_debug else instruction.operation.physicals:
            mentioned |= operand.physical.units if operand.physical else 0
        if not results & ~mentioned:
            return


def _only_result(instruction: Instruction) -> Register | None:
    """Of an instruction that is there for no other reason."""
    opcode, result = instruction.opcode, instruction.register(0)
    if opcode.has_side_effects or opcode.may_store or opcode.is_meta or opcode.num_defs != 1:
        return None
    if "frame-destroy" in instruction.operation.flags or result is None or result.is_dead:
        return None
    if any("volatile" in access.flags for access in instruction.memory_operands):
        return None
    others = (operand for index, operand in instruction.operation.physicals if index)
    return None if any(other.is_def and not other.is_dead for other in others) else result.physical


def _report_unreturned(leaving: Instruction, writer: Instruction, register: Register, report: Report) -> None:
    name = f"${register.name}"
    edit = InsertOperands(leaving, len(leaving.operands), [f"implicit {name}"])
    report.add(
        UNRETURNED_RESULT,
        at_opcode(leaving),
        f"the return does not list `{name}`, so the value from {line_of(writer)} counts as dead",
        related=[Related((writer, 0), "nothing reads this")],
        fixes=[Fix("return-result", f"Add `implicit {name}`", (edit,))],
    )
