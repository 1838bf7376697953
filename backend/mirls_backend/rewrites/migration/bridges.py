"""Joins a virtual register to operands whose new class it cannot be given."""

from mirls_backend.model import Site
from mirls_backend.model.changes import Change, InsertLines, Replace
from mirls_backend.model.findings import Fix, upgrade
from mirls_backend.source.edits import insert_line_after
from mirls_backend.source.map import SourceMap
from mirls_backend.tables import RegisterClass, SubregisterIndex, Subtarget
from mirls_grammar.text import Span

Demands = dict[Site, RegisterClass]


def register_span(source: SourceMap, site: Site) -> Span:
    name = site[0].operands[site[1]].text
    start = source.text.index(name, *source.span(site))
    return Span(start, start + len(name))


def through_low_parts(source: SourceMap, own: RegisterClass, demands: Demands) -> Fix | None:
    """An operand that has become narrower is a subregister."""
    function = source.function
    changes: list[Change] = []
    for site, wanted in demands.items():
        instruction, index = site
        operand, part = instruction.register(index), _low_part(function.target.tables, own, wanted)
        ties = instruction.operation.ties
        if not (operand and part) or operand.subregister or index in (*ties, *ties.values()):
            return None
        if not (operand.is_def and function.is_ssa):
            flag = "undef " * (operand.is_def and not operand.is_undef)
            changes.append(Replace(register_span(source, site), f"{flag}{operand.text}.{part.name}"))
            continue
        # In SSA form, only a whole register can be defined.
        low = f"%low_{operand.text[1:]}"
        if not _has_room(source, site, low):
            return None
        joining = f"{operand.text}:{own.name} = REG_SEQUENCE {low}, %subreg.{part.name}"
        changes += _with_new_result(source, site, f"{low}:{wanted.name}", joining)
    return upgrade("Use the register's low part", *changes)


def _low_part(tables: Subtarget, own: RegisterClass, wanted: RegisterClass) -> SubregisterIndex | None:
    indices = map(tables.subregister_index, own.registers[0].subregisters if own.registers else ())
    fitting = [
        index
        for index in indices
        if index and index.offset_bits == 0 and tables.matching_super_class(own, wanted, index) is own
    ]
    return fitting[0] if len(fitting) == 1 else None


def through_copies(source: SourceMap, own: RegisterClass, demands: Demands) -> Fix | None:
    """Each operand gets a register of its own, if a target can surely copy between the two classes."""
    changes: list[Change] = []
    for number, (site, wanted) in enumerate(demands.items()):
        instruction, index = site
        operand, ties = instruction.register(index), instruction.operation.ties
        # Once two-address form is reached, both ends of a tie are one register.
        is_pinned = index in (*ties, *ties.values()) and not source.function.is_ssa
        if not operand or operand.subregister or is_pinned or not _are_akin(own, wanted):
            return None
        new = f"%copy{number}_{operand.text[1:]}"
        if not _has_room(source, site, new):
            return None
        if operand.is_def:
            copy = f"{operand.text}:{own.name} = COPY {new}"
            changes += _with_new_result(source, site, f"{new}:{wanted.name}", copy)
        else:
            copy = f"{new}:{wanted.name} = COPY {'undef ' * operand.is_undef}{operand.text}"
            changes += InsertLines(instruction, [copy]), Replace(site, new)
    return upgrade("Copy it to and from the new class", *changes)


def _are_akin(first: RegisterClass, second: RegisterClass) -> bool:
    wider = first.registers[0].classes if first.registers and second.is_allocatable else ()
    return any(each.is_allocatable and not (first.members | second.members) & ~each.members for each in wider)


def _has_room(source: SourceMap, site: Site, new_name: str) -> bool:
    instruction = site[0]
    is_bundled = any(
        each.is_inside_bundle for each in instruction.block.instructions[instruction.index :][:2]
    )
    is_alone = source.span(instruction).start == source.line_start(instruction)
    is_free = new_name not in source.function.virtuals
    return is_alone and is_free and not (is_bundled or instruction.opcode.is_terminator)


def _with_new_result(source: SourceMap, site: Site, result: str, next_line: str) -> list[Change]:
    span = source.span(site)
    flags = source.text[span.start : register_span(source, site).start].replace("dead ", "")
    after = insert_line_after(source, source.line_start(site[0]), next_line)
    return [Replace(span, flags + result), Replace(*after)]
