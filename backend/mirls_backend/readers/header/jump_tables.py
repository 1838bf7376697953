"""`jumpTable`. Its blocks can be checked only once the body has been read."""

from mirls_backend.model.findings import Report
from mirls_backend.readers.body.references import References
from mirls_backend.readers.header.entries import numbered_entries
from mirls_backend.readers.header.references import block_number, check_block
from mirls_backend.readers.header.schema import Fields, Reading


def read_jump_tables(header: Fields, reading: Reading) -> None:
    draft, tables = reading.draft, header.get("jumpTable")
    draft.has_lost_keys |= tables is None or tables.has_refused_keys
    for name, entry in () if tables is None else numbered_entries(tables, "entries", "%jump-table.", reading):
        numbers = map(block_number, entry.get("blocks") or ())
        draft.jump_tables[name] = [number for number in numbers if number is not None]


def check_jump_tables(header: Fields, references: References, report: Report) -> None:
    for entry in (header.get("jumpTable") or {}).get("entries") or ():
        for block in entry.get("blocks") or ():
            check_block(block, references, report)
