"""Which of llc's passes have yet to see a function, as its `RUN:` lines and its body tell."""

from enum import IntEnum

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
# The other passes, by the milestone that comes next. One that runs twice is listed at its later place.
_LEADING_UP_TO = (
    """irtranslator legalizer regbankselect instruction-select finalize-isel early-tailduplication opt-phis
    stack-coloring localstackalloc dead-mi-elimination early-ifcvt machine-combiner early-machinelicm
    machine-cse machine-sink peephole-opt detect-dead-lanes init-undef processimpdefs
    unreachable-mbb-elimination livevars phi-node-elimination""",
    "liveintervals register-coalescer rename-independent-subregs machine-scheduler livedebugvars livestacks",
    """virtregrewriter virt-reg-rewriter stack-slot-coloring machinelicm removeredundantdebugvalues
    remove-redundant-debug-values fixup-statepoint-caller-saved postra-machine-sink shrink-wrap""",
    """machine-latecleanup branch-folder tailduplication machine-cp postrapseudos post-ra-pseudos if-converter
    post-RA-sched block-placement fentry-insert xray-instrumentation patchable-function""",
    """postmisched funclet-layout remove-loads-into-fake-uses stackmap-liveness livedebugvalues
    live-debug-values machine-sanmd machine-outliner stack-frame-layout unpack-mi-bundles""",
)
_NEXT_MILESTONE = {name: place for place, names in enumerate(_LEADING_UP_TO) for name in names.split()}
_PASS_NAME = lazy_pattern(r"[\w-]+(?![\w(-])(?:<[^>]*>)?")
_ONLY_LOOKS = lazy_pattern(r"none|machineverifier|(verify|print|require)(<.*)?|no-op-.*|.*-analysis")


class _Start(NamedTuple):
    flag: str
    next_milestone: int
    is_known: bool = True
    """A pass that is not is taken to run as late as the body allows."""


def milestone_of(pass_name: str) -> Milestone | None:
    """The one that the pass is."""
    return _MILESTONES.get(pass_name)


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
        start.next_milestone == Milestone.TWO_ADDRESS or not start.is_known for start in _starts(function)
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
    name = names[0].partition("<")[0]
    milestone = Milestone.RELAXATION if name == own.relaxation else _MILESTONES.get(name)
    if milestone is not None:
        return _Start(flag, milestone + (command.start_flag == "start-after"))
    place = _NEXT_MILESTONE.get(own.neighbours.get(name, name))
    return _Start(flag, _shown_by_body(function), False) if place is None else _Start(flag, place)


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
