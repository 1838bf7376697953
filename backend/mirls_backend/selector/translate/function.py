"""A function: its arguments, blocks, branches and PHIs."""

import re
from collections import defaultdict
from itertools import pairwise

from mirls_backend.selector.attributes import check_definition, check_flags, check_parameter, extension_of
from mirls_backend.selector.code import BOOLEAN, Code, CodeBlock, Node, Routine, Value
from mirls_backend.selector.description.convention import Arrival, Returned
from mirls_backend.selector.description.selection import Selection
from mirls_backend.selector.translate.aggregates import access, is_about_aggregates, rearrange
from mirls_backend.selector.translate.atomics import Atomics, is_atomic
from mirls_backend.selector.translate.blocks import check_definitions, numbered, reachable
from mirls_backend.selector.translate.calls import translate_call
from mirls_backend.selector.translate.intrinsics import intrinsic_name
from mirls_backend.selector.translate.labels import TakenLabels
from mirls_backend.selector.translate.operations import Operations
from mirls_backend.selector.translate.stack_guards import check_stack_guards
from mirls_backend.selector.translate.variadics import Variadics
from mirls_grammar.llvm_ir.module import Entity, Module
from mirls_grammar.llvm_ir.syntax import IrBlock, IrError, IrInstruction

_BRANCHES = ("G_BR", "G_BRCOND", "G_BRINDIRECT")


def translate(
    module: Module, function: Entity, selection: Selection, labels: TakenLabels | None = None
) -> Routine:
    labels = labels or TakenLabels(module, is_stubbed=False)
    operations = Operations(module, selection, labels)
    operations.code.line = function.statement.line
    try:
        _Translator(operations, function).run(labels.of(function.name))
    except IrError as error:
        raise IrError(str(error), error.line or operations.code.line) from None
    return operations.routine


