"""Reads of virtual registers that have no value. Each register gets one diagnostic, for the root cause."""

from collections import deque
from functools import partial
from itertools import islice

from mirls_backend.analyses.dominators import reachable
from mirls_backend.analyses.register_effects import has_broken_edges
from mirls_backend.analyses.virtual_liveness import PhiInput, doubtful_crossings, phi_inputs, summaries
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.checks.liveness.repairs import (
    MOST_RELATED,
    also_read,
    ending_flag,
    operand_at,
    remove_ending_flags,
)
from mirls_backend.checks.liveness.rules import (
    PHI_WITHOUT_LIVENESS,
    UNDECLARED_INPUT,
    UNDEFINED_REGISTER,
    UNDEFINED_VALUE,
    USE_AFTER_KILL,
)
from mirls_backend.model import Block, Function, Instruction, Site, VirtualRegister, analysis
from mirls_backend.model.changes import SetKey
from mirls_backend.model.findings import Fix, Related, Report
from mirls_backend.model.place import at_opcode, line_of
from mirls_backend.model.rule import Rule

_MOST_SEARCHES = 100
"""Finding a cause walks the function, so only this many registers get one."""


@function_check(Phase.FLOW, lambda has: has.virtuals)
def check_virtual_reads(function: Function, report: Report) -> None:
    if not function.blocks or _is_plainly_right(function):
        return
    reporter = _Reporter(function, report)
    has_edges = any(function.successors[block] for block in function.blocks) and not has_broken_edges(
        function
    )
    if function.tracks_liveness:
        reporter.never_defined()
        reporter.read_after_kill()
        if has_edges:
            reporter.lost_between_blocks()
    elif not function.broken.header:
        reporter.undeclared()
        if has_edges:
            _check_untracked_phis(function, report)
            reporter.bypassed_unnoticed()
    reporter.read_too_early()


def _is_plainly_right(function: Function) -> bool:
    """As most tests are: one block in SSA form, with no flags, that defines each register before its uses."""
    block = function.blocks[0]
    if len(function.blocks) > 1 or function.successors[block] or not function.is_ssa:
        return False
    for instruction in block.instructions:
        if instruction.is_inside_bundle or instruction.opcode.is_debug:
            return False
        if instruction.operation.template.has_register_flags and instruction.operation.virtuals:
            return False
    for virtual in function.virtuals.values():
        uses, definitions = virtual.uses, virtual.definitions
        if uses and not (definitions and definitions[0][0].index < uses[0][0].index):
            return False
    return True


def _check_untracked_phis(function: Function, report: Report) -> None:
    phi = next((site[0] for site, _, source in phi_inputs(function) if source in reachable(function)), None)
    if phi is None:
        return
    report.add(
        PHI_WITHOUT_LIVENESS,
        at_opcode(phi),
        f"a function with a `{phi.opcode.name}` needs `tracksRegLiveness: true`",
        fixes=[
            Fix("track-liveness", "Set `tracksRegLiveness: true`", (SetKey("tracksRegLiveness", "true"),))
        ],
    )


def _place(function: Function, site: Site) -> tuple[int, int]:
    return function.positions[site[0].block], site[0].index


def _reads(virtual: VirtualRegister) -> list[Site]:
    return [site for site in virtual.uses if operand_at(site).reads and not site[0].is_debug]


def _computes_with(read: Site) -> bool:
    """Not so an instruction that only annotates a register, which may come before the definition."""
    instruction, opcode = read[0], read[0].opcode
    has_effect = (
        opcode.num_defs or opcode.implicit_defs or opcode.may_store or opcode.is_terminator or opcode.is_call
    )
    return bool(has_effect) and not operand_at(read).is_def and not instruction.is_inside_bundle


def _may_hide_definition(function: Function, instruction: Instruction) -> bool:
    """Whether it is too broken to tell which virtual register it was meant to define."""
    form = instruction.operation
    return (
        form.is_unread
        and not form.is_opaque
        and not any(operand.is_def and function.virtuals[operand.text].uses for _, operand in form.virtuals)
        and not any(operand.is_def and not operand.is_implicit for _, operand in form.physicals)
    )


def _garbled_instructions(function: Function) -> list[Instruction]:
    return [*filter(function.is_garbled, function.broken.instructions)]


def _is_in_doubt(function: Function, virtual: VirtualRegister) -> bool:
    return virtual.name in function.broken.virtuals and not virtual.unknown_class


