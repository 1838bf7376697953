"""`callSites` and `calledGlobals`, which point at instructions by position."""

from mirls_backend.model import Block, Function, analysis
from mirls_backend.model.compilation import has_hidden_flags, is_switched_on
from mirls_backend.readers.body.dating import excuse_misprint
from mirls_backend.readers.body.rules import UNDEFINED_GLOBAL
from mirls_backend.readers.header.rules import CALL_SITE
from mirls_backend.readers.header.schema import Fields, Reading
from mirls_backend.source.diagnostics import Fix, Related, TextEdit
from mirls_grammar.yaml import Scalar

_OPTIONS_THAT_READ_CALL_SITES = ("emit-call-site-info", "call-graph-section")


def check_calls(header: Fields, reading: Reading) -> None:
    call_sites = header.get("callSites") or ()
    for entry in call_sites:
        _check_place(entry, reading)
    if call_sites and _lacks_call_site_option(reading.function.llc_arguments):
        key = next(key for key, _ in header.node.entries if key.value == "callSites")
        message = "llc refuses `callSites` unless it is run with `-emit-call-site-info`"
        reading.report.add(
            CALL_SITE, key.span, message, help="add that to the `RUN:` line, or remove this list"
        )
    for entry in header.get("calledGlobals") or ():
        _check_place(entry, reading)
        if callee := entry.get("callee"):
            _check_callee(callee, reading)


def _lacks_call_site_option(arguments: tuple[str, ...]) -> bool:
    """With no RUN line, or one with lit's substitutions in it, the options are not known."""
    is_known = bool(arguments) and not has_hidden_flags(arguments)
    return is_known and not any(is_switched_on(arguments, name) for name in _OPTIONS_THAT_READ_CALL_SITES)


@analysis
def _has_broken_label(function: Function) -> bool:
    return any(block.has_broken_label for block in function.blocks)


def _check_place(entry: Fields, reading: Reading) -> None:
    index, offset, blocks = entry.get("bb"), entry.get("offset"), reading.function.blocks
    if index is None or offset is None or _has_broken_label(reading.function):
        return
    problems_before = len(reading.report)
    if index >= len(blocks):
        message = f"`bb` counts blocks from 0, and the function has only {len(blocks)}"
        reading.report.add(CALL_SITE, entry.span("bb"), message)
    elif not blocks[index].has_broken_instruction:
        _check_offset(entry, blocks[index], reading)
    # LLVM prints the block's number, and reads it as the block's place.
    numbered = reading.function.blocks_by_number.get(index)
    if len(reading.report) > problems_before and numbered and _has_call_at(numbered, offset):
        place = str(numbered.index)
        fix = Fix(
            "call-block",
            f"Point at `{numbered}`, which is block {place}",
            (TextEdit(entry.span("bb"), place),),
        )
        help = f"`bb` is a block's place in the body, and that of `{numbered}` is {place}"
        reading.report[-1] = reading.report[-1]._replace(help=help, fixes=(fix,))
        excuse_misprint(reading.report, reading.tables)


def _has_call_at(block: Block, offset: int) -> bool:
    return offset < len(block.instructions) and block.instructions[offset].opcode.is_call


def _check_offset(entry: Fields, block: Block, reading: Reading) -> None:
    offset, instructions = entry["offset"], block.instructions
    if _has_call_at(block, offset):
        return
    span, related = entry.span("offset"), []
    message = f"`offset` counts instructions from 0, and `{block}` has only {len(instructions)}"
    if offset < len(instructions):
        message = f"instruction {offset} of `{block}` is `{instructions[offset].opcode.name}`, not a call"
        related = [Related(instructions[offset].opcode_span, "it points here")]
    calls = [instruction.index for instruction in instructions if instruction.opcode.is_call]
    nearest = min(calls, key=lambda call: abs(call - offset), default=None)
    help, fixes = "", []
    if nearest is not None:
        help = f"the nearest call is at offset {nearest}"
        fixes = [
            Fix("call-offset", f"Point at the call at offset {nearest}", (TextEdit(span, str(nearest)),))
        ]
    reading.report.add(CALL_SITE, span, message, help=help, related=related, fixes=fixes)


def _check_callee(callee: Scalar, reading: Reading) -> None:
    function = reading.function
    module = function.module
    # Without IR, the only globals are the functions that llc has read so far.
    known = module.globals if module else {function.name, *function.earlier_functions}
    if callee.value not in known:
        message = f"the IR has no global `{callee.value}`"
        if module is None:
            message = f"there is no global `{callee.value}`: the file has no IR"
        reading.report.add_unknown_name(UNDEFINED_GLOBAL, callee.value_span, message, callee.value, known)
