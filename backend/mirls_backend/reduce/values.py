"""Gives a value to each virtual register of a draft whose definition has gone."""

from collections import defaultdict
from itertools import count

from mirls_backend.model import Instruction, Operation, RegisterOperand, VirtualRegister
from mirls_backend.reduce.draft import Draft, Line
from mirls_backend.source.mentions.header import header_mentions
from mirls_backend.tables import Opcode

_Site = tuple[Line, int, RegisterOperand]


def is_filler(opcode: Opcode) -> bool:
    return opcode.name in ("IMPLICIT_DEF", "G_IMPLICIT_DEF")


class Fillers:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._virtuals = virtuals = draft.source.function.virtuals
        self._names = (name for number in count(len(virtuals)) if (name := f"%{number}") not in virtuals)
        self._made: dict[str, str] = {}

    def define(self, name: str, virtual: VirtualRegister) -> None:
        opcode = "G_IMPLICIT_DEF" if virtual.is_generic else "IMPLICIT_DEF"
        self._draft.fillers.append(f"{name}{kind_of(virtual)} = {opcode}")

    def like(self, name: str) -> RegisterOperand:
        """A new register with the class and type of that one, which has a value everywhere."""
        virtual = self._virtuals[name]
        if (kind := kind_of(virtual)) not in self._made:
            self._made[kind] = next(self._names)
            self.define(self._made[kind], virtual)
        return RegisterOperand(self._made[kind])


def kind_of(virtual: VirtualRegister) -> str:
    annotation = f":{virtual.annotation.name}" if virtual.annotation else ""
    return annotation + (f"({virtual.type})" if virtual.type else "")


def mend_values(draft: Draft, fillers: Fillers) -> None:
    function = draft.source.function
    kept = {line.origin for line in draft.lines()}
    _drop_lost_debug_values(draft, kept)
    sites: dict[str, list[_Site]] = defaultdict(list)
    for line in draft.lines():
        _drop_internal_flags(line)
        for index, operand in line.operation.virtuals:
            sites[operand.text].append((line, index, operand))
    for symbol, _, _, access in header_mentions(draft.source):
        if symbol.kind == "%" and access != "declaration" and not function.header.virtuals.get(str(symbol)):
            sites.setdefault(str(symbol), [])
    for name, own in sites.items():
        virtual = function.virtuals.get(name)
        if virtual is None:
            continue
        lost = [each for each, _ in virtual.definitions if each not in kept]
        if lost and not own:
            fillers.define(name, virtual)
        elif lost:
            _replace_definition(virtual, own, fillers, was_filler=all(is_filler(i.opcode) for i in lost))
        elif own and not (function.header.virtuals.get(name) or any(site[2].annotation for site in own)):
            _annotate(virtual, own[0])


def _drop_lost_debug_values(draft: Draft, kept: set[Instruction]) -> None:
    virtuals = draft.source.function.virtuals

    def is_lost(operation: Operation) -> bool:
        named = (virtuals[operand.text] for _, operand in operation.virtuals if operand.text in virtuals)
        return any(each.definitions and each.definitions[0][0] not in kept for each in named)

    for block in draft.blocks:
        block.keep(lambda line: not (line.origin.is_debug and is_lost(line.operation)))


def _drop_internal_flags(line: Line) -> None:
    if line.origin.is_inside_bundle and not line.is_inside_bundle:
        for index, operand in enumerate(line.operation.operands):
            if isinstance(operand, RegisterOperand) and "internal" in operand.flags:
                line.set_operand(index, operand.with_flags(remove=("internal",)))


def _replace_definition(
    virtual: VirtualRegister, sites: list[_Site], fillers: Fillers, *, was_filler: bool
) -> None:
    """First by `IMPLICIT_DEF`, and once that goes too, by `undef` on the reads."""
    first_definition = next((line for line, _, operand in sites if operand.is_def), None)
    last = max((place for place, site in enumerate(sites) if site[0] is first_definition), default=len(sites))
    reads = [site for site in sites[: last + 1] if site[2].reads]
    is_filled = bool(reads) and (virtual.is_generic or not was_filler)
    if is_filled:
        fillers.define(virtual.name, virtual)
    for line, index, operand in sites if first_definition else ():
        if operand.is_killed:
            line.set_operand(index, operand.with_flags(remove=("killed",)))
    for line, index, operand in () if is_filled else reads:
        line.set_operand(index, operand.with_flags(add=("undef",), remove=("killed",)))
    if not is_filled:
        _annotate(virtual, sites[0])


def _annotate(virtual: VirtualRegister, site: _Site) -> None:
    line, index, _ = site
    operand = line.operation.operands[index]
    if isinstance(operand, RegisterOperand) and virtual.annotation and not operand.annotation:
        operand = operand.copy()
        operand.annotation, operand.type = virtual.annotation, virtual.type
        line.set_operand(index, operand)