@analysis
def _may_lack_definitions(function: Function) -> bool:
    # A result with the wrong number shows as a register that has two definitions and two classes.
    return any(_may_hide_definition(function, each) for each in _garbled_instructions(function)) or any(
        _is_in_doubt(function, virtual) and len(virtual.definitions) > 1
        for virtual in function.virtuals.values()
    )


class _Reporter:
    def __init__(self, function: Function, report: Report) -> None:
        self.function = function
        self.report = report
        self.summaries = summaries(function)
        self.settled: set[str] = set()
        """The registers that have been reported, or that a reported mistake may account for."""
        self.reported: set[tuple[str, Instruction]] = set()
        self.bypassed: set[Block] = set()
        for instruction in _garbled_instructions(function):
            self.settled.update(operand.text for _, operand in instruction.operation.virtuals)

    @property
    def may_lack_definitions(self) -> bool:
        return _may_lack_definitions(self.function)

    def claim(self, name: str) -> VirtualRegister | None:
        """The register, if nothing has been said of it yet."""
        virtual = self.function.virtuals.get(name)
        if virtual is None or _is_in_doubt(self.function, virtual) or name in self.settled:
            return None
        self.settled.add(name)
        return virtual

    def undefined(self) -> list[VirtualRegister]:
        claimed = [
            virtual
            for virtual in self.function.virtuals.values()
            if not virtual.definitions and virtual.uses and _reads(virtual) and self.claim(virtual.name)
        ]
        return [] if not claimed or self.may_lack_definitions else claimed

    def never_defined(self) -> None:
        for virtual in self.undefined():
            first, *others = _reads(virtual)
            self.reported.add((virtual.name, first[0]))
            self.report.add(
                UNDEFINED_REGISTER,
                first,
                f"`{virtual.name}` is read, but no instruction defines it",
                help="define it, or mark the operand `undef` if its value does not matter",
                related=also_read(others),
            )

    def undeclared(self) -> None:
        if undefined := self.undefined():
            firsts = sorted((_reads(virtual)[0] for virtual in undefined), key=partial(_place, self.function))
            message = f"`{operand_at(firsts[0]).text}` is read, but no instruction defines it"
            self.report.add(UNDECLARED_INPUT, firsts[0], message, related=also_read(firsts[1:]))

    def read_after_kill(self) -> None:
        by_cause: dict[Site, list[Site]] = {}
        for summary in self.summaries.values():
            for read, cause in summary.read_after_kill:
                by_cause.setdefault(cause, []).append(read)
        for cause, (first, *others) in by_cause.items():
            name, flag = operand_at(cause).text, ending_flag(cause)
            if not self.claim(name):
                continue
            self.reported.add((name, first[0]))
            ended = "killed" if flag == "killed" else "marked `dead`"
            flagged = [(cause[0], i) for i, operand in cause[0].operation.virtuals if operand.text == name]
            self.report.add(
                USE_AFTER_KILL,
                first,
                f"`{name}` was {ended} on {line_of(cause)}",
                related=[Related(cause, f"`{flag}` ends its value here"), *also_read(others)],
                fixes=[remove_ending_flags([site for site in flagged if flag in operand_at(site).flags])],
            )

    def lost_between_blocks(self) -> None:
        flow = doubtful_crossings(self.function)
        lacking_inputs = flow.lacking_phi_inputs()
        names = (*flow.lacking_at_entry(), *flow.killed_too_early())
        for virtual in islice(filter(None, map(self.claim, names)), _MOST_SEARCHES):
            if read := self.read_without_definition(virtual):
                self.report_bypass(UNDEFINED_REGISTER, virtual, read)
            else:
                self.report_flags(virtual)
        # Either the PHI names the wrong register or the cause is elsewhere, so it is pointed out as well.
        explained = {name for name, _ in self.reported}
        for phi_input in lacking_inputs:
            (phi, _), name, _ = phi_input
            is_open = name in explained or name == "$noreg" or self.claim(name)
            explained.discard(name)
            if is_open and (name, phi) not in self.reported:
                self.report_phi_input(phi_input)

    def report_phi_input(self, phi_input: PhiInput) -> None:
        site, name, predecessor = phi_input
        message = f"`{name}` has no value at the end of `{predecessor}`, where this PHI takes it from"
        self.report.add(UNDEFINED_REGISTER, site, message)

    def bypassed_unnoticed(self) -> None:
        names = doubtful_crossings(self.function).lacking_at_entry()
        for virtual in islice(filter(None, map(self.claim, names)), _MOST_SEARCHES):
            if read := self.read_without_definition(virtual):
                self.report_bypass(UNDEFINED_VALUE, virtual, read)

    def read_without_definition(self, virtual: VirtualRegister) -> Site | None:
        """A read that a path out of the entry block reaches without meeting a definition."""
        first_definitions: dict[Block, int] = {}
        for instruction, _ in virtual.definitions:
            first_definitions.setdefault(instruction.block, instruction.index)
        by_phi = {source: site for site, name, source in phi_inputs(self.function) if name == virtual.name}
        pending, seen = deque(self.function.blocks[:1]), set()
        while pending:
            block = pending.popleft()
            if block in first_definitions:
                continue
            if block in by_phi:
                return by_phi[block]
            for successor in self.function.successors[block]:
                read = self.summaries[successor].exposed.get(virtual.name)
                if read and read[0].index <= first_definitions.get(successor, read[0].index):
                    return read
                if successor not in seen:
                    seen.add(successor)
                    pending.append(successor)
        return None

    def report_bypass(self, rule: Rule, virtual: VirtualRegister, read: Site) -> None:
        definition = virtual.definitions[0]
        home = definition[0].block
        # One wrong edge bypasses every definition in a block.
        if (self.may_lack_definitions and len(virtual.definitions) > 1) or home in self.bypassed:
            return
        self.bypassed.add(home)
        self.reported.add((virtual.name, read[0]))
        where = line_of(definition)
        if operand_at(read).is_def:
            message = (
                f"writing part of `{virtual.name}` keeps the rest, which has no value on some path to here"
            )
            advice = "mark the operand `undef` if this is the first part to be written"
        elif len(virtual.definitions) > 1:
            message, advice = f"a path from the entry reaches here without defining `{virtual.name}`", ""
        elif home is read[0].block and not read[0].is_phi:
            message, advice = f"`{virtual.name}` is read before its definition on {where}", ""
        else:
            message = f"a path from the entry reaches here without passing the definition of `{virtual.name}`"
            message, advice = f"{message} on {where}", "define it in a block that every path passes"
        related = [Related(site, "defined here") for site in virtual.definitions[:MOST_RELATED]]
        self.report.add(rule, read, message, help=advice, related=related)

    def report_flags(self, virtual: VirtualRegister) -> None:
        """Every path defines it, so the flags that end it too soon are at fault."""
        name, flow = virtual.name, doubtful_crossings(self.function)
        flagged: list[Site] = []
        readers: list[Site] = []
        for block, summary in self.summaries.items():
            if name in summary.ended and flow.is_required(name, block):
                flagged.append(summary.ended[name])
            if read := summary.exposed.get(name):
                readers.append(read)
                flagged += self.dead_before(virtual, read)
        flagged = [site for site in flagged if operand_at(site).is_dead] or flagged
        if not flagged:
            return
        readers += [site for site, read, _ in phi_inputs(self.function) if read == name]
        cause = flagged[0]
        reader = next(
            (site for site in readers if _place(self.function, site) > _place(self.function, cause)),
            readers[0],
        )
        again = (
            ""
            if _place(self.function, reader) > _place(self.function, cause)
            or reader[0].block is not cause[0].block
            else " in the next round"
        )
        self.reported.add((name, cause[0]))
        self.report.add(
            USE_AFTER_KILL,
            cause,
            f"`{name}` is marked `{ending_flag(cause)}`, but {line_of(reader)} reads it{again}",
            related=[Related(reader, "read here")],
            fixes=[remove_ending_flags(flagged)],
        )

    def dead_before(self, virtual: VirtualRegister, read: Site) -> list[Site]:
        """The last definition before an exposed read in its own block, which can only be a dead one."""
        earlier = [
            s for s in virtual.definitions if s[0].block is read[0].block and s[0].index < read[0].index
        ]
        return [site for site in earlier[-1:] if operand_at(site).is_dead]

    def read_too_early(self) -> None:
        """llc takes whatever the entry block reads before defining it for a live-in."""
        for name, read in self.summaries[self.function.blocks[0]].exposed.items():
            if not _computes_with(read) or not (virtual := self.claim(name)):
                continue
            if dead := self.dead_before(virtual, read):
                self.report.add(
                    UNDEFINED_VALUE,
                    read,
                    f"`{name}` is marked `dead` on {line_of(dead[0])}, so a pass may drop its value",
                    related=[Related(dead[0], "`dead` ends its value here")],
                    fixes=[remove_ending_flags(dead)],
                )
            elif virtual.definitions and not self.may_lack_definitions:
                place = virtual.definitions[0]
                message = f"`{name}` is read before its definition on {line_of(place)}"
                self.report.add(UNDEFINED_VALUE, read, message, related=[Related(place, "defined here")])
