"""Puts what llc has said about a file on the lines that it means."""

import re
from itertools import chain
from typing import NamedTuple

from mirls_backend.engine import CheckedFile, PlacedFunction
from mirls_backend.model import Block, Function, Instruction
from mirls_backend.model.place import Place, at_opcode
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_backend.source.words import words_of
from mirls_grammar.text import LineIndex, Span

_LOCATED = re.compile(r"^.*?(?:<stdin>|YAML):(\d+):(\d+): (?:error: )?(.*)\n(.*)", re.MULTILINE)
_BAD_CODE = re.compile(r"^\*\*\* Bad machine code: (.*?) ?\*\*\*\n((?:.+\n)*)", re.MULTILINE)
_DETAIL = re.compile(r"^- ([a-z. ]+?)(?: (\d+))?: *(.*)", re.MULTILINE)
_MARK = "mirls.instruction."
_PRINTED_MARK = re.compile(rf",? pre-instr-symbol <mcsymbol {re.escape(_MARK)}(\d+)>")
_AFTER_OPERANDS = frozenset((
    "pre-instr-symbol", "post-instr-symbol", "heap-alloc-marker", "pcsections", "mmra", "cfi-type",
    "deactivation-symbol", "debug-instr-number", "debug-location", "::",
))  # fmt: skip
_Details = dict[str, re.Match[str]]


class Complaint(NamedTuple):
    span: Span
    message: str


def is_from_verifier(output: str) -> bool:
    return _BAD_CODE.search(_with_plain_line_ends(output)) is not None


def marked_text(analysis: CheckedFile, part: Span, output: str) -> str | None:
    """That part of the file, with a label on each instruction of the blocks where the verifier finds fault.

    It shows an instruction only as text, which equal instructions share. Given this, it shows the label too.
    None if it has blamed no instruction.
    """
    edits: dict[Block, list[TextEdit]] = {}
    for bad in _BAD_CODE.finditer(_with_plain_line_ends(output)):
        details = _details(bad)
        placed = _function(analysis, part, details)
        block = _block(placed.function, details) if placed and "instruction" in details else None
        if placed and block and block not in edits:
            marks = filter(None, (_mark(placed.source, each) for each in block.instructions))
            edits[block] = [TextEdit(span.shifted(placed.offset - part.start), mark) for span, mark in marks]
    return apply_edits(part.of(analysis.text), [*chain(*edits.values())]) if edits else None


def _mark(source: SourceMap, instruction: Instruction) -> TextEdit | None:
    """The label must come right after the operands. None if the instruction has one of its own."""
    span, mark = source.span(instruction), f"pre-instr-symbol <mcsymbol {_MARK}{instruction.index}>"
    words = words_of(span.of(source.text), span.start)
    after = next((word for word in words if word.text in _AFTER_OPERANDS), None)
    if after and after.text != "::":
        return (
            None
            if after.text == "pre-instr-symbol"
            else TextEdit(Span(after.start, after.start), f"{mark}, ")
        )
    last = [word for word in words if not after or word.start < after.start][-1]
    needs_comma = last.text != "," and last.span != source.span(at_opcode(instruction))
    return TextEdit(Span(last.span.end, last.span.end), f"{',' if needs_comma else ''} {mark}")


def complaints(analysis: CheckedFile, part: Span, output: str) -> list[Complaint]:
    """`output` is what llc wrote to standard error as it refused that part of the file, marked or not."""
    output = _with_plain_line_ends(output)
    if found := [_in_machine_code(analysis, part, bad) for bad in _BAD_CODE.finditer(output)]:
        return list(dict.fromkeys(found))
    if located := _LOCATED.search(output):
        return [Complaint(_located(analysis, part, located), located[3])]
    lines = output.strip().split("\n")
    if "input module cannot be verified" in output or "input module is broken" in output:
        return [_in_ir(analysis, part, lines)]
    cause = next((line for line in lines if re.search("error|ERROR|Assertion", line)), "")
    message = cause.removeprefix("error: <stdin>: ") or (
        "llc crashed" if "Stack dump" in output else lines[0] or "llc failed, and said nothing"
    )
    named = (
        source.name_span.shifted(base)
        for base, source in analysis.functions
        if part.touches(base) and _is_named_in(output, source.function)
    )
    return [Complaint(next(named, _first_line(analysis, part)), message)]


