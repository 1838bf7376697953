"""The instructions that end a block."""

import re

from mirls_backend.checks.kinds import instruction_check
from mirls_backend.checks.operands.shape import OPERAND_KIND
from mirls_backend.facets.branches import Branches, Exit
from mirls_backend.model import Block, Function, Instruction
from mirls_backend.model.damage import broken_end
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import at_opcode, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.model.terminators import head_of, is_barrier, is_terminator, last_head, terminators

TERMINATOR_ORDER = Rule(
    "terminator-order",
    "error",
    "An instruction follows a terminator of its block.",
    """
    Branches, returns and other terminators come last in a block. Nothing else may follow one, not even a
    debug instruction, so the code after a conditional branch needs a block of its own.
    """,
    """
    Return
    $r2d = LGHI 1
    """,
)
BLOCK_EXIT = Rule(
    "block-exit",
    "error",
    "A block's last instruction contradicts the way that the block is left.",
    """
    A block that ends in a conditional branch falls through when the condition fails, so another block must
    follow it. A block that is left by a jump must end in a barrier, an instruction that control never passes.
    """,
    """
    liveins: $r2d
    CGHI $r2d, 0, implicit-def $cc
    BRC 14, 8, %bb.0, implicit $cc
    """,
)
UNSPILLABLE_TERMINATOR = Rule(
    "unspillable-terminator",
    "error",
    "The result of a terminator that cannot be spilled has several uses.",
    """
    No copy or spill can follow a terminator. While a function has PHIs, the counter that a hardware loop's
    terminator defines may therefore have only one use.
    """,
    """
    bb.0:
      liveins: $r0
      %0:gprlr = COPY $r0
    bb.1:
      %1:gprlr = PHI %0, %bb.0, %2, %bb.1
      %2:gprlr = t2LoopEndDec %1, %bb.1, implicit-def $cpsr
    bb.2:
      $r0 = COPY %2
    """,
    "-mtriple=thumbv8.1m.main-none-eabi -mattr=+lob",
)
NEEDLESS_JUMP = Rule(
    "needless-jump",
    "hint",
    "A jump goes to the block that comes next anyway.",
    """
    The block would fall through to the same place, and the `remove-jump` action deletes the jump. There is no
    hint while a function has virtual registers, because its blocks are not in their final order yet.
    """,
    """
    bb.0:
      J %bb.1
    bb.1:
      Return
    """,
)


def check_order(function: Function, block: Block, report: Report) -> bool:
    """Whether the terminators come last."""
    for first in block.instructions:
        if first.opcode.is_terminator and first not in function.broken.instructions:
            break
    else:
        return True
    # GlobalISel opens an invoke with this terminator, and puts the call after it.
    if first is block.instructions[-1] or head_of(first).opcode.name == "G_INVOKE_REGION_START":
        return True
    after = block.instructions[first.index + 1 :]
    strays = [
        i for i in after if not (i.is_inside_bundle or i in function.broken.instructions or is_terminator(i))
    ]
    if not strays:
        return True
    help = "a block ends with its terminators: move the rest above them, or start a new block"
    if len(strays) == 1:
        message = f"`{strays[0].opcode.name}` follows the terminator `{first.opcode.name}`"
        related = Related(first, "the block's first terminator")
        message += f" on {line_of(first)}"
        report.add(TERMINATOR_ORDER, at_opcode(strays[0]), message, help=help, related=[related])
    else:
        message = f"`{first.opcode.name}` is a terminator, but {len(strays)} other instructions follow it"
        related = Related(strays[0], "the first of them")
        report.add(TERMINATOR_ORDER, at_opcode(first), message, help=help, related=[related])
    return False


def check_exit(function: Function, block: Block, found: Exit, branches: Branches, report: Report) -> bool:
    """Whether the branches make sense by themselves, whatever the successors are."""
    last = last_head(block)
    if last is None:
        return True
    for branch in (found.taken, found.otherwise):
        if branch and branches.destination(function, branch) is None:
            index = branches.destination_index(branch.opcode)
            message = f"`{branch.opcode.name}` must name a block here, not `{branch.operands[index]}`"
            report.add(OPERAND_KIND, (branch, index), message)
            report.distrust(broken_end(block))
            return False
    problem = _exit_problem(function, last, found, branches)
    if problem:
        report.add(BLOCK_EXIT, at_opcode(last), problem[0], help=problem[1])
    return problem is None


def _exit_problem(
    function: Function, last: Instruction, found: Exit, branches: Branches
) -> tuple[str, str] | None:
    """A message and its help."""
    name, taken = last.opcode.name, found.taken
    if not found.falls_through:
        if is_barrier(last):
            return None
        jump = found.otherwise or taken
        assert jump is not None
        if jump is last:
            return f"`{name}` is always taken here, but is not a barrier", "use an unconditional jump"
        return f"`{name}` is never reached, because of the jump on {line_of(jump)}", "remove it"
    if is_barrier(last) and (taken or not branches.is_predicated(last)):
        message = f"control cannot pass `{name}`, but the block's branches say that it falls through"
        return message, "end the block with a jump or a return"
    if taken and function.block_after(last.block) is None:
        message = "when this branch is not taken, control runs off the end of the function"
        return message, "add a jump after it, or another block"
    return None


def hint_needless_jump(function: Function, block: Block, branches: Branches, report: Report) -> None:
    if not (block.instructions and function.has_no_virtuals):
        return
    jump = block.instructions[-1]
    following = function.block_after(block)
    if jump.opcode.name != branches.plain_jump or branches.destination(function, jump) is not following:
        return
    from mirls_backend.rewrites.branches import obstacle_to_removal

    if not obstacle_to_removal(function, jump, terminators(block)):
        report.add(NEEDLESS_JUMP, jump, f"`{following}` comes next, so this jump is not needed")


@instruction_check(
    lambda opcode, target: opcode.is_terminator and re.fullmatch(Branches.of(target).unspillable, opcode.name)
)
def check_unspillable(function: Function, instruction: Instruction, report: Report) -> None:
    result = function.virtual_at(instruction, 0)
    if result is None or function.has_no_phis:
        return
    uses = [(user, index) for user, index in result.uses if not user.is_debug]
    if len(uses) > 1:
        message = (
            f"the result of `{instruction.opcode.name}` may have one use, but `{result}` has {len(uses)}"
        )
        related = [Related((user, index), "used here") for user, index in uses]
        report.add(UNSPILLABLE_TERMINATOR, (instruction, 0), message, related=related)
