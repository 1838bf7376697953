"""A function under construction: the model, and the checks that guard each change to it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mirls_backend.builder.values import BuildError
from mirls_backend.checks.operands.classes import check_classes_of
from mirls_backend.engine.runner import runner_for
from mirls_backend.model import (
    NO_BANK,
    Block,
    Function,
    Instruction,
    LowLevelType,
    Operation,
    VirtualRegister,
)
from mirls_backend.model.findings import Report
from mirls_backend.model.place import LINE_MARK
from mirls_backend.readers.body.lines import LineReader
from mirls_backend.readers.body.references import References
from mirls_backend.readers.body.virtuals import annotate
from mirls_backend.source.diagnostics import Diagnostic, with_suggestions
from mirls_grammar.body import parse_line, parse_piece

_ON_A_LINE = re.compile(f" on line {LINE_MARK}-?[0-9]+{LINE_MARK}")


class Draft:
    def __init__(self, function: Function) -> None:
        self.function = function
        self._undo: list[Callable[[], object]] = []
        self._depth = 0

    @contextmanager
    def atomically(self) -> Iterator[None]:
        """If the block raises, every change made inside it is taken back."""
        mark = len(self._undo)
        self._depth += 1
        try:
            yield
        except BaseException:
            while len(self._undo) > mark:
                self._undo.pop()()
            raise
        finally:
            self._depth -= 1
            if not self._depth:
                self._undo.clear()

    def on_failure(self, undo: Callable[[], object]) -> None:
        if self._depth:
            self._undo.append(undo)

    def describe(self, kind: str) -> VirtualRegister:
        """A nameless register of a class (`gr64bit`), a type (`s32`), or a bank and type (`gpr(s32)`)."""
        is_class = self.function.target.tables.register_class(kind) is not None
        is_bare_type = not is_class and (kind.startswith("<") or re.fullmatch(r"(?:[spif]|bf)\d+", kind))
        written = f"%0:_({kind})" if is_bare_type else f"%0:{kind}"
        if parse_piece("register", written) is None or ";" in kind:
            raise BuildError(f"`{kind}` is not a type or a register class")
        operand = self.read(f"{written} = IMPLICIT_DEF").virtuals[0][1]
        virtual = VirtualRegister("")
        annotate(virtual, operand.annotation or NO_BANK)
        virtual.type = operand.type
        if virtual.is_generic and virtual.type is None:
            raise BuildError(f"`{kind}` needs a type, as in `{kind}(s32)`")
        if virtual.register_class and not virtual.register_class.is_allocatable:
            raise BuildError(f"class `{kind}` is not allocatable")
        return virtual

    def add_virtual(self, kind: str) -> VirtualRegister:
        virtual, virtuals = self.describe(kind), self.function.virtuals
        virtual.name = f"%{len(virtuals)}"
        virtuals[virtual.name] = virtual
        self.on_failure(lambda: virtuals.pop(virtual.name))
        return virtual

    def type_named(self, kind: str) -> LowLevelType | None:
        return self.describe(kind).type

    def read(self, line: str) -> Operation:
        statements, diagnostics = LineReader.of(self.function.target).read(line)
        operation = statements[0] if len(statements) == 1 else None
        problems = [found for found in diagnostics if found.rule.name != "missing-implicit-operand"]
        if problems:
            raise _error(problems[0], line, _operand_at(line, problems[0].span.start))
        if not isinstance(operation, Operation):
            raise BuildError(f"`{line}` is not one instruction")
        return operation

    def append(self, block: Block, operation: Operation) -> None:
        function, line = self.function, str(operation)
        for index, operand in operation.virtuals:
            if operand.text not in function.virtuals:
                raise BuildError(
                    f"operand {index}: this function has no register `{operand.text}`", None, index
                )
        # For the length of the check the instruction has a text, so that a finding's span names its operand.
        instruction = Instruction(operation, block, len(block.instructions), line_start=0)
        with self.atomically():
            block.instructions.append(instruction)
            self.on_failure(lambda: self._remove(instruction))
            function.text = line
            try:
                if findings := [found for found in self._check(instruction) if found.rule.severity != "hint"]:
                    raise _error(findings[0], line, _operand_at(line, findings[0].span.start))
            finally:
                function.text, instruction.line_start = "", -1
                function.results.clear()

    def _check(self, instruction: Instruction) -> Report:
        function, report = self.function, Report()
        record_mentions(instruction, function, report)
        references = References(function, report)
        for reference in instruction.operation.references:
            references.check_on_line(reference, 0)
        if not report:
            runner_for(function.target).check_instruction(instruction, report)
            check_classes_of(instruction, report)
        return Report(with_suggestions(report))

    def _remove(self, instruction: Instruction) -> None:
        block = instruction.block
        block.instructions.pop()
        block.has_broken_instruction = block.has_broken_successors = False
        for _, operand in instruction.operation.virtuals:
            virtual = self.function.virtuals[operand.text]
            virtual.is_broken = False
            for sites in (virtual.definitions, virtual.uses):
                while sites and sites[-1][0] is instruction:
                    sites.pop()


def _operand_at(line: str, offset: int) -> int | None:
    instruction = parse_line(line).tree.child("instruction")
    nodes = instruction.nodes if instruction else []
    operands = [node for node in nodes if node.kind not in ("head", "memory_operand")]
    return next((index for index, node in enumerate(operands) if node.span.touches(offset)), None)


def _error(diagnostic: Diagnostic, line: str, operand: int | None) -> BuildError:
    message = _ON_A_LINE.sub("", diagnostic.message)
    # An operand that is missing has no span of its own, but its message names it.
    if named := re.match(r"operand (\d+)", message):
        operand = int(named[1])
    elif operand is not None:
        message = f"operand {operand}: {message}"
    elif 0 <= line.find(" :: ") < diagnostic.span.start:
        message = f"the memory operand: {message}"
    return BuildError(f"{message} (in `{line}`)", diagnostic.rule.name, operand)
