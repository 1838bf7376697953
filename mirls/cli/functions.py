"""Chooses the functions that a command draws."""

from mirls.errors import UserError, suggestion
from mirls_backend.engine.checked_file import CheckedFile, PlacedFunction
from mirls_backend.engine.rules import INTERNAL_ERROR, NOT_CHECKED, NOT_MIR
from mirls_backend.readers.yaml_problems import YAML_SYNTAX


def chosen_functions(analysis: CheckedFile, path: str, name: str | None) -> list[PlacedFunction]:
    """All of them for None."""
    names = [placed.function.name for placed in analysis.functions]
    _refuse_to_drop_a_function(analysis, path, name)
    if not names:
        raise UserError(f"{path}: there is no function")
    chosen = [placed for placed in analysis.functions if name in (None, placed.function.name)]
    if name is not None and not chosen:
        raise UserError(f"{path}: there is no function `{name}`{suggestion(name, names)}")
    return chosen


def _refuse_to_drop_a_function(analysis: CheckedFile, path: str, name: str | None) -> None:
    """What cannot be read may be a function, or hold the one that is wanted."""
    if name is not None and any(placed.function.name == name for placed in analysis.functions):
        return
    for diagnostic in analysis.diagnostics:
        is_unread = diagnostic.rule in (NOT_CHECKED, NOT_MIR, INTERNAL_ERROR, YAML_SYNTAX)
        if is_unread and (diagnostic.rule is YAML_SYNTAX or not analysis.function_at(diagnostic.span.start)):
            line = analysis.position(diagnostic.span.start)[0] + 1
            raise UserError(f"{path}:{line}: not every function can be drawn: {diagnostic.message}")
