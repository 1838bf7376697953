"""Rewrites of a block's branches that leave its successors, and their probabilities, as they are."""

from collections.abc import Iterator

from mirls_backend import edits
from mirls_backend.actions.action import Offer, Refusal, action
from mirls_backend.analyses.terminators import has_broken_end, is_barrier, named_blocks, terminators
from mirls_backend.diagnostics import TextEdit, line_of
from mirls_backend.model import Block, Instruction
from mirls_backend.targets.common.branches import Branches, Opposite

_REMOVE = "Remove the jump to the next block"
_REVERSE = "Reverse the branch"


@action("remove-jump", "Deletes a jump to the block that comes next anyway.")
def remove_jump(jump: Instruction) -> Iterator[Offer | Refusal]:
    branches = Branches.of(jump.function.target)
    if not (branches.plain_jump and jump.opcode.is_barrier and branches.kind(jump) == "jump"):
        return
    destination = branches.destination(jump)
    if destination is not jump.block.next:
        yield Refusal(_REMOVE, f"`{destination}` is not the next block in the file")
    elif obstacle := obstacle_to_removal(jump, terminators(jump.block)):
        yield Refusal(_REMOVE, obstacle)
    else:
        yield Offer(_REMOVE, (edits.delete_instruction(jump),))


def obstacle_to_removal(jump: Instruction, ending: list[Instruction]) -> str | None:
    """Why the block cannot fall through instead of ending in `jump`."""
    block, branches = jump.block, Branches.of(jump.function.target)
    if obstacle := _obstacle_to_rewriting(block, ending) or _obstacle_to_falling(block):
        return obstacle
    if jump is not block.instructions[-1]:
        return "other instructions follow the jump"
    if len(jump.operands) > 1 or any(trailer.keyword != "debug-location" for trailer in jump.form.trailers):
        return "the jump has operands or symbols that would be lost"
    for earlier in ending[:-1] or block.instructions[-2:-1]:
        if is_barrier(earlier) or branches.kind(earlier) == "jump":
            return f"control cannot fall past `{earlier.opcode.name}` on {line_of(earlier.span)}"
    return None


def _obstacle_to_rewriting(block: Block, ending: list[Instruction]) -> str | None:
    if block.has_broken_successors or has_broken_end(block):
        return "the block's branches or successors have an error"
    if any(instruction.is_bundled for instruction in ending):
        return "the block ends in a bundle"
    return None


def _obstacle_to_falling(block: Block) -> str | None:
    following = block.next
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
def reverse_branch(instruction: Instruction) -> Iterator[Offer | Refusal]:
    opcode, branches = instruction.opcode, Branches.of(instruction.function.target)
    is_conditional = opcode.is_branch and not (opcode.is_barrier or opcode.is_pre_isel)
    if branches.plain_jump and is_conditional and named_blocks(instruction):
        outcome = _reversal(instruction, branches)
        yield Refusal(_REVERSE, outcome) if isinstance(outcome, str) else Offer(_REVERSE, tuple(outcome))


def _reversal(instruction: Instruction, branches: Branches) -> list[TextEdit] | str:
    block = instruction.block
    ending = terminators(block)
    if obstacle := _obstacle_to_rewriting(block, ending):
        return obstacle
    if instruction not in ending or ending[-1] is not block.instructions[-1]:
        return "other instructions follow the branch"
    jump = ending[-1] if ending[-1].opcode.name == branches.plain_jump else None
    tests = ending[:-1] if jump else ending
    if any(is_barrier(test) for test in tests):
        return f"only `{branches.plain_jump}` may follow the branch"
    # Where several branches form one condition, reversing the last of them reverses the whole.
    if len(tests) > 1 and branches.analyze(block) is None:
        return "the block's branches do not form one condition"
    branch = tests[-1]
    opposite = branches.opposite(branch)
    if isinstance(opposite, str):
        return opposite
    taken, otherwise = branches.destination(branch), branches.destination(jump) if jump else block.next
    if taken is None or otherwise is None:
        return "the branch does not choose between two blocks"
    if taken is otherwise:
        return f"both ways lead to `{taken}`"
    if _section(otherwise) != _section(block):
        return f"`{otherwise}` is in another section, which the branch may not reach"
    return [*_reversed_test(branch, opposite, otherwise, branches), _other_way(branch, jump, taken, branches)]


def _reversed_test(
    branch: Instruction, opposite: Opposite, destination: Block, branches: Branches
) -> Iterator[TextEdit]:
    if opposite.opcode:
        yield TextEdit(branch.opcode_span, opposite.opcode)
    index = branches.condition_index(branch.opcode)
    if opposite.condition is not None and index is not None:
        yield edits.replace_operand(branch, index, str(opposite.condition))
    yield edits.replace_operand(branch, branches.destination_index(branch.opcode), str(destination))


def _other_way(
    branch: Instruction, jump: Instruction | None, destination: Block, branches: Branches
) -> TextEdit:
    if jump is None:
        return edits.insert_line_after(
            branch.function, branch.line_start, f"{branches.plain_jump} {destination}"
        )
    if destination is jump.block.next and not obstacle_to_removal(jump, terminators(jump.block)):
        return edits.delete_instruction(jump)
    return edits.replace_operand(jump, 0, str(destination))
