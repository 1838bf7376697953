"""The edges along which a frame lasts."""

from mirls_backend.facets.frame_code import FrameCode
from mirls_backend.facets.frames import has_flag
from mirls_backend.model import Block, Function, analysis
from mirls_backend.model.compilation import exception_model
from mirls_backend.model.terminators import named_blocks, terminators


def frame_successors(function: Function, block: Block) -> list[Block]:
    code, successors = FrameCode.of(function.target), [*dict.fromkeys(function.successors[block])]
    last = block.instructions[-1] if block.instructions else None
    if (last and last.opcode.is_eh_scope_return) or not block.opcode_names.isdisjoint(code.dead_ends):
        return []
    # After a call that grows the stack, a block returns and still lists the body as its successor.
    if last and last.opcode.is_return and last.opcode.is_barrier and not code.condition(last):
        named = {other for each in terminators(block) for _, other in named_blocks(function, each)}
        successors = [each for each in successors if each in named or each.is_landing_pad]
    return [each for each in successors if not (each.is_landing_pad and _has_windows_handlers(function))]


@analysis
def _has_windows_handlers(function: Function) -> bool:
    """Windows runs a handler as a function of its own, and goes on with a frame that it has rebuilt."""
    personality = function.ir.personality or "" if function.ir else ""
    is_itanium = (
        personality.startswith(("__gxx_", "__gcc_", "rust_")) or exception_model(function) != "windows"
    )
    return has_flag(function, "hasEHFunclets", "hasEHScopes") or not is_itanium


@analysis
def returning_blocks(function: Function) -> set[Block]:
    """Those that lead to a return. LLVM leaves the stack untidy on the way to the others."""
    work = [block for block in function.blocks if any(each.opcode.is_return for each in block.instructions)]
    found = set(work)
    while work:
        fresh = [each for each in function.predecessors[work.pop()] if each not in found]
        found.update(fresh)
        work += fresh
    return found
