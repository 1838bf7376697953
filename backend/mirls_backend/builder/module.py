"""A file's builder."""

from mirls_backend.builder.file_draft import FileDraft
from mirls_backend.builder.function import FunctionBuilder
from mirls_backend.builder.values import BuildError
from mirls_backend.engine import Options, TargetFlags
from mirls_backend.tables import DEFAULT_VERSION
from mirls_grammar.ir.words import quoted


class ModuleBuilder:
    """Builds one `.mir` file for a target. Without `ir`, it writes what little IR the functions need."""

    def __init__(
        self,
        triple: str,
        *,
        cpu: str = "",
        features: str = "",
        llvm_version: int = DEFAULT_VERSION,
        ir: str = "",
    ) -> None:
        self._draft = FileDraft(Options(llvm_version, TargetFlags(triple, cpu=cpu, features=features)), ir)

    def function(self, name: str, *, tracks_liveness: bool = True) -> FunctionBuilder:
        """A new machine function. With `ir`, it is the body of the IR function of that name."""
        return FunctionBuilder(self._draft.add_function(name, tracks_liveness=tracks_liveness))

    def declare(self, name: str, *, is_function: bool = False) -> str:
        """Adds an external variable or function to the IR, unless it is there, and gives its operand."""
        if not name:
            raise BuildError("a global needs a name")
        self._draft.ir.declare(name, is_function=is_function)
        return f"@{quoted(name)}"

    def text(self) -> str:
        """The file, with a `RUN:` line. What needs a whole function, such as liveness, is checked here."""
        return self._draft.checked_text()
