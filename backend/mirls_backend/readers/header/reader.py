"""Reads a function's header, and later holds it against the body."""

from collections.abc import Sequence

from mirls_backend.model import Damage, Function, Header, Properties
from mirls_backend.model.findings import Finding, Report
from mirls_backend.readers.body.dating import check_date
from mirls_backend.readers.body.references import References
from mirls_backend.readers.body.rules import UNDEFINED_GLOBAL
from mirls_backend.readers.header.keys import FUNCTION
from mirls_backend.readers.header.properties import check_claimed_properties
from mirls_backend.readers.header.rules import MISSING_KEY
from mirls_backend.readers.header.schema import Fields, Reading, Record
from mirls_backend.readers.places import NOWHERE, span_in
from mirls_backend.tables import shipped_tables
from mirls_backend.tables.versions import UNNAMED_FUNCTIONS_SINCE
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span, line_around
from mirls_grammar.yaml import Mapping, Node, Scalar

_NO_KEYS = Record()


class ReadHeader(NamedTuple):
    header: Header
    damage: Damage
    findings: Sequence[Finding]
    """Beginning with those about its YAML."""
    fields: Fields
    name: Span
    declarations: dict[str, tuple[int, int]]
    distance: int = 0
    """To add to the offsets in `fields` and `declarations`, which may be those of an equal header."""


def read_header(node: Mapping, reading: Reading, yaml_findings: Sequence[Finding]) -> ReadHeader:
    draft, fields = reading.draft, FUNCTION.read(node, reading)
    assert fields is not None
    draft.has_lost_keys |= bool(yaml_findings) or fields.has_refused_keys
    draft.switches.update((key, value) for key, value in fields.items() if type(value) is bool)
    _check_name(fields, reading)
    _read_declarations(fields, reading)
    if info := fields.get("machineFunctionInfo"):
        _read_function_info(info, reading)
    findings = [*yaml_findings, *_new_findings(reading, yaml_findings)] if yaml_findings else reading.report
    name = node.get("name")
    name_span = name.span if isinstance(name, Scalar) else NOWHERE
    return ReadHeader(draft.header(), draft.damage(), findings, fields, name_span, draft.declarations)


def _read_declarations(fields: Fields, reading: Reading) -> None:
    """In llc's order. Most functions have few of these keys."""
    keys = fields.keys()
    if not keys.isdisjoint(("registers", "liveins", "calleeSavedRegisters")):
        from mirls_backend.readers.header.registers import read_registers

        read_registers(fields, reading)
    if "constants" in keys:
        from mirls_backend.readers.header.constants import read_constants

        read_constants(fields, reading)
    if "machineMetadataNodes" in keys:
        from mirls_backend.readers.header.metadata import read_metadata_nodes

        read_metadata_nodes(fields, reading)
    if not keys.isdisjoint(("frameInfo", "fixedStack", "stack", "entry_values")):
        from mirls_backend.readers.header.frame import read_frame

        read_frame(fields, reading)
    if "jumpTable" in keys:
        from mirls_backend.readers.header.jump_tables import read_jump_tables

        read_jump_tables(fields, reading)


def check_header_against_body(
    read: ReadHeader, function: Function, inferred: Properties, references: References, report: Report
) -> None:
    fields = read.fields
    check_claimed_properties(fields, read.distance, function, inferred, report)
    if not function.blocks and function.broken.header:
        return
    if "frameInfo" in fields:
        from mirls_backend.readers.header.frame import check_save_points

        check_save_points(fields, references, report)
    if "jumpTable" in fields:
        from mirls_backend.readers.header.jump_tables import check_jump_tables

        check_jump_tables(fields, references, report)
    if "callSites" in fields or "calledGlobals" in fields:
        from mirls_backend.readers.header.calls import check_calls

        check_calls(fields, function, report)


def names_parts_of_body(fields: Fields) -> bool:
    """Whether it has anything but its properties to be held against the body."""
    if any(map(fields.get, ("jumpTable", "callSites", "calledGlobals"))):
        return True
    if "frameInfo" not in fields:
        return False
    from mirls_backend.readers.header.frame import save_points

    return bool(save_points(fields))


def _check_name(header: Fields, reading: Reading) -> None:
    name, module = header.get("name"), reading.surroundings.module
    is_defined = module is not None and reading.surroundings.name in module.functions
    if name and not name.value and is_defined:
        what = "a function with no name"
        check_date(UNNAMED_FUNCTIONS_SINCE, what, name.span, reading.tables, reading.report)
    elif name and module and not is_defined:
        reading.report.add_unknown_name(
            UNDEFINED_GLOBAL,
            name.value_span,
            f"the IR has no function `{name.value}`",
            name.value,
            module.functions,
            help=f"add it to the IR, if only as `define void @{name.value}() {{ ret void }}`",
        )


def _read_function_info(node: Node, reading: Reading) -> None:
    from mirls_backend.readers.header.function_info import FunctionInfo

    info = FunctionInfo.of(reading.target)
    if not reading.tables.has_machine_function_info:
        # With no keys to look for, llc does not mind what else the value is. A new target may gain keys.
        if isinstance(node, Mapping) and reading.tables.name in shipped_tables().target_names:
            _NO_KEYS.read(node, reading)
    elif info.keys:
        reading.draft.target_info.update(info.keys.read(node, reading) or {})


def _new_findings(reading: Reading, yaml_findings: Sequence[Finding]) -> list[Finding]:
    """A line that is not YAML says nothing reliable, and may be where a missing key is."""

    def line(finding: Finding) -> Span:
        return line_around(reading.text, span_in(finding.place).start)

    broken_lines = set(map(line, yaml_findings))
    return [
        each for each in reading.report if each.rule is not MISSING_KEY and line(each) not in broken_lines
    ]
