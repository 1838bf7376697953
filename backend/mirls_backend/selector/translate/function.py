"""A function: its arguments, blocks, branches and PHIs."""

import re
from collections import defaultdict

from mirls_backend.selector.attributes import check_definition, check_flags, check_parameter, extension_of
from mirls_backend.selector.code import BOOLEAN, Code, CodeBlock, Node, Routine, Value
from mirls_backend.selector.description.convention import Passed
from mirls_backend.selector.description.selection import Selection
from mirls_backend.selector.translate.blocks import check_definitions, numbered, reachable
from mirls_backend.selector.translate.calls import translate_call
from mirls_backend.selector.translate.operations import Operations
from mirls_backend.selector.translate.stack_guards import check_stack_guards
from mirls_grammar.llvm_ir.module import Entity, Module
from mirls_grammar.llvm_ir.syntax import IrBlock, IrError, IrInstruction


def translate(module: Module, function: Entity, selection: Selection) -> Routine:
    operations = Operations(module, selection)
    operations.code.line = function.statement.line
    try:
        _Translator(operations, function).run()
    except IrError as error:
        raise IrError(str(error), error.line or operations.code.line) from None
    return operations.routine


def _tests(last: IrInstruction) -> int:
    """How many machine blocks an IR block becomes: a `switch` has one for each case."""
    return max(len(last.labels) - 1, 1) if last.opcode == "switch" else 1


class _Translator:
    def __init__(self, operations: Operations, function: Entity) -> None:
        self._operations = operations
        self._values = operations.values
        self._routine = operations.routine
        self._convention = operations.selection.convention
        self._header = function.header()
        self._parameters, blocks = numbered(self._header, function.blocks())
        if not blocks:
            raise IrError("this function has no blocks")
        self._blocks = reachable(blocks)
        check_definitions(self._parameters, self._blocks)
        self._starts: dict[str, int] = {}
        total = 0
        for label, block in self._blocks.items():
            self._starts[label], total = total, total + _tests(block.instructions[-1])
        self._label = ""
        self._edges: dict[str, dict[CodeBlock, str]] = defaultdict(dict)
        """For each IR block, the machine blocks that lead to it, each with its IR block."""
        self._phis: list[tuple[str, IrInstruction, Node]] = []

    def run(self) -> None:
        for label, block in self._blocks.items():
            self._label = label
            self._open_block()
            if len(self._routine.blocks) == 1:
                self._receive()
            phis = [each for each in block.instructions if each.opcode == "phi"]
            self._start_phis(phis, block)
            for instruction in block.instructions[len(phis) :]:
                self._values.code.line = instruction.line
                self._instruction(instruction)
        for phi in self._phis:
            self._finish_phi(*phi)

    def _open_block(self) -> None:
        block, code = CodeBlock(len(self._routine.blocks)), Code(self._values.code.line)
        block.nodes = code.nodes
        self._routine.blocks.append(block)
        self._values.start(code)

    def _check_header(self) -> None:
        header, tables = self._header, self._operations.selection.tables
        attributes = self._operations.module.expanded(header.after)
        check_definition(header.before, attributes, self._convention.names)
        for parameter in header.parameters:
            check_parameter(parameter.attributes)
        check_stack_guards(attributes, list(self._blocks.values()))
        if header.is_variadic and not self._convention.allows_variadic:
            raise IrError(f"{tables.name}'s calling convention has no variadic functions")
        is_soft = any(re.fullmatch(r'"use-soft-float"\s*=\s*"true"', word) for word in attributes)
        if is_soft and "soft-float" not in tables.features:
            raise IrError('`"use-soft-float"` is supported only beside the feature `+soft-float`')

    def _receive(self) -> None:
        header = self._header
        self._check_header()
        values = [Value(self._operations.layout.value_type(each.type)) for each in header.parameters]
        self._convention.receive(self._values.code, self._routine, values)
        for name, value in zip(self._parameters, values, strict=True):
            self._values.define(name, value)

    def _start_phis(self, phis: list[IrInstruction], block: IrBlock) -> None:
        code = self._values.code
        for phi, standing in zip(phis, block.instructions, strict=False):
            code.line = phi.line
            if phi is not standing or len(self._routine.blocks) == 1:
                raise IrError("a `phi` must come first in its block, and not in the entry")
            check_flags(phi)
            code.value("G_PHI", self._operations.layout.value_type(phi.type))
            self._phis.append((self._label, phi, code.nodes[-1]))
        for phi, node in zip(phis, list(code.nodes), strict=False):
            self._values.define(phi.result or "", node.result)

    def _finish_phi(self, label: str, phi: IrInstruction, node: Node) -> None:
        incoming = dict(zip(phi.labels, phi.operands, strict=True))
        for block, source in self._edges[label].items():
            self._values.start(code := Code(phi.line))
            if source not in incoming:
                raise IrError(f"this `phi` has no value for `%{source}`")
            node.operands += [self._values.of(incoming[source]), block.name]
            end = len(block.nodes) - sum(each.opcode in ("G_BR", "G_BRCOND") for each in block.nodes[-2:])
            block.nodes[end:end] = code.nodes

    def _instruction(self, instruction: IrInstruction) -> None:
        operations, opcode, name = self._operations, instruction.opcode, instruction.result
        value = None
        if opcode == "ret":
            self._return(instruction)
        elif opcode == "unreachable":
            self._routine.blocks[-1].is_dead_end = True
        elif opcode == "br":
            self._branch(instruction)
        elif opcode == "switch":
            self._switch(instruction)
        elif opcode == "call":
            value = translate_call(operations, instruction)
        elif opcode == "alloca":
            value = operations.allocate(instruction, name or "", is_in_entry=len(self._routine.blocks) == 1)
        else:
            value = operations.operation(instruction)
        if name and value:
            self._values.define(name, value)

    def _return(self, instruction: IrInstruction) -> None:
        if instruction.type != self._header.result:
            raise IrError(f"this function returns `{self._header.result}`, not `{instruction.type}`")
        extension = extension_of(self._header.before)
        results = [Passed(self._values.of(each), extension) for each in instruction.operands]
        self._convention.leave(self._values.code, results)

    def _go(self, label: str, condition: Value | None = None) -> None:
        blocks, number = self._routine.blocks, self._starts[label]
        self._edges[label][blocks[-1]] = self._label
        if condition:
            self._values.code.emit("G_BRCOND", condition, f"%bb.{number}")
        elif number != len(blocks):
            self._values.code.emit("G_BR", f"%bb.{number}")

    def _branch(self, instruction: IrInstruction) -> None:
        labels = instruction.labels
        if len(set(labels)) == 2:
            condition = self._values.of(instruction.operands[0])
            if condition.type != BOOLEAN:
                raise IrError("the condition of `br` must be `i1`")
            self._go(labels[0], condition)
        self._go(labels[-1])

    def _switch(self, instruction: IrInstruction) -> None:
        (subject, *cases), (default, *labels) = instruction.operands, instruction.labels
        value = self._values.of(subject)
        for index, (case, label) in enumerate(zip(cases, labels, strict=True)):
            if case.kind != "integer" or case.type != subject.type:
                raise IrError(f"each case must be a constant of type `{subject.type}`")
            if index:
                self._open_block()
            if label != default:
                self._go(
                    label, self._values.code.value("G_ICMP", BOOLEAN, "eq", value, self._values.of(case))
                )
        self._go(default)
