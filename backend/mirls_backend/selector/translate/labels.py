"""The blocks whose address is taken, anywhere in a module."""

import re

from mirls_backend.selector.translate.blocks import numbered, reachable
from mirls_grammar.ir.words import quoted, unquote
from mirls_grammar.llvm_ir.module import NAME, Module
from mirls_grammar.llvm_ir.syntax import IrError, Statement

_BLOCK_ADDRESS = re.compile(rf'(?<![-\w$.%@])blockaddress\s*\(\s*@({NAME})\s*,\s*%({NAME})\s*\)|"[^"]*"')


class TakenLabels:
    """A block that nothing can reach is not selected. Its address is 1, as it is for LLVM."""

    def __init__(self, module: Module, *, is_stubbed: bool) -> None:
        """A stub has only these blocks, so it gives them names: their numbers would change."""
        self._module = module
        self._is_stubbed = is_stubbed
        self._mentions: dict[str, dict[str, int]] = {}
        """For each function, the labels, each with a line that names it."""
        self._taken: dict[str, dict[str, str]] = {}
        for entity in module.entities:
            self._note(entity.body or entity.statement)

    def _note(self, statement: Statement) -> None:
        line, text = statement
        for found in _BLOCK_ADDRESS.finditer(text) if "blockaddress" in text else ():
            if found[1]:
                function, label = unquote(found[1]), unquote(found[2])
                own_line = line + text.count("\n", 0, found.start())
                entity = self._module.globals.get(function)
                if entity is None or entity.kind != "define":
                    raise IrError(f"`blockaddress` names `@{found[1]}`, which is not defined", own_line)
                self._mentions.setdefault(function, {}).setdefault(label, own_line)

    def of(self, function: str) -> dict[str, str]:
        """How the output spells each of a function's labels."""
        if function in self._mentions and function not in self._taken:
            entity, mentions = self._module.globals[function], self._mentions[function]
            _, blocks = numbered(entity.header(), self._module.blocks(function))
            for label, line in mentions.items():
                if label not in list(blocks)[1:]:
                    raise IrError(f"`%{label}` is not a block of `@{function}`, or is its entry", line)
            labels = [label for label in reachable(blocks) if label in mentions]
            self._taken[function] = {label: self._spelt(label, index) for index, label in enumerate(labels)}
        return self._taken.get(function, {})

    def _spelt(self, label: str, index: int) -> str:
        if self._is_stubbed:
            return f"label{index}"
        return label if label.isdecimal() else quoted(label)

    def respelt(self, text: str) -> str:
        """A variable's definition, with the labels of the output."""

        def address(found: re.Match[str]) -> str:
            if not found[1]:
                return found[0]
            label = self.of(unquote(found[1])).get(unquote(found[2]))
            return f"blockaddress(@{found[1]}, %{label})" if label else "inttoptr (i32 1 to ptr)"

        return _BLOCK_ADDRESS.sub(address, text) if self._mentions else text
