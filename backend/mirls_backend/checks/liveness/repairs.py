"""The places and quick fixes that the liveness checks share."""

from collections.abc import Iterable, Sequence
from itertools import islice

from mirls_backend.model import Block, RegisterOperand, Site
from mirls_backend.model.changes import AddLiveIns, change_flags
from mirls_backend.model.findings import Fix, Related
from mirls_backend.tables import Register

MOST_RELATED = 8


def operand_at(site: Site) -> RegisterOperand:
    operand = site[0].register(site[1])
    assert operand is not None
    return operand


def also_read(sites: Iterable[Site]) -> list[Related]:
    return [
        Related(site, f"`{operand_at(site).text}` is read here too") for site in islice(sites, MOST_RELATED)
    ]


def ending_flag(site: Site) -> str:
    return "dead" if operand_at(site).is_dead else "killed"


def remove_ending_flags(sites: Sequence[Site]) -> Fix:
    flags = sorted({ending_flag(site) for site in sites})
    edits = tuple(change_flags(*site, remove=("killed", "dead")) for site in dict.fromkeys(sites))
    title = f"Remove {' and '.join(f'`{flag}`' for flag in flags)} from `{operand_at(sites[0]).text}`"
    # The flag may be right, and a register mistyped or a definition lost, so somebody has to look.
    return Fix(f"remove-{flags[0]}", title, edits)


def add_live_ins(block: Block, registers: Sequence[Register], *, is_safe: bool) -> Fix:
    names = ", ".join(f"${register.name}" for register in registers)
    title = f"Add `{names}` to the live-ins of `{block}`"
    return Fix("add-live-in", title, (AddLiveIns(block, registers),), is_safe)
