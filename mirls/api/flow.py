"""A script's questions about values, for virtual and physical registers alike."""

from collections.abc import Iterable

from mirls_backend.analyses.live_registers import may_be_live_after, may_be_live_before
from mirls_backend.analyses.virtual_reads import is_virtual_live
from mirls_backend.ide.reaching import Touch, readers, writers
from mirls_backend.model import Function, Instruction, Site
from mirls_backend.tables import Register


def definitions(function: Function, site: Site) -> list[Site]:
    virtual = function.virtual_at(*site)
    return virtual.definitions if virtual else _sites(_writers(function, site))


def uses(function: Function, site: Site) -> list[Site]:
    if virtual := function.virtual_at(*site):
        return virtual.uses
    return _sites(each for write in _writers(function, site) for each in readers(function, write))


def is_live_in(function: Function, site: Site) -> bool:
    return any(write.instruction is None for write in _writers(function, site))


def mentions(function: Function, name: str) -> list[Site]:
    if virtual := function.virtuals.get(name):
        return [*virtual.definitions, *virtual.uses]
    units = _physical(function, name).units
    return [
        (instruction, index)
        for instruction in function.instructions()
        for index, operand in instruction.operation.physicals
        if operand.physical and operand.physical.units & units
    ]


def is_live(function: Function, instruction: Instruction, name: str, *, is_after: bool) -> bool:
    if name in function.virtuals:
        return is_virtual_live(function, name, instruction.block, instruction.index + is_after)
    return (may_be_live_after if is_after else may_be_live_before)(
        function, instruction, _physical(function, name)
    )


def _physical(function: Function, name: str) -> Register:
    register = function.target.tables.register(name[1:]) if name.startswith("$") else None
    if register is None:
        raise ValueError(f"`{function.name}` has no register `{name}`")
    return register


def _writers(function: Function, site: Site) -> list[Touch]:
    instruction, index = site
    operand = instruction.register(index)
    if operand is None or operand.physical is None:
        return []
    if operand.is_def:
        return [Touch(instruction.block, instruction, index, operand.physical.units)]
    return writers(function, instruction, operand.physical)


def _sites(touches: Iterable[Touch]) -> list[Site]:
    return [(touch.instruction, touch.position) for touch in touches if touch.instruction]
