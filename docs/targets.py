"""Prints targets.md with its table made afresh, by asking each target's code and tables what they hold."""

import re
from pathlib import Path

from mirls_backend.actions.action import Action
from mirls_backend.diagnostics import Rule
from mirls_backend.discovery import members
from mirls_backend.tables import shipped_tables
from mirls_backend.targets import Target
from mirls_backend.targets.common.accesses import Accesses
from mirls_backend.targets.common.branches import Branches
from mirls_backend.targets.common.features import Features
from mirls_backend.targets.common.immediates import Immediates
from mirls_backend.targets.common.layouts import Layouts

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
    rules = members(f"{target.package}.rules", Rule)
    has = (
        type(Branches.of(target)).analyze is not Branches.analyze,
        any(rule.severity == "error" for rule in rules) or any(limit.is_verified for limit in limits),
        bool(limits),
        features.is_checked and any(map(features.required, opcodes)),
        type(Accesses.of(target)) is not Accesses or any(layout.addresses for layout in layouts),
        type(immediates).meaning is not Immediates.meaning
        or any(field.meanings for layout in layouts for field in layout.fields.values()),
    )
    own = len(members(f"{target.package}.actions", Action))
    actions = ["branches"] * bool(Branches.of(target).plain_jump) + [f"{own} of its own"] * bool(own)
    return [tables.name, *("yes" if present else "-" for present in has), ", ".join(actions) or "-"]


def table() -> str:
    tables = shipped_tables()
    rows = [_cells(Target(tables.default_subtarget(name))) for name in sorted(tables.target_names)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [_HEADINGS, ["---"] * len(_HEADINGS), *rows])


if __name__ == "__main__":
    page = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    print(re.sub(r"(?m)^\| Target \| Branches .*\n(\|.*\n)*", lambda _: table(), page), end="")
