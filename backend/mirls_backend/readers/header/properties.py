"""The function's properties, some of which the body must bear out."""

from mirls_backend.analyses.opcodes import opcode_names
from mirls_backend.model import Function, Properties
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix, Related, Report
from mirls_backend.model.place import Place, at_declaration, at_opcode, line_of
from mirls_backend.readers.header.rules import FALSE_PROPERTY
from mirls_backend.readers.header.schema import Fields

Evidence = tuple[Place, str]


def check_claimed_properties(
    header: Fields, function: Function, inferred: Properties, report: Report
) -> None:
    if header.get("isSSA") and not inferred.is_ssa:
        _refute(header, "isSSA", _against_ssa(function), report)
    if header.get("noPhis") and not inferred.has_no_phis:
        _refute(header, "noPhis", _first_of(function, "PHI", "G_PHI"), report)
    if header.get("noVRegs") and not inferred.has_no_virtuals:
        _refute(header, "noVRegs", _first_virtual(function), report)
    if header.get("hasFakeUses") is False and "FAKE_USE" in opcode_names(function):
        _refute(header, "hasFakeUses", _first_of(function, "FAKE_USE"), report)


def _refute(header: Fields, key: str, evidence: Evidence | None, report: Report) -> None:
    if evidence is None:
        return
    place, fact = evidence
    claim = header.span(key)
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
