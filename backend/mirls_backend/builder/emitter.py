"""Appends any instruction to a block."""

from collections.abc import Sequence
from typing import Union

from mirls_backend.builder.draft import BlockDraft, FunctionDraft
from mirls_backend.builder.reading import one_piece, read_operation
from mirls_backend.builder.values import BuildError, Register, Result
from mirls_backend.model import LiveIn, Operation, RegisterOperand, Successor, VirtualRegister
from mirls_backend.readers.body.operations import unlisted_implicit_operands

Input = Union[Register, int, str, "Emitter"]
"""A register, an immediate, a block, or any operand as MIR spells it."""


class Emitter:
    def __init__(self, draft: FunctionDraft, block: BlockDraft) -> None:
        self._draft = draft
        self._block = block

    def __str__(self) -> str:
        return f"%bb.{self._block.number}"

    def add_live_in(self, register: str) -> None:
        """`register` is physical, as in `$r2d`."""
        physicals = read_operation(
            self._draft.target, "KILL", inputs=[one_piece("livein", register)]
        ).physicals
        if not physicals or physicals[0][1].physical is None:
            raise BuildError(f"`{register}` is not a physical register")
        live_in = LiveIn(physicals[0][1].physical)
        if live_in not in self._block.live_ins:
            self._block.live_ins.append(live_in)

    def add_successor(self, block: "Emitter") -> None:
        """A block that is given none has those that its branches name, and the next if it falls through."""
        successor, listed = Successor(self._own(block).number), self._block.successors or []
        if successor not in listed:
            self._block.successors = [*listed, successor]

    def emit(
        self,
        opcode: str,
        *inputs: Input,
        results: Sequence[Result] | None = None,
        memory: str | Sequence[str] = (),
        flags: Sequence[str] = (),
    ) -> tuple[Register, ...]:
        """Appends an instruction, with its implicit operands, and gives the virtual registers it defines.

        Without `results`, each is a new register of the class that the opcode demands. `memory` is one or
        more memory operands, such as `(load (s64))`; `flags` are such as `nsw` and `frame-setup`.
        """
        draft = self._draft
        with draft.atomically():
            head = one_piece("head", " ".join([*flags, opcode]))
            wanted = self._default_results(opcode) if results is None else results
            defined = [self._result(result) for result in wanted]
            accesses = [memory] if isinstance(memory, str) else memory
            operation = read_operation(
                draft.target,
                head,
                [_as_result(result) for result in defined],
                [self._input(operand) for operand in inputs],
                [one_piece("memory_operand", access) for access in accesses],
            )
            draft.append(self._block, _with_implicit_operands(operation))
        return tuple(Register(virtual) for virtual in defined if isinstance(virtual, VirtualRegister))

    def value(
        self,
        opcode: str,
        *inputs: Input,
        result: Result | None = None,
        memory: str | Sequence[str] = (),
        flags: Sequence[str] = (),
    ) -> Register:
        """As `emit`, for an instruction that defines one virtual register."""
        with self._draft.atomically():
            results = None if result is None else [result]
            defined = self.emit(opcode, *inputs, results=results, memory=memory, flags=flags)
            if len(defined) != 1:
                raise BuildError(
                    f"`{opcode}` defines {len(defined)} virtual registers here; use `emit`", None, 0
                )
        return defined[0]

    def _default_results(self, name: str) -> list[Result]:
        opcode = read_operation(self._draft.target, name).opcode
        classes = [operand.register_class for operand in opcode.operands[: opcode.num_defs]]
        if None in classes:
            index = classes.index(None)
            raise BuildError(
                f"operand {index} of `{name}` is a result that needs a type or class", None, index
            )
        return [register_class.name for register_class in classes if register_class]

    def _result(self, result: Result) -> VirtualRegister | str:
        """A string is a register as MIR spells it."""
        if isinstance(result, Register):
            return self._virtual(result)
        return (
            one_piece("register", result)
            if "$" in result or "%" in result
            else self._draft.add_virtual(result)
        )

    def _input(self, operand: Input) -> str:
        if isinstance(operand, Register):
            return self._virtual(operand).name
        if isinstance(operand, Emitter):
            return f"%bb.{self._own(operand).number}"
        return str(int(operand)) if isinstance(operand, int) else one_piece("argument", operand)

    def _virtual(self, register: Register) -> VirtualRegister:
        if not isinstance(register, Register):
            raise BuildError(f"expected a virtual register, not {register!r}")
        if self._draft.virtuals.get(str(register)) is not register._virtual:
            raise BuildError(f"`{register}` belongs to another function")
        return register._virtual

    def _own(self, block: "Emitter") -> BlockDraft:
        if block._draft is not self._draft:
            raise BuildError(f"`{block}` belongs to another function")
        return block._block


def _as_result(result: VirtualRegister | str) -> str:
    if isinstance(result, str):
        return result
    return str(RegisterOperand(result.name, annotation=result.annotation, type=result.type))


def _with_implicit_operands(operation: Operation) -> Operation:
    """Reading has added those that llc insists on; a call's and a return's are added here."""
    operands = [*operation.operands, *unlisted_implicit_operands(operation)]
    return Operation.of(
        operation.opcode, operands, operation.memory_operands, operation.flags, operation.trailers
    )
