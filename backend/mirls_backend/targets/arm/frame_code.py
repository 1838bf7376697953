"""What ARM and Thumb code does with the stack."""

import re

from mirls_backend.facets.accesses import Access
from mirls_backend.facets.branches import Branches
from mirls_backend.facets.frame_code import Condition, FrameCode, Operands
from mirls_backend.facets.frame_steps import (
    Assign,
    Compute,
    Leave,
    Literal,
    Step,
    Steps,
    Sum,
    Transfer,
    constant,
    in_a_row,
    move,
    pops,
    pushes,
)
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.tables import Register
from mirls_backend.targets.arm.addresses import address_parts, mode_of

_ALWAYS = 14
_WORD = 4


class ArmFrameCode(FrameCode):
    unusual_returns = r"ERET|t2RFE\w+"
    flags = "cpsr"
    general, link = "gpr", "lr"

    def condition(self, instruction: Instruction) -> Condition | None:
        index = Branches.of(self.target).condition_index(instruction.opcode)
        code = None if index is None else instruction.immediate(index)
        return None if code is None or code == _ALWAYS else Condition(code >> 1, bool(code & 1))

    def is_ordinary_call(self, instruction: Instruction) -> bool:
        """Nothing unwinds out of non-secure code."""
        return super().is_ordinary_call(instruction) and instruction.opcode.name != "tBLXNSr"

    def is_idle(self, operands: Operands) -> bool:
        return operands.name == "t2IT"

    def literal(self, function: Function, name: str) -> str | None:
        islands = _islands(function)
        return function.header.constants.get(islands.get(name, "") if islands else name)

    def address(self, operands: Operands, access: Access) -> Sum | None:
        if re.fullmatch(r"t(LD|ST)R\w*r", operands.name):
            return Sum(operands.register(1), 0, operands.register(2))
        return super().address(operands, access)

    def _add_words(self, operands: Operands) -> Steps:
        return self.add_number(operands, _sign(operands) * _WORD)

    def _add_short_number(self, operands: Operands) -> Steps:
        """Thumb1 has the flags as its second result."""
        return (
            Assign(operands.register(0), Sum(operands.register(2), _sign(operands) * operands.number(3))),
        )

    def _add_short(self, operands: Operands) -> Steps:
        total = Sum(operands.register(2), 0, operands.register(3), _sign(operands))
        return (Assign(operands.register(0), total),)

    def _load_byte(self, operands: Operands) -> Steps:
        return (constant(operands.register(0), operands.number(2)),)

    def _shift(self, operands: Operands) -> Steps:
        return (
            Assign(operands.register(0), Sum(None, 0, operands.register(2), 1 << operands.number(3) % 32)),
        )

    def _negate(self, operands: Operands) -> Steps:
        return (Assign(operands.register(0), Sum(None, 0, operands.register(2), -1)),)

    def _move_top(self, operands: Operands) -> Steps:
        top = operands.number(2) << 16
        return (Compute(operands.register(0), operands.register(1), lambda value: value & 0xFFFF | top),)

    def _load_literal(self, operands: Operands) -> Steps:
        return (Literal(operands.register(0), operands.instruction.operands[1].text),)

    def _push(self, operands: Operands) -> Steps:
        return pushes(self.stack_pointer, _in_order(operands.registers_from(2)), _WORD)

    def _pop(self, operands: Operands) -> Steps:
        return self._ending(operands, pops(self.stack_pointer, _in_order(operands.registers_from(2)), _WORD))

    def _transfer_many(self, operands: Operands) -> Steps:
        name = operands.name
        is_updating = name.endswith(("_UPD", "_RET"))
        base, registers = operands.register(is_updating), _in_order(operands.registers_from(3 + is_updating))
        size, is_store = 8 if "MD" in name and name.startswith("V") else _WORD, "STM" in name
        mode, total = name.partition("_")[0][-2:], size * len(registers)
        if is_updating and mode == "DB" and is_store:
            return pushes(base, registers, size)
        start = {"IA": 0, "IB": size, "DA": size - total, "DB": -total}[mode]
        update = [move(base, total if mode[0] == "I" else -total)] * is_updating
        return self._ending(operands, [*in_a_row(is_store, registers, Sum(base, start), size), *update])

    def _ending(self, operands: Operands, steps: list[Step]) -> Steps:
        return [*steps, Leave(self.named("pc"))] if operands.instruction.opcode.is_return else steps

    def _transfer_pair(self, operands: Operands) -> Steps | None:
        opcode = operands.instruction.opcode
        (places, number), mode = address_parts(opcode), mode_of(opcode)
        if not (mode and mode.to_bytes and number) or any(map(operands.optional_register, places[1:])):
            return None
        start = Sum(operands.register(places[0]), mode.to_bytes(operands.number(number)))
        return in_a_row(opcode.may_store, [operands.register(0), operands.register(1)], start, _WORD)

    def _transfer_updating(self, operands: Operands) -> Steps:
        is_store, base = "STR" in operands.name, operands.register(2)
        if operands.name.endswith("POST_IMM"):
            size = operands.number(4) & 0x1FFF
            distance = 0x1000 - size if size & 0x1000 else size
        else:
            distance = operands.number(3)
        steps: list[Step] = [
            move(base, distance),
            Transfer(is_store, operands.register(is_store), Sum(base), _WORD),
        ]
        return steps if "_PRE" in operands.name else steps[::-1]

    def _return_by(self, operands: Operands) -> Steps:
        return (Leave(operands.register(0)),)

    def _call(self, operands: Operands) -> Steps | None:
        """Windows's probe turns a count of words into bytes."""
        size = self.named("r4")
        return (Assign(size, Sum(None, 0, size, _WORD)),) if operands.symbol == "__chkstk" else None

    readers = (
        (r"(t2?)?MOVr|MOVr_TC|tMOVSr", FrameCode.copy),
        (r"(t2)?MOVi(16|32imm)?|tMOVi32imm", FrameCode.load_number),
        (r"(t2)?MOVTi16", _move_top),
        (r"tMOVi8", _load_byte),
        (r"tLDRpci|t2LDRpci|LDRcp", _load_literal),
        (r"ADDri|t2ADD(ri|spImm)(12)?", FrameCode.add_number),
        (r"SUBri|t2SUB(ri|spImm)(12)?", FrameCode.subtract_number),
        (r"(t2)?ADDrr|tADD(hirr|rSP|spr)", FrameCode.add),
        (r"(t2)?SUBrr", FrameCode.subtract),
        (r"t(ADD|SUB)spi|tADDrSPi", _add_words),
        (r"t(ADD|SUB)i[38]", _add_short_number),
        (r"t(ADD|SUB)rr", _add_short),
        (r"tLSLri", _shift),
        (r"tRSB", _negate),
        (r"tPUSH", _push),
        (r"tPOP(_RET)?", _pop),
        (r"((t2?)?(LD|ST)M|V(LD|ST)M[DS])(IA|IB|DA|DB)(_UPD|_RET)?", _transfer_many),
        (r"(LD|ST)RD|t2(LD|ST)RDi8", _transfer_pair),
        (r"t2(LD|ST)R_(PRE|POST)|(LD|ST)R_(PRE|POST)_IMM", _transfer_updating),
        (r"tBX_RET_vararg", _return_by),
        (r"tBL", _call),
    )


def _sign(operands: Operands) -> int:
    return -1 if "SUB" in operands.name else 1


def _in_order(registers: list[Register]) -> list[Register]:
    """The machine goes by their numbers, however they are listed."""
    return sorted(registers, key=lambda register: register.encoding)


@analysis
def _islands(function: Function) -> dict[str, str]:
    """Once constants are placed among the code, loads name the copy, which names the constant."""
    blocks = (block for block in function.blocks if "CONSTPOOL_ENTRY" in block.opcode_names)
    return {
        f"%const.{each.immediate(0)}": each.operands[1].text
        for block in blocks
        for each in block.instructions
        if each.opcode.name == "CONSTPOOL_ENTRY" and each.operands[1:]
    }
