"""FileCheck's variables."""

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

NAME = lazy_pattern(r"\$?[a-zA-Z_][a-zA-Z0-9_]*+")
"""With `$`, a variable outlives a label even under `--enable-var-scope`."""


class Variable(NamedTuple):
    """One definition or use."""

    name: str
    span: Span
    """Of the name."""
    is_definition: bool
    is_numeric: bool = False
    format: str = ""
    """What a numeric definition states, such as `%.8x`."""
