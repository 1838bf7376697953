"""The loads in flight, after each instruction that starts one or waits."""

from collections.abc import Mapping
from functools import partial

from mirls_backend.facets.states import States
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.targets.amdgpu.in_flight import InFlight, flights, follow
from mirls_backend.targets.amdgpu.queues import Step, Transfer, steps_of
from mirls_backend.targets.amdgpu.wait_stage import has_waits

_MOST_NAMED = 4


class AmdgpuStates(States):
    def notes(self, function: Function) -> Mapping[Instruction, str]:
        return _notes(function)


@analysis
def _notes(function: Function) -> dict[Instruction, str]:
    notes: dict[Instruction, str] = {}
    if has_waits(function):
        for block, flying in flights(function).at_start.items():
            follow(steps_of(function, block), flying, [], partial(_note, notes))
    return notes


def _note(notes: dict[Instruction, str], step: Step, flying: InFlight) -> None:
    is_wait = step.waits and not step.units
    if not (is_wait or any(each.units and not each.is_export for each in step.starts)):
        return
    names = [*dict.fromkeys(name for each in flying if not each.is_export for name in _results(each))]
    if len(names) > _MOST_NAMED:
        names[: -_MOST_NAMED + 1] = [f"{len(names) - _MOST_NAMED + 1} more"]
        names.append(names.pop(0))
    notes[step.instruction] = f"in flight: {', '.join(names)}" if names else "no load in flight"


def _results(transfer: Transfer) -> list[str]:
    """As assembly spells them, which is shorter: `v[4:7]`."""
    if not isinstance(transfer.start, Instruction):
        return ["the arguments"]
    results = (each for _, each in transfer.start.operation.physicals if each.is_def and not each.is_implicit)
    return [_short(each.text[1:].split("_")) for each in results]


def _short(parts: list[str]) -> str:
    if not all(part[1:4] == "gpr" and part[4:].isdecimal() for part in parts):
        return "_".join(parts)
    file, first, last = parts[0][0], parts[0][4:], parts[-1][4:]
    return f"{file}{first}" if first == last else f"{file}[{first}:{last}]"
