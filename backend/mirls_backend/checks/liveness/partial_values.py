"""Reads of a part of a register that was never written."""

from mirls_backend.analyses.physical_liveness import physical_liveness
from mirls_backend.analyses.register_effects import has_broken_edges
from mirls_backend.analyses.stages import is_printed
from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.checks.liveness.repairs import MOST_RELATED, operand_at
from mirls_backend.checks.liveness.rules import PARTLY_DEFINED_REGISTER, UNWRITTEN_LANE
from mirls_backend.facets.passes import Passes
from mirls_backend.model import Function, Site
from mirls_backend.model.findings import Related, Report


@function_check(Phase.FLOW, lambda has: has.liveness)
def check_physical_parts(function: Function, report: Report) -> None:
    reported = 0
    for (instruction, index, register), live in physical_liveness(function).partial:
        opcode = instruction.opcode
        # Copies, spills and instructions that fill in the other part all carry undefined bits on purpose.
        if (
            register.bit & reported
            or index >= len(opcode.operands)
            or index in instruction.operation.ties
            or opcode.is_pseudo
            or opcode.may_store
        ):
            continue
        parts = [part for part in register.subregisters.values() if part.is_allocatable]
        if missing := [part for part in parts if not part.with_subregisters & live]:
            reported |= register.bit
            largest = max(missing, key=lambda part: part.with_subregisters.bit_count())
            message = f"`${register.name}` is read whole, but its part `${largest.name}` has no value"
            report.add(PARTLY_DEFINED_REGISTER, (instruction, index), message)


@function_check(Phase.FLOW, lambda has: has.virtuals and not has.ssa_form)
def check_lanes(function: Function, report: Report) -> None:
    virtuals = [v for v in function.virtuals.values() if _names_part(v.definitions) and _names_part(v.uses)]
    if not virtuals or function.broken.instructions or function.broken.virtuals or has_broken_edges(function):
        return
    from mirls_backend.checks.liveness._lanes import unwritten_reads

    # Unless llc follows lanes, it leaves out the `undef` on a read of what the IR left undefined.
    is_wrong = Passes.of(function.target).follow_lanes or not is_printed(function)
    for site in unwritten_reads(function, virtuals):
        name = operand_at(site).text
        definitions = function.virtuals[name].definitions[:MOST_RELATED]
        report.add(
            UNWRITTEN_LANE if is_wrong else PARTLY_DEFINED_REGISTER,
            site,
            f"`{_spelt(site)}` is read, but on every path to here only other parts of `{name}` have a value",
            help="write this part first, or mark the operand `undef` if its value does not matter",
            related=[Related(each, _what_it_writes(each)) for each in definitions],
        )


def _names_part(sites: list[Site]) -> bool:
    for instruction, index in sites:  # noqa: SIM110 (a generator takes twice as long)
        if instruction.operands[index].subregister:
            return True
    return False


def _spelt(site: Site) -> str:
    operand = operand_at(site)
    return operand.text + (f".{operand.subregister.name}" if operand.subregister else "")


def _what_it_writes(definition: Site) -> str:
    rest = ", and leaves the rest undefined" * operand_at(definition).is_undef
    return f"this writes `{_spelt(definition)}`{rest}"
