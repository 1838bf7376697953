"""Finds and replaces instructions by their structure, in bodies and in FileCheck lines.

It reads text alone, so it works whether or not the tables have the opcodes, and in `.ll` tests.
"""

from mirls_backend.replace.forms import Form, PatternError, read_pattern, read_template
from mirls_backend.replace.search import Replacement, found_in, replaced_in

__all__ = ["Form", "PatternError", "Replacement", "found_in", "read_pattern", "read_template", "replaced_in"]
