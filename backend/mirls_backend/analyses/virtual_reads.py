"""Whether one virtual register may still be read, for those who ask of few. Its flags are not trusted."""

from bisect import bisect_left
from collections import defaultdict

from mirls_backend.model import Block, BlockOperand, Function, analysis


class _Reads:
    def __init__(self, function: Function, name: str) -> None:
        self.events: dict[Block, list[tuple[int, bool]]] = defaultdict(list)
        """In order, each instruction that reads it (False) or replaces all of it (True)."""
        self.live_out: set[Block] = set()
        virtual, pending = function.virtuals[name], list[Block]()
        for instruction, index in (*virtual.uses, *virtual.definitions):
            operand, following = instruction.register(index), instruction.operands[index + 1 : index + 2]
            if operand is None or instruction.is_debug or not (operand.reads or operand.is_def):
                continue
            if instruction.is_phi and not operand.is_def:
                numbers = (each.number for each in following if isinstance(each, BlockOperand))
                pending += filter(None, map(function.blocks_by_number.get, numbers))
            else:
                self.events[instruction.block].append((instruction.index, not operand.reads))
        for block, events in self.events.items():
            events.sort()
            pending += () if events[0][1] else function.predecessors[block]
        while pending:
            if (block := pending.pop()) not in self.live_out:
                self.live_out.add(block)
                pending += () if block in self.events else function.predecessors[block]


@analysis
def _known(function: Function) -> dict[str, _Reads]:
    return {}


def is_virtual_live(function: Function, name: str, block: Block, index: int) -> bool:
    """Before the instruction at that index, which may be the block's end."""
    known = _known(function)
    reads = known.get(name) or known.setdefault(name, _Reads(function, name))
    events = reads.events.get(block, [])
    following = bisect_left(events, (index, False))
    return not events[following][1] if following < len(events) else block in reads.live_out
