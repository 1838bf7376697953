"""Has llc print a file of MIR with a label before and after each instruction."""

import re
import shlex

from tests.campaigns.late_dumps.dumps import late_passes
from tests.campaigns.pass_logs import run

_BODY = re.compile(r"(?ms)^body: +\|\n(.*?)^\.\.\.")
_NO_INSTRUCTION = re.compile(r"\s*($|bb\.|successors:|liveins:|;)")
_AFTER_SYMBOLS = re.compile(
    r",? (heap-alloc-marker|pcsections|mmra|cfi-type|debug-instr-number|debug-location) | :: |$"
)
_HEAD_ALONE = re.compile(r"\s*([^=]* = )?([a-z-]+ )*\w+")
_LABELLED = re.compile(r"(?ms)^Before(\d+):(.*?)^After\1:")
_MISSING = re.compile(r":(\d+):\d+: missing implicit register operand '(.*)'")
_MOST_REPAIRS = 30
_COMMENT = re.compile(r"(^\s*#|(^|\s)(//|;|@ |##? )).*")


def last_dump(llc: str, ir: str, flags: list[str]) -> str:
    """What llc has just before it prints; empty if it fails."""
    for last in late_passes(llc, tuple(flags))[-1:]:
        made = run([llc, *flags, f"-stop-after={last}", "-o", "-"], ir)
        if made.returncode == 0:
            # AMDGPU goes on naming a slot that it has dropped, and llc then refuses the file.
            dump = re.sub(r"(?m)^  scavengeFI:.*\n", "", made.stdout)
            return f"# RUN: llc {' '.join(flags)} -start-after={last} -o - %s\n{dump}"
    return ""


def printed_lines(llc: str, text: str) -> dict[int, list[str]]:
    """By the number of a line, from 0, its instructions in assembly. The RUN line is as `last_dump` has it."""
    lines, numbers = text.split("\n"), set()
    for body in _BODY.finditer(text):
        first = text.count("\n", 0, body.start(1))
        numbers.update(range(first, first + body[1].count("\n")))
    command = [llc, "-x=mir", *shlex.split(lines[0])[3:-1], "-asm-verbose=false"]
    labelled = [_labelled(line, number) if number in numbers else line for number, line in enumerate(lines)]
    for _ in range(_MOST_REPAIRS):
        done = run(command, "\n".join(labelled))
        # llc leaves out implicit operands that it then demands, on x87 and in wave32.
        if not (missing := _MISSING.search(done.stderr)):
            break
        opcode = re.search(r"(^| = | )([A-Z]\w+) ", labelled[int(missing[1]) - 1])[0]
        mended = f", {missing[2]}, pre-instr-symbol"
        labelled = [
            line.replace(", pre-instr-symbol", mended) if opcode in line else line for line in labelled
        ]
    return {int(number): _instructions(found) for number, found in _LABELLED.findall(done.stdout)}


def _labelled(line: str, number: int) -> str:
    """Bundles are opened, since llc gives no labels to what is inside them. It cannot read all its CFI."""
    if line.strip() == "}" or re.search(r"\b(BUNDLE|CFI_INSTRUCTION)\b", line):
        return ""
    line = line.removesuffix(" {")
    if _NO_INSTRUCTION.match(line) or re.search("-instr-symbol|INLINEASM|DBG_", line):
        return line
    end = _AFTER_SYMBOLS.search(line)
    head, tail = line[: end.start()], line[end.start() :]
    labels = f"pre-instr-symbol <mcsymbol Before{number}>, post-instr-symbol <mcsymbol After{number}>"
    comma = "," if end[1] and not tail.startswith(",") else ""
    return f"{head}{'' if _HEAD_ALONE.fullmatch(head) else ','} {labels}{comma}{tail}"


def _instructions(assembly: str) -> list[str]:
    lines = (" ".join(_COMMENT.sub("", line).split()) for line in assembly.split("\n"))
    return [line for line in lines if line and not line.startswith(".") and not line.endswith(":")]
