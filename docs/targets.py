"""Prints targets.md with its table made afresh, by asking each target's code and tables what they hold."""

import re
from pathlib import Path

from mirls_backend.engine.discovery import members
from mirls_backend.engine.plugins import folder_plugin, target_for
from mirls_backend.facets.accesses import Accesses
from mirls_backend.facets.branches import Branches
from mirls_backend.facets.commuting import Commuting
from mirls_backend.facets.features import Features
from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.layouts import Layouts
from mirls_backend.facets.moves import Moves
from mirls_backend.model import Target
from mirls_backend.model.rule import Rule
from mirls_backend.rewrites.action import Action
from mirls_backend.tables import Opcode, shipped_tables

_HEADINGS = ("Target", "Branches", "Own errors", "Ranges", "Features", "Frame", "Meanings", "Actions")


def _cells(target: Target) -> list[str]:
    tables, immediates, features = target.tables, Immediates.of(target), Features.of(target)
    opcodes = [
        opcode
        for opcode in map(tables.opcode, tables.opcode_names)
        if opcode and not opcode.is_target_independent
    ]
    layouts = [Layouts.of(target).layout(opcode) for opcode in opcodes]
    limits = [limit for opcode in opcodes for limit in immediates.limits(opcode).values()]
    rules = members(f"{folder_plugin(target.tables.name).package}.checks", Rule)
    has = (
        type(Branches.of(target)).analyze is not Branches.analyze,
        any(rule.severity == "error" for rule in rules) or any(limit.is_verified for limit in limits),
        bool(limits),
        any(map(features.required, opcodes)),
        type(Accesses.of(target)) is not Accesses or any(layout.addresses for layout in layouts),
        type(immediates).meaning is not Immediates.meaning
        or any(field.meanings for layout in layouts for field in layout.fields.values()),
    )
    return [tables.name, *("yes" if present else "-" for present in has), _actions(target, opcodes)]


def _actions(target: Target, opcodes: list[Opcode]) -> str:
    own = {each.name for each in folder_plugin(target.tables.name).own_members("rewrites", Action)}
    shared = {
        "branches": Branches.of(target).plain_jump,
        "moves": Moves.of(target).is_described,
        "commute": any(map(Commuting.of(target).pairs, opcodes)),
        f"{len(own)} of its own": own,
    }
    return ", ".join(name for name, is_offered in shared.items() if is_offered) or "-"


def table() -> str:
    tables = shipped_tables()
    rows = [_cells(target_for(tables.default_subtarget(name))) for name in sorted(tables.target_names)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [_HEADINGS, ["---"] * len(_HEADINGS), *rows])


if __name__ == "__main__":
    page = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    print(re.sub(r"(?m)^\| Target \| Branches .*\n(\|.*\n)*", lambda _: table(), page), end="")
