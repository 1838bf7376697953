"""Rewrites of a block's branches that leave its successors, and their probabilities, as they are."""

from collections.abc import Iterator

from mirls_backend.facets.branches import Branches
from mirls_backend.model import Block, BlockOperand, Function, Immediate, Instruction
from mirls_backend.model.place import line_of
from mirls_backend.model.terminators import has_broken_end, is_barrier, named_blocks, terminators
from mirls_backend.rewrites.action import Offer, Refusal, action, attempt
from mirls_backend.rewrites.distances import may_be_out_of_reach
from mirls_backend.rewrites.operations import build, opcode_named
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe

_REMOVE = "Remove the jump to the next block"
_REVERSE = "Reverse the branch"


@action("remove-jump", "Deletes a jump to the block that comes next anyway.")
def remove_jump(function: Function, jump: Instruction) -> Iterator[Offer | Refusal]:
    branches = Branches.of(function.target)
    if not (branches.plain_jump and jump.opcode.is_barrier and branches.kind(function, jump) == "jump"):
        return
    destination = branches.destination(function, jump)
    if destination is not function.block_after(jump.block):
        yield Refusal(_REMOVE, f"`{destination}` is not the next block in the file")
    elif obstacle := obstacle_to_removal(function, jump, terminators(jump.block)):
        yield Refusal(_REMOVE, obstacle)
    else:
        rewrite = Rewrite(function, _REMOVE)
        rewrite.replace(jump)
        yield Offer(rewrite)


def obstacle_to_removal(function: Function, jump: Instruction, ending: list[Instruction]) -> str | None:
    """Why the block cannot fall through instead of ending in `jump`."""
    block, branches = jump.block, Branches.of(function.target)
    if obstacle := _obstacle_to_rewriting(function, block, ending) or _obstacle_to_falling(function, block):
        return obstacle
    if jump is not block.instructions[-1]:
        return "other instructions follow the jump"
    if len(jump.operands) > 1 or any(
        trailer.keyword != "debug-location" for trailer in jump.operation.trailers
    ):
        return "the jump has operands or symbols that would be lost"
    for earlier in ending[:-1] or block.instructions[-2:-1]:
        if is_barrier(earlier) or branches.kind(function, earlier) == "jump":
            return f"control cannot fall past `{earlier.opcode.name}` on {line_of(earlier)}"
    return None


def _obstacle_to_rewriting(function: Function, block: Block, ending: list[Instruction]) -> str | None:
    if block in function.broken.successors or has_broken_end(function, block):
        return "the block's branches or successors have an error"
    if any(instruction.is_bundled for instruction in ending):
        return "the block ends in a bundle"
    return None


def _obstacle_to_falling(function: Function, block: Block) -> str | None:
    following = function.block_after(block)
    if following is None:
        return "no block follows this one"
    if _section(following) != _section(block):
        return f"`{following}` is in another section"
    if following.is_landing_pad or "ehfunclet-entry" in following.attributes:
        return f"`{following}` is entered by unwinding"
    return None


def _section(block: Block) -> str:
    return block.attributes.get("bbsections", "0")


@action("reverse-branch", "Tests the opposite condition, and exchanges the two destinations.")
def reverse_branch(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    opcode, branches = instruction.opcode, Branches.of(function.target)
    is_conditional = opcode.is_branch and not (opcode.is_barrier or opcode.is_pre_isel)
    if branches.plain_jump and is_conditional and named_blocks(function, instruction):
        yield attempt(_REVERSE, _plan_reversal, function, instruction, branches)


def _plan_reversal(function: Function, instruction: Instruction, branches: Branches) -> Rewrite:
    block = instruction.block
    branch, jump = _last_test_and_jump(function, instruction, branches)
    opposite = branches.opposite(function, branch)
    if isinstance(opposite, str):
        raise Unsafe(opposite)
    taken, otherwise = (
        branches.destination(function, branch),
        branches.destination(function, jump) if jump else function.block_after(block),
    )
    if taken is None or otherwise is None:
        raise Unsafe("the branch does not choose between two blocks")
    if taken is otherwise:
        raise Unsafe(f"both ways lead to `{taken}`")
    if _section(otherwise) != _section(block):
        raise Unsafe(f"`{otherwise}` is in another section, which the branch may not reach")
    if (
        jump
        and (reach := branches.reach(branch.opcode))
        and may_be_out_of_reach(function, block, otherwise, reach)
    ):
        raise Unsafe(f"`{otherwise}` may be too far away for `{branch.opcode.name}`")

    rewrite = Rewrite(function, _REVERSE)
    if opposite.opcode:
        rewrite.set_opcode(branch, opposite.opcode)
    index = branches.condition_index(branch.opcode)
    if opposite.condition is not None and index is not None:
        rewrite.set_operand(branch, index, Immediate(opposite.condition))
    rewrite.set_operand(branch, branches.destination_index(branch.opcode), BlockOperand(otherwise.number))
    _lead_other_way(rewrite, branch, jump, taken)
    return rewrite


def _last_test_and_jump(
    function: Function, instruction: Instruction, branches: Branches
) -> tuple[Instruction, Instruction | None]:
    block = instruction.block
    ending = terminators(block)
    if obstacle := _obstacle_to_rewriting(function, block, ending):
        raise Unsafe(obstacle)
    if instruction not in ending or ending[-1] is not block.instructions[-1]:
        raise Unsafe("other instructions follow the branch")
    jumps = branches.plain_jump, branches.jump_like(ending[-2:][0].opcode)
    jump = ending[-1] if ending[-1].opcode.name in jumps else None
    tests = ending[:-1] if jump else ending
    if any(is_barrier(test) for test in tests):
        raise Unsafe(f"only `{branches.plain_jump}` may follow the branch")
    # Where several branches form one condition, reversing the last of them reverses the whole.
    if len(tests) > 1 and branches.analyze(function, block) is None:
        raise Unsafe("the block's branches do not form one condition")
    return tests[-1], jump


def _lead_other_way(
    rewrite: Rewrite, branch: Instruction, jump: Instruction | None, destination: Block
) -> None:
    name, operand = (
        Branches.of(rewrite.function.target).jump_like(branch.opcode),
        BlockOperand(destination.number),
    )
    assert name is not None
    if jump is None:
        rewrite.insert_after(branch, build(opcode_named(rewrite.function, name), [operand]))
    elif destination is rewrite.function.block_after(jump.block) and not obstacle_to_removal(
        rewrite.function, jump, terminators(jump.block)
    ):
        rewrite.replace(jump)
    else:
        rewrite.set_operand(jump, 0, operand)
        if name != jump.opcode.name:
            rewrite.set_opcode(jump, name)
