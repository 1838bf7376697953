"""Compares two files, or two functions, by meaning.

Each side is first cut into rows (`rows.py`): what a line says, with its names taken out. `matching.py` then
pairs rows under one renaming, and the rows that are left over are the changes.
"""

from mirls_backend.compare.changes import Change, Line, render
from mirls_backend.compare.files import compare_files
from mirls_backend.compare.functions import compare_functions
from mirls_backend.compare.text import compare_texts

__all__ = ["Change", "Line", "compare_files", "compare_functions", "compare_texts", "render"]
