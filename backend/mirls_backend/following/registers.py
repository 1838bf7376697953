"""Follows the rename of a virtual register.

llc prints a register's name, or else its place among the function's registers. So another number changes
nothing. A first name does: patterns such as `%[0-9]+` no longer match it, and since the register must leave
`registers:`, those after it there move up.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator

from mirls_backend.following.alignment import Alignment, Body, Line, alignments, pairs
from mirls_backend.following.holes import admits, widened
from mirls_backend.following.result import Following
from mirls_backend.source.file_check import Check, TestedFile, checks_about
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions.checks import LISTED_REGISTER, REGISTER, may_spell_registers
from mirls_backend.source.mentions.printed import printed_registers, register_order
from mirls_grammar.harness.file_check.patterns import Piece
from mirls_grammar.lazy_pattern import lazy_pattern

_BY_PLACE = lazy_pattern(r"v\. register:|[Vv]irtual register %\d+ |liverange:|interval:")
"""Messages that give a register's number even if it has a name."""
_BREAKS_TIES = lazy_pattern(r"greedy|regalloc(?!fast)|pipeliner|canonical|namer")


def follow_register(file: TestedFile, base: int, old: str, new: str, following: Following) -> None:
    """`old` and `new` are without their `%`, and the function is at `base`."""
    checks = [*filter(may_spell_registers, checks_about(file, base))]
    placed = file.function_at(base)
    if not placed or (old.isdecimal() and new.isdecimal()):
        return
    source = placed[1]
    order, new_order = register_order(source), register_order(source, unlisted=old)
    if order != new_order and checks_about(file, base) and _may_break_ties(source):
        following.doubt(f"`%{new}` has left `registers:`, by whose order a pass may break ties")
    before = printed_registers(order)
    after = printed_registers(new if name == old else name for name in new_order)
    after[old] = after.get(new, new)
    if old not in before:
        return
    changes = {before[name]: after[name] for name in order if before[name] != after[name]}
    places = {name: str(place) for place, name in enumerate(new_order)}
    moves = {str(place): places[name] for place, name in enumerate(order) if name in places}
    owners = sum(f"%{old}" in each.function.virtuals for _, each in file.functions)
    unshared = [old] if owners == 1 and not old.isdecimal() else []
    for check in checks:
        _follow_list(check, before[old], after[old], following)
        _follow_spelt(check, moves if _BY_PLACE.search(check.pattern) else changes, unshared, following)
    _follow_holes(file, base, source, checks, (old, before[old], after[old]), following)


def _may_break_ties(source: SourceMap) -> bool:
    """Within one block, an allocator goes by where each register is defined."""
    return len(source.function.blocks) > 1 and any(
        command.start_flag not in ("run-pass", "passes", "p") or _BREAKS_TIES.search(command.passes)
        for command in source.function.surroundings.commands
    )


def _follow_spelt(
    check: Check, changes: dict[str, str], unshared: Container[str], following: Following
) -> None:
    """`unshared` are the names that no other function has."""
    for span, name in (*check.find(REGISTER, "name"), *check.find(LISTED_REGISTER, "name")):
        if name in changes and (check.subject is not None or name in unshared):
            following.replace(span, changes[name])
        elif name in changes:
            following.allow(check, span, changes[name])


def _follow_list(check: Check, old: str, new: str, following: Following) -> None:
    """llc lists only the registers that have no name."""
    for _, name in check.find(LISTED_REGISTER, "name"):
        if new.isdecimal() and name == str(int(new) + 1) and check.kind == "NEXT":
            following.doubt(f"must follow a new entry for `%{new}`", check)
        elif name == old and check.subject is None:
            following.doubt("may list a register that now has a name", check)
        elif name == old:
            following.remove(check)


