"""One target's opcodes, decoded on demand."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mirls_backend.tables.opcode import Opcode, OperandInfo

if TYPE_CHECKING:
    from mirls_backend.tables.names import TargetNames
    from mirls_backend.tables.registers import RegisterFile


class OpcodeSet:
    """Shared by all subtargets that agree on registers and on the classes of operands."""

    def __init__(self, target: TargetNames, registers: RegisterFile, variant: int) -> None:
        self._target = target
        self._tables = target.tables
        self._registers = registers
        self._variant = variant
        self._opcodes: dict[str, Opcode] = {}
        self._operands: dict[int, OperandInfo] = {}
        self.unknown = self._unknown()
        """Stands for an opcode that has been reported: it has no operands and no properties."""

    def _unknown(self) -> Opcode:
        opcode = Opcode()
        opcode.name = opcode.mnemonic = ""
        opcode.number = opcode.num_defs = opcode.size = opcode.ts_flags = opcode.scheduling_class = 0
        opcode.operands = opcode.implicit_defs = opcode.implicit_uses = ()
        self._set_flags(opcode, 0)
        opcode.is_variadic = True
        return opcode

    def opcode(self, name: str) -> Opcode | None:
        opcode = self._opcodes.get(name)
        if opcode is None:
            number = self._target.opcode_number(name)
            if number is not None:
                opcode = self._opcodes[name] = self._decode(name, number)
        return opcode

    def _decode(self, name: str, number: int) -> Opcode:
        tables = self._tables
        opcode = Opcode()
        opcode.name = name
        opcode.number = number
        signature, traits, opcode.scheduling_class, opcode.mnemonic = tables.row("opcodes", number)
        opcode.num_defs, operands, defs, uses = tables.row("signatures", signature)
        opcode.operands = tuple(map(self._operand, operands))
        opcode.implicit_defs = tuple(map(self._registers.register_at, defs))
        opcode.implicit_uses = tuple(map(self._registers.register_at, uses))
        flags, opcode.ts_flags, opcode.size = tables.row("traits", traits)
        self._set_flags(opcode, flags)
        return opcode

    def _set_flags(self, opcode: Opcode, flags: int) -> None:
        opcode.is_debug = opcode.name.startswith("DBG_")
        opcode.is_phi = opcode.name in ("PHI", "G_PHI")
        for flag, is_set in self._target.opcode_flags(flags):
            setattr(opcode, flag, is_set)

    def _operand(self, number: int) -> OperandInfo:
        operand = self._operands.get(number)
        if operand is None:
            operand = self._operands[number] = OperandInfo()
            row = self._tables.row("operands", number)
            operand.type, operand.kind, operand.type_index, operand.tied_to, flags, classes = row
            operand.register_class = self._registers.optional_class(classes[self._variant])
            operand.is_early_clobber = bool(flags & 2)
            operand.is_predicate = bool(flags & 4)
            operand.is_optional_def = bool(flags & 8)
        return operand
