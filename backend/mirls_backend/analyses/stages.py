"""Which of llc's passes have seen a function, as its `RUN:` lines and the function itself tell.

A dump in a log has the `RUN:` line that its banner implies.
"""

from enum import IntEnum

from mirls_backend.analyses.opcodes import has_any_opcode
from mirls_backend.analyses.special_registers import has_prologue
from mirls_backend.facets.passes import Passes
from mirls_backend.model import FrameIndex, Function, analysis
from mirls_backend.model.command import Command
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple


class Milestone(IntEnum):
    """The passes that finish what a rewrite may leave open, in the order in which they run."""

    TWO_ADDRESS = 0
    """Gives tied operands one register."""
    ALLOCATION = 1
    FRAME_LAYOUT = 2
    RELAXATION = 3
    """Lengthens the branches that do not reach."""


_NOTHING_LEFT = len(Milestone)
_MILESTONES = {
    **dict.fromkeys(("twoaddressinstruction", "two-address-instruction"), Milestone.TWO_ADDRESS),
    **dict.fromkeys(("greedy", "regallocfast", "regallocbasic", "regallocpbqp"), Milestone.ALLOCATION),
    **dict.fromkeys(("prologepilog", "prolog-epilog"), Milestone.FRAME_LAYOUT),
    "branch-relaxation": Milestone.RELAXATION,
}
_PRINTED_KEYS = (
    {"noPhis", "isSSA", "noVRegs", "hasFakeUses"},
    {"exposesReturnsTwice", "hasEHFunclets", "failedISel"},
)
"""Since LLVM 20, even `-simplify-mir` leaves in the first set."""

_PROLOGUE_START = 4
"""Among how many instructions one is looked for."""
_PASS_NAME = lazy_pattern(r"[\w-]+(?![\w(-])(?:<[^>]*>)?")
_ONLY_LOOKS = lazy_pattern(r"none|machineverifier|(verify|print|require)(<.*)?|no-op-.*|.*-analysis")


class _Start(NamedTuple):
    flag: str
    next_milestone: int
    places: list[int]
    """Where in the pipeline the next pass may be. If that is unknown, it is as late as the body allows."""
    is_resumed: bool


def milestone_of(pass_name: str) -> Milestone | None:
    """The one that the pass is."""
    return _MILESTONES.get(pass_name)


def has_run(function: Function, pass_name: str) -> bool | None:
    """True if every `RUN:` line starts after the pass, False if one starts before it, and else None."""
    own, starts = Passes.of(function.target).places(pass_name), _starts(function)
    if not own or not starts:
        return None
    if any(start.places and start.places[-1] <= own[0] for start in starts):
        return False
    return all(start.places and start.places[0] > own[-1] for start in starts) or None


def is_resumed(function: Function) -> bool:
    """Whether every `RUN:` line goes on with the pipeline, so that the function must be fit to run.

    The input of `-run-pass` need only have what that one pass looks at.
    """
    starts = _starts(function)
    return bool(starts) and all(start.is_resumed for start in starts)


def is_stage_named(function: Function) -> bool:
    """Whether some `RUN:` line runs a pass on it."""
    return bool(_starts(function))


def is_printed(function: Function) -> bool:
    """Whether it comes from llc: it is a listing, or has the keys that nobody writes by hand."""
    keys = function.header.switches.keys()
    return function.surroundings.omissions.header or any(keys >= printed for printed in _PRINTED_KEYS)


@analysis
def has_frame(function: Function) -> bool:
    """Whether the frame has been laid out, and the function has whatever prologue that gave it."""
    if not function.has_no_virtuals or not function.blocks or not _shows_prologue(function):
        return False
    tables = function.target.tables
    if has_any_opcode(function, (tables.call_frame_setup, tables.call_frame_destroy)):
        return False
    return has_run(function, "prologepilog") is not False and not any(
        each.operation.template.has_slots and not each.opcode.is_target_independent
        for each in (function.instructions() if function.frame.objects else ())
    )


def _shows_prologue(function: Function) -> bool:
    return (
        has_prologue(function)
        or bool(function.frame.info.get("stackSize"))
        or any(
            "frame-setup" in each.operation.flags
            for each in function.blocks[0].instructions[:_PROLOGUE_START]
        )
    )


def command_past(function: Function, milestone: Milestone) -> str | None:
    """The flag of a `RUN:` line that may start too late for the milestone, such as `-start-after=greedy`."""
    return next((start.flag for start in _starts(function) if start.next_milestone > milestone), None)


def is_sure_to_come(function: Function, milestone: Milestone) -> bool:
    if _starts(function):
        return not command_past(function, milestone)
    return _shown_by_body(function) <= milestone


def may_need_ssa(function: Function) -> bool:
    """Whether the header claims SSA form, or some pass of the test may take it for granted."""
    return _claims_ssa(function) or any(
        start.next_milestone == Milestone.TWO_ADDRESS or not start.places for start in _starts(function)
    )


@analysis
def _starts(function: Function) -> list[_Start]:
    """Of the commands that run a pass on it."""
    return [start for command in function.surroundings.commands if (start := _start_of(command, function))]


def _start_of(command: Command, function: Function) -> _Start | None:
    names = _PASS_NAME.findall(command.passes)
    if not command.start_flag.startswith("start-"):
        names = [name for name in names if not _ONLY_LOOKS.fullmatch(name)]
    if not names:
        return None
    flag, own = f"-{command.start_flag}={command.passes}", Passes.of(function.target)
    name, resumes = names[0].partition("<")[0], command.start_flag.startswith("start-")
    is_after, places = command.start_flag == "start-after", own.places(name)
    milestone = Milestone.RELAXATION if name == own.relaxation else _MILESTONES.get(name)
    if milestone is not None:
        following = milestone + is_after
    elif places:
        # One that runs twice is taken at its later place.
        passes = ("twoaddressinstruction", "greedy", "prologepilog", own.relaxation)
        following = sum(own.places(each)[-1] < places[-1] for each in passes)
    else:
        following = _shown_by_body(function)
    if resumes:
        instance = int(names[1][:9]) if names[1:] and names[1].isdecimal() else 0
        places = places[instance : instance + 1] or places[-1:]
    return _Start(flag, following, [place + is_after for place in places], resumes)


@analysis
def _shown_by_body(function: Function) -> int:
    """The first milestone that the function cannot have passed."""
    if function.has_no_virtuals:
        names_slot = any(isinstance(o, FrameIndex) for each in function.instructions() for o in each.operands)
        return Milestone.FRAME_LAYOUT if names_slot else _NOTHING_LEFT
    has_open_tie = any(
        each.operands[used].text != each.operands[defined].text
        for each in function.instructions()
        if each not in function.broken.instructions
        for used, defined in each.operation.ties.items()
    )
    is_early = has_open_tie or not function.has_no_phis or _claims_ssa(function)
    return Milestone.TWO_ADDRESS if is_early else Milestone.ALLOCATION


def _claims_ssa(function: Function) -> bool:
    """Whether the header has `isSSA: true`. A function that says `false` is not taken for SSA."""
    return function.is_ssa and function.says("isSSA") is not None
