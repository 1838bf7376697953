"""What to say about a place in a `RUN:` or FileCheck line."""

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.harness.bindings import variable_at
from mirls_backend.ide.harness.check_hover import describe_directive, describe_variable
from mirls_backend.ide.harness.places import directive_at, lit_directive_at
from mirls_backend.ide.harness.run_hover import describe_lit
from mirls_backend.ide.hover import Hover


def harness_hover(analysis: CheckedFile, offset: int) -> Hover | None:
    said = None
    if variable := variable_at(analysis.harness, offset):
        said = variable.span, describe_variable(analysis, variable)
    elif lit_directive := lit_directive_at(analysis, offset):
        said = describe_lit(analysis, lit_directive, offset)
    elif directive := directive_at(analysis, offset):
        said = describe_directive(analysis, directive, offset)
    return Hover(*said) if said and said[1] else None
