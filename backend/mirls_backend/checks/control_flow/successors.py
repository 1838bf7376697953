"""A block's `successors:` against its instructions."""

from collections import Counter

from mirls_backend.checks.control_flow.edges import Edge, Edges, asm_goto_edges, edges_of, may_branch
from mirls_backend.checks.control_flow.phis import phis_expect, phis_reject
from mirls_backend.checks.control_flow.successor_list import list_fix
from mirls_backend.facets.branches import Exit
from mirls_backend.model import Block, Damage, Function, JumpTableIndex
from mirls_backend.model.compilation import exception_model
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import Place, at_successor, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.model.terminators import named_blocks, terminators

SUCCESSORS = Rule(
    "successors",
    "error",
    "A block's `successors:` do not match its branches.",
    """
    The list holds each block that a branch names, and the next block if control falls through, once each.
    Beyond those it may hold only a landing pad and the blocks marked `inlineasm-br-indirect-target`.
    With no list, llc works the successors out.
    """,
    """
    bb.0:
      successors: %bb.1
      J %bb.2
    bb.1:
      Return
    bb.2:
      Return
    """,
)
UNLISTED_SUCCESSOR = Rule(
    "unlisted-successor",
    "warning",
    "A branch that llc cannot analyse leads to a block that `successors:` leaves out.",
    """
    llc does not check the list after a fused compare, a generic branch, a jump table and the like, but later
    passes trust it. They may delete the block as unreachable, or overwrite registers that it needs.
    """,
    """
    bb.0:
      successors: %bb.1
      liveins: $r2l
      CIJ $r2l, 0, 8, %bb.2, implicit-def dead $cc
    bb.1:
      Return
    bb.2:
      Return
    """,
)

_SCOPED_PERSONALITIES = (
    "_except_handler3", "_except_handler4", "__C_specific_handler", "__CxxFrameHandler3",
    "ProcessCLRException", "__gxx_wasm_personality_v0",
)  # fmt: skip


def check_successors(function: Function, block: Block, found: Exit | None, report: Report) -> None:
    """Gives at most one finding, as a rule on the list: the fix goes there, whichever side was changed."""
    listed = function.successors[block]
    asm_gotos = asm_goto_edges(function, block)
    if not (listed or asm_gotos or may_branch(block, found)):
        return
    edges = edges_of(function, block, found)
    distinct = set(listed)
    if not asm_gotos and len(listed) == len(edges.needed) and edges.needed.keys() == distinct:
        return
    missing = {to: edge for to, edge in (edges.needed | asm_gotos).items() if to not in distinct}
    extra = [to for to in listed if not edges.allows(function, to) and (found or to not in asm_gotos)]
    has_repeats = len(distinct) < len(listed)
    if not (missing or extra or has_repeats):
        return
    # Where llc does not check the list itself, it still holds PHIs against it.
    is_error = (
        has_repeats
        or found is not None
        or any(edge.is_verified or phis_expect(function, to, block) for to, edge in missing.items())
        or bool(missing and any(phis_reject(function, to, block) for to in extra))
    )
    if not (is_error or (missing and block.lists_successors)):
        return
    if extra and extra[0] in asm_gotos:
        source = asm_gotos[extra[0]].source
        message = f"`{extra[0]}` is a target of the `INLINEASM_BR` on {line_of(source)}"
        help = "add `(inlineasm-br-indirect-target)` to its label"
        related = [Related(extra[0], "its label")]
        message += ", but is not marked as one"
        report.add(SUCCESSORS, _place(function, block, extra[0]), message, help=help, related=related)
    else:
        _report_mismatch(
            function, SUCCESSORS if is_error else UNLISTED_SUCCESSOR, block, edges, missing, extra, report
        )
    if is_error:
        report.distrust(Damage(successors={block}))


def _report_mismatch(
    function: Function,
    rule: Rule,
    block: Block,
    edges: Edges,
    missing: dict[Block, Edge],
    extra: list[Block],
    report: Report,
) -> None:
    listed = function.successors[block]
    repeated = [to for to, count in Counter(listed).items() if count > 1]
    culprit = next(iter(extra + repeated), None)
    place, help = _place(function, block, culprit), ""
    if missing:
        destination, edge = next(iter(missing.items()))
        message = f"`{destination}` is missing from the successors: {_reason(edge)}"
        if extra:
            message = f"the successors have `{extra[0]}` in place of `{destination}`: {_reason(edge)}"
        if not block.lists_successors:
            place, help = _source(edge), "llc does not look inside bundles for successors, so list them"
        if edge.source.is_inline_asm:
            place = _source(edge)
    elif extra:
        message = f"`{extra[0]}` is a successor, but {_dead_end(block, edges)}"
        help = "remove it, add a branch to it, or mark it `(landing-pad)` if a call unwinds to it"
    else:
        message = f"`{repeated[0]}` is listed twice"
    added = list(missing)
    if edges.optional and extra and all(to.is_landing_pad for to in set(listed).difference(extra)):
        added.append(edges.optional)
    fix = list_fix(function, block, added, extra)
    related = [Related(_source(edge), f"leads to `{to}`") for to, edge in missing.items()]
    report.add(rule, place, message, help=help, related=related, fixes=[fix] if fix else [])


def _source(edge: Edge) -> Place:
    return edge.source if edge.operand is None else (edge.source, edge.operand)


def _reason(edge: Edge) -> str:
    branch = f"`{edge.source.opcode.name}` on {line_of(edge.source)}"
    if edge.operand is None:
        return f"control falls through to it when {branch} is not taken"
    operand = edge.source.operands[edge.operand]
    return f"{branch} branches to it" + (
        f" through `{operand}`" if isinstance(operand, JumpTableIndex) else ""
    )


def _dead_end(block: Block, edges: Edges) -> str:
    if edges.needed:
        return "the block leads only to " + " and ".join(f"`{to}`" for to in edges.needed)
    how = "no branch leads there" if terminators(block) else "the block has no branch"
    return f"{how}, and it falls through to `{edges.optional}`" if edges.optional else how


def _place(function: Function, block: Block, successor: Block | None) -> Place:
    """The last mention of a successor; failing that, the whole list."""
    if not block.lists_successors:
        naming = [
            (i, index)
            for i in block.instructions
            for index, to in named_blocks(function, i)
            if to is successor
        ]
        return (naming[-1][0], naming[-1][1]) if naming else block
    positions = [index for index, listed in enumerate(function.successors[block]) if listed is successor]
    return at_successor(block, *positions[-1:])


def check_landing_pads(function: Function, block: Block, report: Report) -> None:
    if len(function.successors[block]) < 2:
        return
    pads = [successor for successor in function.successors[block] if successor.is_landing_pad]
    if len(pads) < 2:
        return
    personality = function.ir and function.ir.personality
    # With setjmp and longjmp, an IR `switch` dispatches to every pad.
    may_dispatch = exception_model(function) == "sjlj" and (block.name or "ir-block" in block.attributes)
    if not (may_dispatch or (personality or "").removeprefix("#") in _SCOPED_PERSONALITIES):
        message = f"a block unwinds to one landing pad, but `{pads[0]}` and `{pads[1]}` are both pads"
        help = "only a personality with funclets or scopes, as on Windows, allows several"
        related = [Related(pad, "a landing pad") for pad in pads]
        report.add(SUCCESSORS, _place(function, block, pads[1]), message, help=help, related=related)
