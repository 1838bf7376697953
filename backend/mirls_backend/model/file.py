"""A whole `.mir` file."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mirls_backend.model.function import Function
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.named_tuple import NamedTuple

if TYPE_CHECKING:
    from mirls_grammar.ir.module import IrModule


class FilePart(NamedTuple):
    """What one llc command reads: the whole file, or one of its `split-file` parts."""

    run_line: RunLine | None
    module: "IrModule | None"
    functions: Sequence[Function]


class MirFile(NamedTuple):
    harness: Harness
    """Its `RUN:` and FileCheck lines."""
    parts: Sequence[FilePart]

    @property
    def functions(self) -> list[Function]:
        return [function for part in self.parts for function in part.functions]
