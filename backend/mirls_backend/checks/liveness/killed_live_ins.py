"""Live-ins whose value a predecessor's flags have ended, which llc does not notice."""

from mirls_backend.analyses.physical_liveness import physical_liveness
from mirls_backend.analyses.register_effects import has_broken_edges, listed_live_ins, steps
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.checks.liveness.repairs import ending_flag, remove_ending_flags
from mirls_backend.model import Block, Function, Site
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import at_live_in, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.tables import Register

KILLED_LIVE_IN = Rule(
    "killed-live-in",
    "hint",
    "A block lists a live-in that a predecessor marks `killed` or `dead`.",
    """
    The flag and the list contradict each other, and llc believes both. If the block needs the value, a
    pass that trusts the flag may reuse the register, so remove the flag. Otherwise remove the live-in.
    """,
    """
    bb.0:
      liveins: $r3d, $r4d
      STG killed $r3d, $r4d, 0, $noreg
    bb.1:
      liveins: $r3d
      $r2d = LGR $r3d
      Return implicit $r2d
    """,
)


@function_check(Phase.FLOW, lambda has: has.liveness and has.several_blocks)
def check_killed_live_ins(function: Function, report: Report) -> None:
    endings: dict[Block, dict[Register, Site]] = {}
    for block in function.blocks:
        if not block.live_ins or block.is_landing_pad or block in function.broken.live_ins:
            continue
        live_out, listed = physical_liveness(function).live_out, listed_live_ins(function, block)
        pending = dict.fromkeys(register for register, _ in block.live_ins)
        for predecessor in function.predecessors[block]:
            live = live_out[predecessor]
            if not listed & ~live or has_broken_edges(function):
                continue
            for register in [r for r in pending if r.is_allocatable and not r.with_subregisters & live]:
                if predecessor not in endings:
                    endings[predecessor] = _endings(function, predecessor)
                site = endings[predecessor].get(register)
                if site and not register.bit & reserved_registers(function).maybe:
                    del pending[register]
                    _report(block, register, site, report)


def _endings(function: Function, block: Block) -> dict[Register, Site]:
    """The flagged operands that are their register's last mention in the block."""
    endings: dict[Register, Site] = {}
    later = 0
    for instruction, _ in reversed(steps(function)[block]):
        mentioned = 0
        for index, operand in instruction.operation.physicals:
            if operand.physical and not operand.physical.units & later:
                mentioned |= operand.physical.units
                if operand.is_dead or (operand.is_killed and operand.reads):
                    endings.setdefault(operand.physical, (instruction, index))
        later |= mentioned
    return endings


def _report(block: Block, register: Register, site: Site, report: Report) -> None:
    flag, place = ending_flag(site), site
    report.add(
        KILLED_LIVE_IN,
        at_live_in(block, register),
        f"`${register.name}` is a live-in, but the predecessor `{site[0].block}` "
        f"marks it `{flag}` on {line_of(place)}",
        related=[Related(place, f"`{flag}` ends its value here")],
        fixes=[remove_ending_flags([site])._replace(is_safe=False)],
    )
