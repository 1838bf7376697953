"""`constants`: the pool that `%const.N` refers to."""

from mirls_backend.readers.body.dating import excuse_misprint
from mirls_backend.readers.header.entries import numbered_entries
from mirls_backend.readers.header.ir_constants import check_constant
from mirls_backend.readers.header.rules import INVALID_VALUE, MISSING_KEY
from mirls_backend.readers.header.schema import Fields, Reading


def read_constants(header: Fields, reading: Reading) -> None:
    for name, entry in numbered_entries(header, "constants", "%const.", reading):
        value = entry.get("value")
        reading.draft.constants[name] = value.value if value else ""
        if entry.get("isTargetSpecific"):
            message = "llc prints target-specific constants, but cannot read them back"
            reading.report.add(INVALID_VALUE, value.span if value else entry.span("id"), message)
            excuse_misprint(reading.report, reading.tables)
        elif "value" not in entry and not entry.has_refused_keys:
            reading.report.add(MISSING_KEY, reading.first_line(entry.node), "`value` is missing")
        elif value:
            check_constant(value, reading)
