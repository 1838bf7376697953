"""Appends any instruction to a block."""

from collections.abc import Sequence

from mirls_backend.builder.draft import Draft
from mirls_backend.builder.values import BuildError, Input, Register, Result
from mirls_backend.model import Block, LiveIn, Operation, RegisterOperand, VirtualRegister
from mirls_backend.readers.body.operations import unlisted_implicit_operands
from mirls_grammar.body import Piece, parse_piece, tokens_of


class Emitter:
    def __init__(self, draft: Draft, block: Block) -> None:
        self._draft = draft
        self._block = block

    def __str__(self) -> str:
        return str(self._block)

    def add_live_in(self, register: str) -> None:
        """`register` is physical, as in `$r2d`."""
        physicals = self._draft.read(f"KILL {_one('livein', register)}").physicals
        if not physicals or physicals[0][1].physical is None:
            raise BuildError(f"`{register}` is not a physical register")
        live_in = LiveIn(physicals[0][1].physical)
        if live_in not in self._block.live_ins:
            self._block.live_ins.append(live_in)

    def add_successor(self, block: "Emitter") -> None:
        """A block that is given none has those that its branches name, and the next if it falls through."""
        if self._own(block) not in self._block.successors:
            self._block.successors.append(block._block)

    def _list_no_successors(self) -> None:
        """Without an empty list, llc would take the block to fall through."""
        self._block.successor_lines = [-1]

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
            head = _one("head", " ".join([*flags, opcode]))
            wanted = self._default_results(opcode) if results is None else results
            defined = [self._result(result) for result in wanted]
            line = f"{', '.join(map(_as_result, defined))} = {head}" if defined else head
            line += " " + ", ".join(map(self._input, inputs))
            if accesses := [memory] if isinstance(memory, str) else memory:
                line += " :: " + ", ".join(_one("memory_operand", access) for access in accesses)
            draft.append(self._block, _with_implicit_operands(draft.read(line)))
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
        opcode = self._draft.read(name).opcode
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
        return _one("register", result) if "$" in result or "%" in result else self._draft.add_virtual(result)

    def _input(self, operand: Input) -> str:
        if isinstance(operand, Register):
            return self._virtual(operand).name
        if isinstance(operand, Emitter):
            return str(self._own(operand))
        return str(int(operand)) if isinstance(operand, int) else _one("argument", operand)

    def _virtual(self, register: Register) -> VirtualRegister:
        if not isinstance(register, Register):
            raise BuildError(f"expected a virtual register, not {register!r}")
        if self._draft.function.virtuals.get(str(register)) is not register._virtual:
            raise BuildError(f"`{register}` belongs to another function")
        return register._virtual

    def _own(self, block: "Emitter") -> Block:
        if block._draft is not self._draft:
            raise BuildError(f"`{block}` belongs to another function")
        return block._block


def _one(kind: Piece, text: str) -> str:
    """Text from the caller is one piece of the instruction, and cannot become more."""
    tokens = tokens_of(text) if isinstance(text, str) and text.isprintable() else []
    if not tokens or parse_piece(kind, text) is None:
        what = {"head": "an opcode with its flags", "argument": "an operand"}.get(kind, f"a {kind}")
        raise BuildError(f"{text!r} is not {what.replace('_', ' ')}")
    return text[: tokens[-1].start_pos + len(tokens[-1])]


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
