"""Puts what llc has said about a file on the lines that it means."""

import re
from typing import NamedTuple

from mirls_backend.engine import Analysis
from mirls_backend.model import Block, Function, Instruction
from mirls_grammar.text import LineIndex, Span

_LOCATED = re.compile(r"^.*?<stdin>:(\d+):(\d+): (?:error: )?(.*)\n(.*)", re.MULTILINE)
_BAD_CODE = re.compile(r"^\*\*\* Bad machine code: (.*?) ?\*\*\*\n((?:.+\n)*)", re.MULTILINE)
_DETAIL = re.compile(r"^- ([a-z. ]+?)(?: (\d+))?: *(.*)", re.MULTILINE)
_SLOT_INDEX = re.compile(r"^\d+[Berd]?\t")


class Complaint(NamedTuple):
    span: Span
    message: str


def llc_arguments(analysis: Analysis, offset: int) -> list[str]:
    """Flags for checking that part of the file on standard input. Only the target's come from the file."""
    flags = analysis.part_at(offset).choice.flags
    names = ("mtriple", "march", "mcpu", "mattr", "target-abi")
    target = [f"-{name}={value}" for name, value in zip(names, flags, strict=True) if value]
    return ["-x=mir", *target, "-run-pass=none", "-verify-machineinstrs"]


def complaints(analysis: Analysis, part: Span, output: str) -> list[Complaint]:
    """`output` is what llc wrote to standard error as it refused that part of the file."""
    output = output.replace("\r\n", "\n")
    found = [_in_machine_code(analysis, part, output, bad) for bad in _BAD_CODE.finditer(output)]
    if not found and (located := _LOCATED.search(output)):
        found = [Complaint(_located(analysis, part, located), located[3])]
    lines = output.strip().split("\n")
    cause = next((line for line in lines if re.search("error|ERROR|Assertion", line)), "")
    message = cause or (
        "llc crashed" if "Stack dump" in output else lines[0] or "llc failed, and said nothing"
    )
    named = [
        f.name_span.shifted(base)
        for base, f in analysis.functions
        if re.search(f"['@]{re.escape(f.name)}'", output)
    ]
    return list(dict.fromkeys(found)) or [
        Complaint(named[0] if named else _first_line(analysis, part), message)
    ]


def _first_line(analysis: Analysis, part: Span) -> Span:
    return LineIndex(part.of(analysis.text)).line_span(0).shifted(part.start)


def _located(analysis: Analysis, part: Span, located: re.Match[str]) -> Span:
    text = part.of(analysis.text)
    line = LineIndex(text).line_span(max(min(int(located[1]) - 1, text.count("\n")), 0))
    content = line.of(text).rstrip()
    # llc counts bytes.
    column = len(content.encode(errors="replace")[: max(int(located[2]) - 1, 0)].decode(errors="ignore"))
    word = re.compile(r"[^\s,]*").match(content, column)
    return Span(column, word.end() if word else column).shifted(part.start + line.start)


def _in_machine_code(analysis: Analysis, part: Span, output: str, bad: re.Match[str]) -> Complaint:
    details = {detail[1]: detail for detail in _DETAIL.finditer(bad[2])}
    notes = [line for line in bad[2].partition("LLVM ERROR")[0].splitlines() if not line.startswith("- ")]
    message = ". ".join([bad[1].rstrip("."), *notes[:1]])
    name = details["function"][3].strip() if "function" in details else ""
    placed = next(
        (each for each in analysis.functions if each.function.name == name and part.touches(each.offset)),
        None,
    )
    if placed is None:
        return Complaint(_first_line(analysis, part), message)
    span = placed.function.name_span
    if "basic block" in details and (block := _block(placed.function, details["basic block"][3])):
        span = block.span
        if "instruction" in details and (
            instruction := _instruction(block, details["instruction"][3], output)
        ):
            operand = details.get("operand")
            span = instruction.operand_span(int(operand[2])) if operand and operand[2] else instruction.span
    return Complaint(span.shifted(placed.offset), message)


def _block(function: Function, printed: str) -> Block | None:
    """llc numbers blocks by their place, whatever their labels say."""
    number = re.match(r"%bb\.(\d+)", printed)
    return function.blocks[int(number[1])] if number and int(number[1]) < len(function.blocks) else None


def _instruction(block: Block, printed: str, output: str) -> Instruction | None:
    """llc renames registers as it reads, so the instruction is found by its place in llc's own listing."""
    listing = output.partition(f"# Machine code for function {block.function.name}:")[2]
    listed = re.search(
        rf"^(?:\d+B\t)?bb\.{block.index}\b.*\n((?:(?!(?:\d+B\t)?bb\.|#).*\n)*)", listing, re.MULTILINE
    )
    lines = (
        [_SLOT_INDEX.sub("", line).strip().removesuffix(" {") for line in listed[1].split("\n")]
        if listed
        else []
    )
    lines = [line for line in lines if line and not line.startswith((";", "successors:", "liveins:", "}"))]
    printed = _SLOT_INDEX.sub("", printed).strip()
    if len(lines) == len(block.instructions) and printed in lines:
        return block.instructions[lines.index(printed)]
    return next((each for each in block.instructions if each.opcode.name in printed.split()), None)
