"""`callSites` and `calledGlobals`, which point at instructions by position."""

from mirls_backend.model import Block, Function
from mirls_backend.model.changes import Replace
from mirls_backend.model.compilation import has_hidden_flags, is_switched_on
from mirls_backend.model.findings import Fix, Related, Report
from mirls_backend.model.place import at_opcode
from mirls_backend.readers.body.dating import excuse_misprint
from mirls_backend.readers.body.rules import UNDEFINED_GLOBAL
from mirls_backend.readers.header.rules import CALL_SITE
from mirls_backend.readers.header.schema import Fields
from mirls_grammar.yaml import Scalar

_OPTIONS_THAT_READ_CALL_SITES = ("emit-call-site-info", "call-graph-section")


def check_calls(header: Fields, function: Function, report: Report) -> None:
    call_sites = header.get("callSites") or ()
    for entry in call_sites:
        _check_place(entry, function, report)
    if call_sites and _lacks_call_site_option(function.llc_arguments):
        key = next(key for key, _ in header.node.entries if key.value == "callSites")
        message = "llc refuses `callSites` unless it is run with `-emit-call-site-info`"
        report.add(CALL_SITE, key.span, message, help="add that to the `RUN:` line, or remove this list")
    for entry in header.get("calledGlobals") or ():
        _check_place(entry, function, report)
        if callee := entry.get("callee"):
            _check_callee(callee, function, report)


def _lacks_call_site_option(arguments: tuple[str, ...]) -> bool:
    """With no RUN line, or one with lit's substitutions in it, the options are not known."""
    is_known = bool(arguments) and not has_hidden_flags(arguments)
    return is_known and not any(is_switched_on(arguments, name) for name in _OPTIONS_THAT_READ_CALL_SITES)


def _check_place(entry: Fields, function: Function, report: Report) -> None:
    index, offset, blocks = entry.get("bb"), entry.get("offset"), function.blocks
    if index is None or offset is None or function.broken.labels:
        return
    problems_before = len(report)
    if index >= len(blocks):
        message = f"`bb` counts blocks from 0, and the function has only {len(blocks)}"
        report.add(CALL_SITE, entry.span("bb"), message)
    elif blocks[index] not in function.broken.blocks:
        _check_offset(entry, blocks[index], report)
    # LLVM prints the block's number, and reads it as the block's place.
    numbered = function.blocks_by_number.get(index)
    if len(report) > problems_before and numbered and _has_call_at(numbered, offset):
        place = str(function.positions[numbered])
        fix = Fix(
            "call-block",
            f"Point at `{numbered}`, which is block {place}",
            (Replace(entry.span("bb"), place),),
        )
        help = f"`bb` is a block's place in the body, and that of `{numbered}` is {place}"
        report[-1] = report[-1]._replace(help=help, fixes=(fix,))
        excuse_misprint(report, function.target.tables)


def _has_call_at(block: Block, offset: int) -> bool:
    return offset < len(block.instructions) and block.instructions[offset].opcode.is_call


def _check_offset(entry: Fields, block: Block, report: Report) -> None:
    offset, instructions = entry["offset"], block.instructions
    if _has_call_at(block, offset):
        return
    span, related = entry.span("offset"), []
    message = f"`offset` counts instructions from 0, and `{block}` has only {len(instructions)}"
    if offset < len(instructions):
        message = f"instruction {offset} of `{block}` is `{instructions[offset].opcode.name}`, not a call"
        related = [Related(at_opcode(instructions[offset]), "it points here")]
    calls = [instruction.index for instruction in instructions if instruction.opcode.is_call]
    nearest = min(calls, key=lambda call: abs(call - offset), default=None)
    help, fixes = "", []
    if nearest is not None:
        help = f"the nearest call is at offset {nearest}"
        fixes = [Fix("call-offset", f"Point at the call at offset {nearest}", (Replace(span, str(nearest)),))]
    report.add(CALL_SITE, span, message, help=help, related=related, fixes=fixes)


def _check_callee(callee: Scalar, function: Function, report: Report) -> None:
    module = function.module
    # Without IR, the only globals are the functions that llc has read so far.
    known = module.globals if module else {function.name, *function.surroundings.earlier_functions}
    if callee.value not in known:
        message = f"the IR has no global `{callee.value}`"
        if module is None:
            message = f"there is no global `{callee.value}`: the file has no IR"
        report.add_unknown_name(UNDEFINED_GLOBAL, callee.value_span, message, callee.value, known)
