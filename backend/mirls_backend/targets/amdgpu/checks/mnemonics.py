"""Immediates that are spelt in words, such as `.id0_VALU_DEP_1` and `.Vmcnt_0`."""

from mirls_backend.checks.kinds import operation_check
from mirls_backend.model import Instruction, Mnemonic, Target
from mirls_backend.model.findings import Report
from mirls_backend.model.spelling import one_of
from mirls_backend.readers.body.dating import check_date
from mirls_backend.readers.body.rules import INVALID_LITERAL
from mirls_backend.tables.versions import AMDGPU_NAMES_COUNTERS_SINCE
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_grammar.lazy_pattern import lazy_pattern

_DELAY = r"(?:NONE|(?:VALU_DEP|TRANS32_DEP|SALU_CYCLE)_-?\d+)"
# llc does not look past the second delay.
_DELAYS = lazy_pattern(rf"\.id0_{_DELAY}(?:_skip_(?:SAME|NEXT|SKIP_-?\d+)?_id1_{_DELAY}.*)?")
_COUNTER = lazy_pattern(r"([^_]*)_(\d{1,18})_?")


def _counter_bits(name: str, isa: Isa) -> dict[str, int]:
    """The counters that an opcode waits for. Of a GPU that is not known, each is as wide as on any."""
    generation = isa.generation if isa.target.is_cpu_known else 12
    if name in ("S_WAITCNT", "S_WAITCNT_soft"):
        return {"Vmcnt": 6 if generation >= 9 else 4, "Expcnt": 3, "Lgkmcnt": 6 if generation >= 10 else 4}
    if name == "S_WAIT_LOADCNT_DSCNT":
        return dict.fromkeys(("Loadcnt", "Dscnt"), 6 if generation >= 12 else 0)
    if name == "S_WAITCNT_DEPCTR":
        hold = int(not isa.lacks("gfx10-3-insts"))
        return {"VaVdst": 4, "VmVsrc": 3, "VaSdst": 3, "VaSsrc": 1, "VaVcc": 1, "SaSdst": 1, "HoldCnt": hold}
    return {}


@operation_check(lambda opcode, _: True)
def check_mnemonics(target: Target, instruction: Instruction, report: Report) -> None:
    if Mnemonic not in map(type, instruction.operands):
        return
    name = instruction.opcode.name
    counters = _counter_bits(name, Isa.of(target))
    for index, operand in enumerate(instruction.operands):
        if not isinstance(operand, Mnemonic):
            continue
        problem: str | None = f"`{name}` takes no operand that starts with `.`"
        if name == "S_DELAY_ALU":
            example = "`.id0_VALU_DEP_1` or `.id0_SALU_CYCLE_1_skip_NEXT_id1_TRANS32_DEP_2`"
            problem = None if _DELAYS.fullmatch(operand.text) else f"expected a delay, such as {example}"
        elif counters:
            problem = _counter_problem(operand.text[1:], counters)
        if problem:
            report.add(INVALID_LITERAL, (instruction, index), problem, novelty=operand.text)
        elif counters and target.tables.llvm_version < AMDGPU_NAMES_COUNTERS_SINCE:
            span = (instruction, index)
            check_date(AMDGPU_NAMES_COUNTERS_SINCE, "naming the counters", span, target.tables, report)


def _counter_problem(written: str, counters: dict[str, int]) -> str | None:
    position = 0
    while position < len(written) and written != "AllOff":
        pair = _COUNTER.match(written, position)
        if pair is None or pair[1] not in counters:
            return (
                f"expected `.AllOff`, or counts as in `.{next(iter(counters))}_0` for {one_of([*counters])}"
            )
        # All ones means not to wait, and is spelt by leaving the counter out.
        limit = 2 ** counters[pair[1]] - 1
        if int(pair[2]) >= limit:
            return f"`{pair[1]}` must be less than {limit}" if limit else f"this GPU has no `{pair[1]}`"
        position = pair.end()
    return None