def _is_named_in(output: str, function: Function) -> bool:
    name = re.escape(function.name)
    return re.search(f"['@]{name}'|<stdin>: {name} call", output) is not None


def _with_plain_line_ends(output: str) -> str:
    return output.replace("\r\n", "\n")


def _in_ir(analysis: CheckedFile, part: Span, lines: list[str]) -> Complaint:
    """The IR's verifier gives its reason, and then prints the values that are at fault."""
    reason, *values = (line.strip() for line in lines if "warning:" not in line)
    module, text = analysis.part_at(part.start).module, part.of(analysis.text)
    ir = module.text if module else ""
    start = part.start + text.find(ir)
    for value in filter(None, values):
        name = re.match(r"(?:ptr )?(@\S+)$|([%!]\S+ =)|(.*)", value)
        wanted = re.escape(name[name.lastindex or 0] if name else value)
        pattern = rf"(?:(?:define|declare) .*{wanted}\(|{wanted} =)" if name and name[1] else wanted
        if len(places := [*re.finditer(rf"^[ \t]*({pattern}[^\r\n]*)", ir, re.MULTILINE)]) == 1:
            return Complaint(Span(*places[0].span(1)).shifted(start), reason)
    marker = re.search(r"^--- \|", ir, re.MULTILINE)
    return Complaint(Span(*marker.span()).shifted(start) if marker else _first_line(analysis, part), reason)


def _first_line(analysis: CheckedFile, part: Span) -> Span:
    return LineIndex(part.of(analysis.text)).line_span(0).shifted(part.start)


def _located(analysis: CheckedFile, part: Span, located: re.Match[str]) -> Span:
    text = part.of(analysis.text)
    line = LineIndex(text).line_span(max(min(int(located[1]) - 1, text.count("\n")), 0))
    content = line.of(text).rstrip()
    # llc counts bytes.
    column = len(content.encode(errors="replace")[: max(int(located[2]) - 1, 0)].decode(errors="ignore"))
    word = re.compile(r"[^\s,]*").match(content, column)
    return Span(column, word.end() if word else column).shifted(part.start + line.start)


def _in_machine_code(analysis: CheckedFile, part: Span, bad: re.Match[str]) -> Complaint:
    details = _details(bad)
    notes = [line for line in bad[2].partition("LLVM ERROR")[0].splitlines() if not line.startswith("- ")]
    message = _PRINTED_MARK.sub("", ". ".join([bad[1].rstrip("."), *notes[:1]]))
    placed = _function(analysis, part, details)
    if placed is None:
        return Complaint(_first_line(analysis, part), message)
    return Complaint(placed.source.span(_blamed(placed.source, details)).shifted(placed.offset), message)


def _blamed(source: SourceMap, details: _Details) -> Place:
    block = _block(source.function, details)
    if block is None:
        return source.name_span
    printed, operand = details.get("instruction"), details.get("operand")
    instruction = _instruction(source, block, printed[3]) if printed else None
    if instruction is None:
        return block
    return (instruction, int(operand[2])) if operand and operand[2] else instruction


def _details(bad: re.Match[str]) -> _Details:
    return {detail[1]: detail for detail in _DETAIL.finditer(bad[2])}


def _function(analysis: CheckedFile, part: Span, details: _Details) -> PlacedFunction | None:
    name = details["function"][3].strip() if "function" in details else ""
    named = (each for each in analysis.functions if each.function.name == name and part.touches(each.offset))
    return next(named, None)


def _block(function: Function, details: _Details) -> Block | None:
    """llc numbers blocks by their place, whatever their labels say."""
    number = re.match(r"%bb\.(\d+)", details["basic block"][3]) if "basic block" in details else None
    return function.blocks[int(number[1])] if number and int(number[1]) < len(function.blocks) else None


def _instruction(source: SourceMap, block: Block, printed: str) -> Instruction | None:
    if (mark := _PRINTED_MARK.search(printed)) and int(mark[1]) < len(block.instructions):
        return block.instructions[int(mark[1])]
    own_label = re.search(r"pre-instr-symbol (<.*?>)|$", printed)
    alike = (each for each in block.instructions if each.opcode.name in printed.split())
    wanted = (own_label and own_label[1]) or ""
    return next((each for each in alike if wanted in source.span(each).of(source.text)), None)
