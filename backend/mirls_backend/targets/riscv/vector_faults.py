"""Holds what each vector instruction needs against the settings that reach it."""

from collections.abc import Iterator
from itertools import islice

from mirls_backend.analyses.paths import MOST_PATHS, along, path_between, stops_on
from mirls_backend.model import Block, Function, Instruction
from mirls_backend.model.findings import Finding, Related
from mirls_backend.model.place import at_opcode, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.targets.riscv.vector_needs import Needs, broken_policy, needs_of, shortfall
from mirls_backend.targets.riscv.vector_stage import SETTERS
from mirls_backend.targets.riscv.vector_state import (
    Setting,
    Settings,
    changers,
    keeps_length,
    settings_in,
)
from mirls_grammar.named_tuple import NamedTuple

_MOST_RELATED = 8


class _Misfit(NamedTuple):
    instruction: Instruction
    origin: Instruction | Block
    """Of the setting that does not fit."""
    words: tuple[str, str] | None
    """What is needed and what is set; None if nothing is set."""


def faults_in(function: Function, rule: Rule) -> Iterator[Finding]:
    """One for each wrong or missing `vsetvli`, at the first instruction that suffers from it."""
    for first, *others in islice(_misfits_by_cause(function), MOST_PATHS):
        instruction, origin, _ = first
        path = _path(function, origin, instruction)
        message, cause = _wording(first)
        related = [Related(origin, cause), *stops_on(path)]
        related += [Related(each.instruction, "this is affected too") for each in others[:_MOST_RELATED]]
        help = "" if first.words else "put a `vsetvli` that states its length before it"
        yield Finding(rule, at_opcode(instruction), message + along(path), help, tuple(related))


def _path(function: Function, origin: Instruction | Block, end: Instruction) -> list[Block]:
    return path_between(function, origin, end, lambda block: block is end.block or not _sets(block))


def _sets(block: Block) -> bool:
    return any(each.opcode.name in SETTERS or each.opcode.is_call for each in changers(block))


def _misfits_by_cause(function: Function) -> list[list[_Misfit]]:
    """A `vsetvli x0, x0` hands a wrong length on, so what follows it has the cause that came before it."""
    groups: list[list[_Misfit]] = []
    by_origin: dict[Instruction | Block, list[_Misfit]] = {}
    known: dict[object, Needs | None] = {}
    for instruction, settings in settings_in(function):
        if instruction.operation not in known:
            known[instruction.operation] = needs_of(function, instruction)
        needs = known[instruction.operation]
        if needs is None or instruction in function.broken.instructions:
            continue
        misfits = _misfits(function, instruction, needs, settings)
        origins = [each.origin for each in misfits] or (
            settings.values() if keeps_length(instruction) else ()
        )
        group = next((by_origin[origin] for origin in origins if origin in by_origin), None)
        if misfits and group is None:
            groups.append(group := [])
        if group is not None:
            group += misfits[:1]
            by_origin |= dict.fromkeys((instruction, *(each.origin for each in misfits)), group)
    return groups


def _misfits(function: Function, instruction: Instruction, needs: Needs, settings: Settings) -> list[_Misfit]:
    found = []
    for setting, origin in settings.items():
        words = shortfall(function, needs, setting)
        if words or not setting.is_made:
            found.append(_Misfit(instruction, origin, words))
    # Where llc merges two instructions, the old value may matter on only one of the paths.
    policies = [(_policy(needs, setting), origin) for setting, origin in settings.items()]
    if not found and all(words for words, _ in policies):
        return [_Misfit(instruction, origin, words) for words, origin in policies]
    return found


def _policy(needs: Needs, setting: Setting) -> tuple[str, str] | None:
    return broken_policy(needs, setting.type) if setting.type else None


def _wording(misfit: _Misfit) -> tuple[str, str]:
    """The message, and what to say at the origin."""
    instruction, origin, words = misfit
    subject = "`vsetvli x0, x0`" if keeps_length(instruction) else f"`{instruction.opcode.name}`"
    if words:
        needed, given = words
        return f"{subject} needs {needed}, but {line_of(origin)} leaves {given}", f"this leaves {given}"
    if isinstance(origin, Instruction):
        event = f"the {'inline assembly' if origin.is_inline_asm else 'call'} on {line_of(origin)}"
    else:
        event = "the start of the landing pad" if origin.is_landing_pad else "the function's entry"
    return (
        f"{subject} needs `vtype`, but no `vsetvli` has set it since {event}",
        "`vtype` may hold anything here",
    )
