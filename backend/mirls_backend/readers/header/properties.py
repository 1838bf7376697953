"""The function's properties, some of which the body must bear out."""

from mirls_backend.analyses.opcodes import has_any_opcode
from mirls_backend.model import Function, Properties
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix, Related, Report
from mirls_backend.model.place import Place, at_declaration, at_opcode, line_of
from mirls_backend.readers.header.rules import FALSE_PROPERTY
from mirls_backend.readers.header.schema import Fields
from mirls_grammar.text import Span

Evidence = tuple[Place, str]


def check_claimed_properties(
    header: Fields, distance: int, function: Function, inferred: Properties, report: Report
) -> None:
    """`distance` is from the header's nodes to the function's own."""
    refuted: dict[str, Evidence | None] = {}
    if header.get("isSSA") and not inferred.is_ssa:
        refuted["isSSA"] = _against_ssa(function)
    if header.get("noPhis") and not inferred.has_no_phis:
        refuted["noPhis"] = _first_of(function, "PHI", "G_PHI")
    if header.get("noVRegs") and not inferred.has_no_virtuals:
        refuted["noVRegs"] = _first_virtual(function)
    if header.get("hasFakeUses") is False and has_any_opcode(function, ["FAKE_USE"]):
        refuted["hasFakeUses"] = _first_of(function, "FAKE_USE")
    for key, evidence in refuted.items():
        if evidence:
            _refute(header, key, header.span(key).shifted(distance), evidence, report)


def _refute(header: Fields, key: str, claim: Span, evidence: Evidence, report: Report) -> None:
    place, fact = evidence
    claimed, true = ("true", "false") if header[key] else ("false", "true")
    report.add(
        FALSE_PROPERTY,
        place,
        f"{fact}, but {line_of(claim)} says `{key}: {claimed}`",
        related=[Related(claim, "claimed here")],
        fixes=[Fix("correct-property", f"Set `{key}: {true}`", (Replace(claim, true),))],
    )


def _against_ssa(function: Function) -> Evidence | None:
    for virtual in function.virtuals.values():
        site = virtual.definition_against_ssa
        if site and not any(
            instruction in function.broken.instructions for instruction, _ in virtual.definitions
        ):
            fact = "is defined more than once" if len(virtual.definitions) > 1 else "is only partly defined"
            return site, f"`{virtual}` {fact}"
    return None


def _first_of(function: Function, *opcodes: str) -> Evidence | None:
    for instruction in function.instructions():
        if instruction.opcode.name in opcodes and not instruction.is_inside_bundle:
            return at_opcode(instruction), f"the function has a `{instruction.opcode.name}`"
    return None


def _first_virtual(function: Function) -> Evidence | None:
    for virtual in function.virtuals.values():
        fact = f"`{virtual}` is a virtual register"
        for instruction, index in (*virtual.definitions, *virtual.uses):
            if instruction not in function.broken.instructions:
                return (instruction, index), fact
        if virtual.name in function.header.virtuals:
            return at_declaration(virtual.name), fact
    return None
