"""Fills a function from its header, in two steps with the body between them."""

from mirls_backend.model import Function
from mirls_backend.readers.body.dating import check_date
from mirls_backend.readers.body.rules import UNDEFINED_GLOBAL
from mirls_backend.readers.header.calls import check_calls
from mirls_backend.readers.header.constants import read_constants
from mirls_backend.readers.header.frame import read_frame, read_save_points
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.jump_tables import declare_jump_tables, link_jump_tables
from mirls_backend.readers.header.keys import FUNCTION
from mirls_backend.readers.header.metadata import read_metadata_nodes
from mirls_backend.readers.header.properties import check_claimed_properties, read_properties
from mirls_backend.readers.header.registers import read_registers
from mirls_backend.readers.header.rules import MISSING_KEY
from mirls_backend.readers.header.schema import Fields, Reading, Record
from mirls_backend.source.diagnostics import Report
from mirls_backend.tables import shipped_tables
from mirls_backend.tables.versions import UNNAMED_FUNCTIONS_SINCE
from mirls_grammar.text import line_around
from mirls_grammar.yaml import Mapping, Node

_NO_KEYS = Record()

# In order, each with the keys that give it something to do. Most functions have few of them.
_DECLARATIONS = (
    ({"registers", "liveins", "calleeSavedRegisters"}, read_registers),
    ({"constants"}, read_constants),
    ({"machineMetadataNodes"}, read_metadata_nodes),
    ({"frameInfo", "fixedStack", "stack", "entry_values"}, read_frame),
    ({"jumpTable"}, declare_jump_tables),
)
_REFERENCES_TO_THE_BODY = (
    ({"frameInfo"}, read_save_points),
    ({"jumpTable"}, link_jump_tables),
    ({"callSites", "calledGlobals"}, check_calls),
)


def read_header(function: Function, node: Mapping, report: Report) -> Fields:
    """Before the body is read. `report` holds the document's YAML errors, if it has any."""
    reading = Reading(function, Report())
    header = FUNCTION.read(node, reading)
    assert header is not None
    function.has_broken_header |= header.has_refused_keys
    _check_name(header, reading)
    read_properties(header, function)
    for keys, read in _DECLARATIONS:
        if not header.keys().isdisjoint(keys):
            read(header, reading)
    if info := header.get("machineFunctionInfo"):
        _read_function_info(info, reading)
    if reading.report:
        _add_new_findings(reading, report)
    return header


def check_header_against_body(function: Function, header: Fields, report: Report) -> None:
    """After the body is read and its properties are inferred."""
    reading = Reading(function, report)
    check_claimed_properties(header, reading)
    if function.blocks or not function.has_broken_header:
        for keys, check in _REFERENCES_TO_THE_BODY:
            if not header.keys().isdisjoint(keys):
                check(header, reading)


def _check_name(header: Fields, reading: Reading) -> None:
    function, name = reading.function, header.get("name")
    if name and not name.value and function.ir:
        what = "a function with no name"
        check_date(UNNAMED_FUNCTIONS_SINCE, what, name.span, reading.tables, reading.report)
    elif name and function.module and function.ir is None:
        reading.report.add_unknown_name(
            UNDEFINED_GLOBAL,
            name.value_span,
            f"the IR has no function `{name.value}`",
            name.value,
            function.module.functions,
            help=f"add it to the IR, if only as `define void @{name.value}() {{ ret void }}`",
        )


def _read_function_info(node: Node, reading: Reading) -> None:
    info = FunctionInfo.of(reading.function.target)
    if not reading.tables.has_machine_function_info:
        # With no keys to look for, llc does not mind what else the value is. A new target may gain keys.
        if isinstance(node, Mapping) and reading.tables.name in shipped_tables().target_names:
            _NO_KEYS.read(node, reading)
    elif info.keys:
        info.keys.read(node, reading)


def _add_new_findings(reading: Reading, report: Report) -> None:
    """A line that is not YAML says nothing reliable, and may be where a missing key is."""
    text = reading.function.text
    broken_lines = {line_around(text, diagnostic.span.start) for diagnostic in report}
    for diagnostic in reading.report:
        if not broken_lines or not (
            diagnostic.rule is MISSING_KEY or line_around(text, diagnostic.span.start) in broken_lines
        ):
            report.append(diagnostic)