def _follow_holes(
    file: TestedFile,
    base: int,
    source: SourceMap,
    checks: list[Check],
    names: tuple[str, str, str],
    following: Following,
) -> None:
    """`names` are the register's in the input, and as llc printed it and will print it."""
    written, old, new = names
    narrow: dict[int, tuple[Check, Piece, str]] = {}
    for check in checks:
        for offset, hole in check.holes.items():
            sigil = "%" * _takes_sigil(check, hole)
            is_spelt = sigil + old in hole.regex.split("|")
            if admits(hole, sigil + old) and (is_spelt or not admits(hole, sigil + new)):
                narrow[offset] = check, hole, sigil
            elif re.search(r"%\[0-9", hole.regex) and not admits(hole, "%0") and old.isdecimal():
                following.doubt("may need the register to have a number", check)
    if not narrow:
        return
    body = Body(base, source)
    aligned = alignments(file, base, body)
    paired = {offset for each in aligned for line in each.lines for offset in line.values.values()}
    wanted = {offset for each in aligned for offset in _holes_for(each, body, f"%{written}")}
    for offset, (check, hole, sigil) in narrow.items():
        if offset in wanted or offset not in paired or check.subject is None or not old.isdecimal():
            if (edit := widened(hole, sigil + old, sigil + new)) and check.head:
                following.replace(*edit)
            else:
                following.doubt("may need the register to have a number", check)


def _takes_sigil(check: Check, hole: Piece) -> bool:
    """A pattern may also begin in the middle of a result, as `{{[0-9]+}}:gpr = ` does."""
    start, end = hole.span.shifted(-check.start)
    is_result = start == 0 and re.match(r"[:.]\w.* = ", check.masked[end:]) is not None
    return check.masked[start - 1 : start] != "%" and not (
        is_result and not admits(hole, "%0") and "%" not in hole.regex
    )


def _holes_for(alignment: Alignment, body: Body, register: str) -> set[int]:
    """Those that may match it. A pass may replace it or its instruction, so this errs towards more."""
    lines, meanings = alignment.lines, alignment.meanings
    found = {value for value, meant in meanings.items() if register in meant}
    is_defined = any(
        line.is_exact and line.values.get(part) in found
        for line in lines
        for part in line.instruction.results
    )
    if not found:
        near = _neighbours(body, register)
        # Of two lines that spell one instruction, the other is what a pass has made of something else.
        claims = Counter(each for meant in meanings.values() for each in meant)
        for line, value in _of_type(lines, body.types.get(register)):
            # Where GlobalISel drops a copy, it is the source that keeps its name.
            is_source = register in body.types and line.instruction.opcode.text == "COPY"
            is_open = not meanings.get(value) or any(claims[each] > 1 for each in meanings[value])
            if is_open or (meanings[value] & near and not is_source):
                found.add(value)
    if not is_defined:
        # A pass that needs another class puts a copy between a register and its user.
        for line in reversed(lines):
            is_copy = line.instruction.opcode.text == "COPY"
            if is_copy and any(line.values.get(part) in found for part in line.instruction.results):
                found.update(value for value in line.values.values() if not meanings.get(value))
    # Outside SSA form, an update script defines a variable again with each definition of its register.
    holes = {
        offset: hole
        for line in lines
        for offset, hole in line.check.holes.items()
        if hole.kind == "definition"
    }
    variables = {each.name for offset in found if offset in holes for each in holes[offset].variables}
    found.update(
        offset for offset, hole in holes.items() if any(each.name in variables for each in hole.variables)
    )
    return found | {offset for line in lines for offset in _unsettled_reads(line, register)}


def _of_type(lines: list[Line], wanted: str | None) -> Iterator[tuple[Line, int]]:
    for line in lines:
        for part in line.instruction.results:
            if part in line.values and (not wanted or part.type in ("", wanted) or "\ue000" in part.type):
                yield line, line.values[part]


def _neighbours(body: Body, register: str) -> set[str]:
    """A pass that merges two instructions, or two registers, may give this one's name to the result."""
    return {
        part.register
        for each in body.instructions
        if any(part.register == register for part in each.parts)
        for part in each.parts
    }


def _unsettled_reads(line: Line, register: str) -> Iterator[int]:
    """The holes among a line's operands that no earlier line has given a meaning."""
    for part in line.instruction.operands:
        if part in line.values and part.span.touches(line.values[part]):
            others = [
                other for twin in line.twins for own, other in pairs(line.instruction, twin) if own == part
            ]
            if not others or any(other.register == register for other in others):
                yield line.values[part]
