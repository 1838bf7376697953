"""The assembly of the instruction at the cursor."""

from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.symbols import Symbols
from mirls_backend.ide.cursor import Cursor


def assembly_at(cursor: Cursor) -> list[str]:
    if cursor.instruction is None:
        return []
    start = cursor.analysis.part_at(cursor.base).span.start
    number = sum(start <= placed.offset < cursor.base for placed in cursor.analysis.functions)
    return Assembly.of(cursor.target).lines(cursor.instruction, Symbols(cursor.function, number))
