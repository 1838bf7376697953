"""Names an IR function's blocks and values, and checks that they fit together."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from sys import maxsize

from mirls_grammar.llvm_ir.syntax import VOID, IrBlock, IrError, IrHeader, IrInstruction, IrValue

_TERMINATORS = ("br", "switch", "indirectbr", "ret", "unreachable")


def numbered(header: IrHeader, blocks: list[IrBlock]) -> tuple[list[str], dict[str, IrBlock]]:
    """The names of the parameters, and the blocks by name. What has no name gets the next number."""
    numbers = count()

    def named(name: str | None) -> str:
        nonlocal numbers
        if name and name.isdecimal() and len(name) < 20:
            numbers = count(int(name) + 1)
        return name or str(next(numbers))

    parameters = [named(parameter.text) for parameter in header.parameters]
    labelled: dict[str, IrBlock] = {}
    for block in blocks:
        label: str | None = block.label
        current = None
        for instruction in block.instructions:
            if current is None:
                current, label = IrBlock(named(label), block.line, []), None
                if labelled.setdefault(current.label or "", current) is not current:
                    raise IrError(f"the label `{current.label}` is defined twice", block.line)
            has_result = instruction.type != VOID and instruction.opcode not in ("store", "ret")
            current.instructions.append(
                instruction._replace(result=named(instruction.result) if has_result else None)
            )
            if instruction.opcode in _TERMINATORS:
                current = None
        if current or not block.instructions:
            line = block.instructions[-1].line if block.instructions else block.line
            raise IrError(
                "this block must end with `br`, `switch`, `indirectbr`, `ret` or `unreachable`", line
            )
    return parameters, labelled


def reachable(blocks: dict[str, IrBlock]) -> dict[str, IrBlock]:
    entry = next(iter(blocks))
    reached, pending = {entry}, [entry]
    while pending:
        last = blocks[pending.pop()].instructions[-1]
        for label in last.labels:
            if label not in blocks or label == entry:
                problem = "is the entry, which no branch may go to" if label == entry else "is not defined"
                raise IrError(f"the block `%{label}` {problem}", last.line)
            if label not in reached:
                reached.add(label)
                pending.append(label)
    return {label: block for label, block in blocks.items() if label in reached}


def _dominators(blocks: dict[str, IrBlock]) -> dict[str, int]:
    """For each block, a bit for the place of each block that is on every path to it."""
    predecessors = defaultdict(list)
    for label, block in blocks.items():
        for successor in block.instructions[-1].labels:
            predecessors[successor].append(label)
    dominators = dict.fromkeys(blocks, -1)
    has_changed = True
    while has_changed:
        has_changed = False
        for place, label in enumerate(blocks):
            common = -1 if place else 0
            for predecessor in predecessors[label]:
                common &= dominators[predecessor]
            has_changed |= dominators[label] != common | 1 << place
            dominators[label] = common | 1 << place
    return dominators


def _locals(operand: IrValue) -> Iterator[str]:
    if operand.kind == "local":
        yield operand.text
    for part in operand.expression.operands if operand.expression else operand.elements:
        if any(_locals(part)):
            raise IrError("a constant cannot hold a local value")


def _uses(label: str, index: int, instruction: IrInstruction) -> Iterator[tuple[str, str, int]]:
    """Each name, with the block and index where it is read. A `phi` reads at its predecessors' ends."""
    for position, operand in enumerate(instruction.operands):
        block, at = (instruction.labels[position], maxsize) if instruction.opcode == "phi" else (label, index)
        try:
            yield from ((name, block, at) for name in _locals(operand))
        except IrError as error:
            raise IrError(str(error), instruction.line) from None


def check_definitions(parameters: list[str], blocks: dict[str, IrBlock]) -> None:
    instructions = [
        (label, index, instruction)
        for label, block in blocks.items()
        for index, instruction in enumerate(block.instructions)
    ]
    if len(set(parameters)) != len(parameters):
        raise IrError("two parameters have the same name")
    definitions = dict.fromkeys(parameters, (next(iter(blocks)), -1))
    for label, index, instruction in instructions:
        if instruction.result and definitions.setdefault(instruction.result, (label, index)) != (
            label,
            index,
        ):
            raise IrError(f"`%{instruction.result}` is defined twice", instruction.line)
    dominators, places = _dominators(blocks), {label: place for place, label in enumerate(blocks)}
    for site in instructions:
        for name, label, index in (use for use in _uses(*site) if use[1] in blocks):
            if name not in definitions:
                raise IrError(f"`%{name}` is not defined, or only where it is never reached", site[2].line)
            home, own_index = definitions[name]
            if not (own_index < index if home == label else dominators[label] >> places[home] & 1):
                raise IrError(f"`%{name}` is used where its definition may not have run", site[2].line)
