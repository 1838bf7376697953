"""The function's properties, some of which the body must bear out."""

from mirls_backend.analyses.opcodes import opcode_names
from mirls_backend.model import Function
from mirls_backend.readers.body.properties import definition_against_ssa
from mirls_backend.readers.header.rules import FALSE_PROPERTY
from mirls_backend.readers.header.schema import Fields, Reading
from mirls_backend.source.diagnostics import Fix, Related, TextEdit, line_of
from mirls_grammar.text import Span

Evidence = tuple[Span, str]


def read_properties(header: Fields, function: Function) -> None:
    function.tracks_liveness = bool(header.get("tracksRegLiveness"))
    function.has_banks_selected = bool(header.get("regBankSelected"))
    function.is_selected = bool(header.get("selected"))
    function.failed_selection = bool(header.get("failedISel"))
    function.tracks_debug_values = bool(header.get("tracksDebugUserValues"))


def check_claimed_properties(header: Fields, reading: Reading) -> None:
    """The function's own properties have been inferred from the body by now."""
    function = reading.function
    if header.get("isSSA") and not function.is_ssa:
        _refute(header, "isSSA", _against_ssa(function), reading)
    if header.get("noPhis") and not function.has_no_phis:
        _refute(header, "noPhis", _first_of(function, "PHI", "G_PHI"), reading)
    if header.get("noVRegs") and not function.has_no_virtuals:
        _refute(header, "noVRegs", _first_virtual(function), reading)
    if header.get("hasFakeUses") is False and "FAKE_USE" in opcode_names(function):
        _refute(header, "hasFakeUses", _first_of(function, "FAKE_USE"), reading)
    function.is_ssa &= header.get("isSSA") is not False
    function.has_no_phis &= header.get("noPhis") is not False
    function.has_no_virtuals &= header.get("noVRegs") is not False


def _refute(header: Fields, key: str, evidence: Evidence | None, reading: Reading) -> None:
    if evidence is None:
        return
    span, fact = evidence
    claim = header.span(key)
    claimed, true = ("true", "false") if header[key] else ("false", "true")
    reading.report.add(
        FALSE_PROPERTY,
        span,
        f"{fact}, but {line_of(claim)} says `{key}: {claimed}`",
        related=[Related(claim, "claimed here")],
        fixes=[Fix("correct-property", f"Set `{key}: {true}`", (TextEdit(claim, true),))],
    )


def _against_ssa(function: Function) -> Evidence | None:
    for virtual in function.virtuals.values():
        site = definition_against_ssa(virtual)
        if site and not any(instruction.is_broken for instruction, _ in virtual.definitions):
            fact = "is defined more than once" if len(virtual.definitions) > 1 else "is only partly defined"
            return site[0].operand_span(site[1]), f"`{virtual}` {fact}"
    return None


def _first_of(function: Function, *opcodes: str) -> Evidence | None:
    for instruction in function.instructions():
        if instruction.opcode.name in opcodes and not instruction.is_inside_bundle:
            return instruction.opcode_span, f"the function has a `{instruction.opcode.name}`"
    return None


def _first_virtual(function: Function) -> Evidence | None:
    for virtual in function.virtuals.values():
        fact = f"`{virtual}` is a virtual register"
        for instruction, index in (*virtual.definitions, *virtual.uses):
            if not instruction.is_broken:
                return instruction.operand_span(index), fact
        if virtual.declaration:
            return virtual.declaration, fact
    return None
