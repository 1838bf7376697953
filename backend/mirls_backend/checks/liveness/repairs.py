"""The places and quick fixes that the liveness checks share."""

from collections.abc import Iterable, Sequence
from itertools import islice

from mirls_backend.model import Block, RegisterOperand, Site
from mirls_backend.source.diagnostics import Fix, Related, TextEdit
from mirls_backend.source.edits import change_flags, insert_line_after, insert_line_before
from mirls_backend.tables import Register
from mirls_grammar.text import Span

MOST_RELATED = 8


def operand_at(site: Site) -> RegisterOperand:
    operand = site[0].register(site[1])
    assert operand is not None
    return operand


def span_at(site: Site) -> Span:
    return site[0].operand_span(site[1])


def also_read(sites: Iterable[Site]) -> list[Related]:
    return [
        Related(span_at(site), f"`{operand_at(site).text}` is read here too")
        for site in islice(sites, MOST_RELATED)
    ]


def live_in_span(block: Block, register: Register) -> Span:
    spelling = f"${register.name}"
    return next((span for text, span in block.live_in_spans() if text == spelling), block.span)


def ending_flag(site: Site) -> str:
    return "dead" if operand_at(site).is_dead else "killed"


def remove_ending_flags(sites: Sequence[Site]) -> Fix:
    flags = sorted({ending_flag(site) for site in sites})
    edits = tuple(change_flags(*site, remove=("killed", "dead")) for site in dict.fromkeys(sites))
    title = f"Remove {' and '.join(f'`{flag}`' for flag in flags)} from `{operand_at(sites[0]).text}`"
    # The flag may be right, and a register mistyped or a definition lost, so somebody has to look.
    return Fix(f"remove-{flags[0]}", title, edits)


def add_live_ins(block: Block, registers: Iterable[Register], *, is_safe: bool) -> Fix:
    function = block.function
    names = ", ".join(f"${register.name}" for register in registers)
    if block.live_in_lines:
        line = function.line_span(block.live_in_lines[-1])
        comma = "" if line.of(function.text).endswith(":") else ","
        edit = TextEdit(Span(line.end, line.end), f"{comma} {names}")
    elif block.successor_lines:
        edit = insert_line_after(function, block.successor_lines[-1], f"liveins: {names}")
    else:
        edit = insert_line_before(function, block.instructions[0].line_start, f"liveins: {names}")
    return Fix("add-live-in", f"Add `{names}` to the live-ins of `{block}`", (edit,), is_safe)
