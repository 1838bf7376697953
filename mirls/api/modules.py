"""A file that has been read."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mirls.api.checking import Diagnostic
from mirls.api.code import Function, Instruction, Linked
from mirls.api.editing import Editor
from mirls.api.showing import function_of
from mirls_backend.engine import CheckedFile
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.source.text_edits import apply_edits


@dataclass(frozen=True, kw_only=True)
class Module(Linked):
    functions: tuple[Function, ...]
    diagnostics: tuple[Diagnostic, ...]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        """The file with its comments, spaced as llc prints it."""
        return apply_edits(self._text, formatting_edits(self._text))

    def instructions(self) -> Iterator[Instruction]:
        return (instruction for function in self.functions for instruction in function.instructions())

    def edit(self) -> Editor:
        """The module itself never changes."""
        return Editor(vars(self)["checked"])


def module_of(checked: CheckedFile, diagnostics: tuple[Diagnostic, ...]) -> Module:
    placed = {each.function: each for each in checked.functions}
    functions = tuple(function_of(placed[function], checked) for function in checked.model.functions)
    module = Module(functions=functions, diagnostics=diagnostics, _text=checked.text)
    vars(module)["checked"] = checked
    return module
