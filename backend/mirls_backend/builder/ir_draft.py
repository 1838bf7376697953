"""The IR of a file under construction."""

from textwrap import dedent

from mirls_backend.builder.undo import UndoLog
from mirls_grammar.ir.module import IrModule, scan_ir
from mirls_grammar.ir.words import quoted


class IrDraft:
    """The caller's own, or else a stub for each function; and then the declarations."""

    def __init__(self, given: str) -> None:
        self._given_text = dedent(given).strip()
        self.given = scan_ir(self._given_text) if self._given_text else None
        self.declarations: dict[str, str] = {}
        self._labels: dict[str, list[str]] = {}
        """For each function, those of the blocks whose address is taken."""
        self._module: IrModule | None = None

    def add_function(self, name: str) -> None:
        self._labels[name] = []
        self._module = None

    def add_label(self, function: str, label: str, log: UndoLog) -> None:
        def take_back() -> None:
            self._labels[function].pop()
            self._module = None

        self._labels[function].append(label)
        self._module = None
        log.on_failure(take_back)

    def declare(self, name: str, *, is_function: bool) -> None:
        if name in self._labels or name in self.declarations or (self.given and name in self.given.globals):
            return
        symbol = f"@{quoted(name)}"
        self.declarations[name] = (
            f"declare void {symbol}()" if is_function else f"{symbol} = external global i8"
        )
        self._module = None

    def module(self) -> IrModule:
        if self.given and not self.declarations:
            return self.given
        if self._module is None:
            self._module = scan_ir(self.text())
        return self._module

    def text(self) -> str:
        bodies = [self._given_text] if self.given else map(self._stub, self._labels)
        return "\n".join([*bodies, *self.declarations.values()])

    def _stub(self, function: str) -> str:
        blocks = "".join(f"\n{label}:\n  unreachable" for label in self._labels[function])
        return f"define void @{quoted(function)}() {{\n  unreachable{blocks}\n}}"
