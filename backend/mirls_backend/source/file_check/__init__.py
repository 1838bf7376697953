"""A test's FileCheck lines, as descriptions of what llc prints: of which function, and in which form."""

from mirls_backend.source.file_check.check import HOLE, Check, Output
from mirls_backend.source.file_check.index import TestedFile, checks_about, checks_in

__all__ = ["HOLE", "Check", "Output", "TestedFile", "checks_about", "checks_in"]