class _Translator:
    def __init__(self, operations: Operations, function: Entity) -> None:
        self._operations = operations
        self._values = operations.values
        self._routine = operations.routine
        self._convention = operations.selection.convention
        self._header = function.header()
        self._parameters, blocks = numbered(self._header, operations.module.blocks(function.name))
        if not blocks:
            raise IrError("this function has no blocks")
        self._blocks = reachable(blocks)
        check_definitions(self._parameters, self._blocks)
        self._entry = self._label = next(iter(self._blocks))
        self._following = dict(pairwise(self._blocks))
        self._starts: dict[str, CodeBlock] = {}
        """An IR block may become several machine blocks, so branches get their operands last."""
        self._jumps: list[tuple[Node, str]] = []
        self._indirect_jumps: list[tuple[CodeBlock, tuple[str, ...]]] = []
        self._edges: dict[str, dict[CodeBlock, str]] = defaultdict(dict)
        """For each IR block, the machine blocks that lead to it, each with its IR block."""
        self._phis: list[tuple[str, IrInstruction, list[Node]]] = []
        self._arrival = Arrival(None, 0, 0)
        self._variadics = Variadics(operations)

    def run(self, taken: dict[str, str]) -> None:
        for label, block in self._blocks.items():
            self._label = label
            self._starts[label] = self._open_block()
            self._starts[label].ir_label = taken.get(label, "")
            if label == self._entry:
                self._receive()
            phis = [each for each in block.instructions if each.opcode == "phi"]
            self._start_phis(phis, block)
            for instruction in block.instructions[len(phis) :]:
                self._values.code.line = instruction.line
                self._instruction(instruction)
                if intrinsic_name(instruction) == "eh.sjlj.longjmp" and (
                    instruction is not block.instructions[-2]
                    or block.instructions[-1].opcode != "unreachable"
                ):
                    raise IrError("`llvm.eh.sjlj.longjmp` is supported only just before `unreachable`")
        for node, label in self._jumps:
            node.operands.append(self._starts[label].name)
        for source, labels in self._indirect_jumps:
            source.successors = [self._starts[label] for label in labels]
        for phi in self._phis:
            self._finish_phi(*phi)

    def _open_block(self) -> CodeBlock:
        block, code = CodeBlock(len(self._routine.blocks)), Code(self._values.code.line)
        block.nodes = code.nodes
        self._routine.blocks.append(block)
        self._values.start(code)
        return block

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
        header, layout = self._header, self._operations.layout
        self._check_header()
        parameters = [[Value(type) for type in layout.part_types(each.type)] for each in header.parameters]
        values, results = [value for parts in parameters for value in parts], layout.part_types(header.result)
        self._arrival = self._convention.receive(self._values.code, self._routine, values, results)
        for name, parts in zip(self._parameters, parameters, strict=True):
            self._values.define(name, parts)
        instructions = (each for block in self._blocks.values() for each in block.instructions)
        if header.is_variadic and "va_start" in map(intrinsic_name, instructions):
            self._variadics.save_registers(self._arrival)

    def _start_phis(self, phis: list[IrInstruction], block: IrBlock) -> None:
        code, started = self._values.code, []
        for phi, standing in zip(phis, block.instructions, strict=False):
            code.line = phi.line
            if phi is not standing or self._label == self._entry:
                raise IrError("a `phi` must come first in its block, and not in the entry")
            check_flags(phi)
            types = self._operations.layout.part_types(phi.type)
            started.append([code.emit("G_PHI", result=Value(type)) for type in types])
        for phi, nodes in zip(phis, started, strict=True):
            self._phis.append((self._label, phi, nodes))
            self._values.define(phi.result or "", [node.result for node in nodes])

    def _finish_phi(self, label: str, phi: IrInstruction, nodes: list[Node]) -> None:
        incoming = dict(zip(phi.labels, phi.operands, strict=True))
        for block, source in self._edges[label].items():
            self._values.start(code := Code(phi.line))
            if source not in incoming:
                raise IrError(f"this `phi` has no value for `%{source}`")
            for node, value in zip(nodes, self._values.parts(incoming[source]), strict=True):
                node.operands += [value, block.name]
            end = len(block.nodes) - sum(each.opcode in _BRANCHES for each in block.nodes[-2:])
            block.nodes[end:end] = code.nodes

    def _instruction(self, instruction: IrInstruction) -> None:
        opcode, name = instruction.opcode, instruction.result
        if opcode == "ret":
            self._return(instruction)
        elif opcode == "unreachable":
            self._routine.blocks[-1].successors = []
        elif opcode == "br":
            self._branch(instruction)
        elif opcode == "switch":
            self._switch(instruction)
        elif opcode == "indirectbr":
            self._jump_indirectly(instruction)
        elif opcode == "alloca":
            if address := self._operations.allocate(
                instruction, name or "", is_in_entry=self._label == self._entry
            ):
                self._values.define(name or "", [address])
        else:
            results = self._results(instruction)
            if name:
                self._values.define(name, results)

    def _results(self, instruction: IrInstruction) -> list[Value]:
        operations = self._operations
        if instruction.opcode == "call":
            return translate_call(operations, self._variadics, instruction)
        if is_atomic(instruction):
            return Atomics(operations, self._open_block, instruction).translate()
        if instruction.opcode in ("load", "store"):
            return access(operations, instruction)
        if is_about_aggregates(operations, instruction):
            return rearrange(operations, instruction)
        return [operations.operation(instruction)]

    def _return(self, instruction: IrInstruction) -> None:
        if instruction.type != self._header.result:
            raise IrError(f"this function returns `{self._header.result}`, not `{instruction.type}`")
        extension, parts = extension_of(self._header.before), self._operations.layout.parts(instruction.type)
        values = [value for each in instruction.operands for value in self._values.parts(each)]
        results = [
            Returned(value, offset, extension) for value, (_, offset) in zip(values, parts, strict=True)
        ]
        self._convention.leave(self._values.code, self._arrival, results)

    def _go(self, label: str, condition: Value | None = None) -> None:
        self._edges[label][self._routine.blocks[-1]] = self._label
        if condition:
            self._jumps.append((self._values.code.emit("G_BRCOND", condition), label))
        elif label != self._following.get(self._label):
            self._jumps.append((self._values.code.emit("G_BR"), label))

    def _jump_indirectly(self, instruction: IrInstruction) -> None:
        block = self._routine.blocks[-1]
        self._values.code.emit("G_BRINDIRECT", self._operations.pointer(instruction.operands[0]))
        self._indirect_jumps.append((block, instruction.labels))
        for label in instruction.labels:
            self._edges[label][block] = self._label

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
