"""`jumpTable`. The body refers to the tables and they refer to its blocks, so they are read in two steps."""

from mirls_backend.model import JumpTable
from mirls_backend.readers.header.entries import numbered_entries
from mirls_backend.readers.header.references import read_block
from mirls_backend.readers.header.schema import Fields, Reading


def declare_jump_tables(header: Fields, reading: Reading) -> None:
    function, tables = reading.function, header.get("jumpTable")
    if tables is None:
        function.has_broken_header |= "jumpTable" in header
        return
    function.has_broken_header |= tables.has_refused_keys
    for name, span, _ in numbered_entries(tables, "entries", "%jump-table.", reading):
        function.jump_tables[name] = JumpTable([], span)


def link_jump_tables(header: Fields, reading: Reading) -> None:
    for entry in (header.get("jumpTable") or {}).get("entries") or ():
        numbers = [read_block(block, reading) for block in entry.get("blocks") or ()]
        if table := reading.function.jump_tables.get(f"%jump-table.{entry.get('id')}"):
            table.block_numbers += [number for number in numbers if number is not None]
