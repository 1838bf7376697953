"""How RISC-V's pseudos have changed, where the tables leave it open."""

import re
from collections.abc import Sequence
from typing import ClassVar

from mirls_backend.analyses.fresh_names import first_free_number
from mirls_backend.facets.history import History
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.model.changes import InsertLines, Replace
from mirls_backend.model.findings import Fix, upgrade
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.tables.versions import RISCV_STRICT_IMMEDIATES_SINCE

# A mask's pseudo was named after the group of 8-bit elements that it fits, and now after its bits a lane.
_MASK_RATIOS = {"MF8": 64, "MF4": 32, "MF2": 16, "M1": 8, "M2": 4, "M4": 2, "M8": 1}
_HAD_TWO_ZEROS = ("MRET", "SRET", "DRET", "WFI", "SFENCE_W_INVAL", "SFENCE_INVAL_IR")
_TAIL_AGNOSTIC = "1"
_MOST_IN_VSETIVLI = 31
_MOST_IN_ADDI = 2047
_BRANCHES = ("BNE", "BEQ", "BGE", "BLT", "BGEU", "BLTU")
"""By the number of a condition, the branch that is taken where it fails."""


class RiscVHistory(History):
    renames: ClassVar = {"vm": "vr"}
    respellings: ClassVar = {
        **{rf"(PseudoVM\w+_MM)_{group}": rf"\1_B{ratio}" for group, ratio in _MASK_RATIOS.items()},
        r"(PseudoVF[NW]?CVT)_RM(_\w+)": r"\1\2",
        r"(PseudoVFMV_(?:S_FPR\d+|FPR\d+_S))_MF?\d": r"\1",
        r"PseudoRVVInitUndefM\d": "INIT_UNDEF",
        r"(Pseudo\w+)NonX7": r"\1",
        r"(AMOCAS_\w+_AQ)_RL": r"\1RL",
        r"(C_(?:ADD|LI|LUI|MV|SLLI))_HINT": r"\1",
        r"(CV_SLE)T(U?)": r"\1\2",
        r"((?:Pseudo)?V)QDOT(\w*)": r"\1DOT4A\2",
    }

    def neutral_value(self, tables: Subtarget, opcode: Opcode, index: int) -> str | None:
        # A masked comparison kept its masked-off lanes, and the tail of a mask is never kept.
        is_comparison = re.fullmatch(r"PseudoVM[SF](?:EQ|NE|[LG][TE]U?)_\w+_MASK", opcode.name)
        if is_comparison and index == len(opcode.operands) - 1:
            return _TAIL_AGNOSTIC
        if opcode.name in _HAD_TWO_ZEROS:
            return "$x0"
        return super().neutral_value(tables, opcode, index)

    def replacement(self, name: str, inputs: Sequence[str]) -> str | None:
        """This one has got a pseudo for each width of element."""
        widths = {"5": 32, "6": 64}
        width = widths.get(inputs[-2].split()[0]) if len(inputs) > 1 else None
        is_split = width and re.fullmatch(r"PseudoVSHA2MS_VV_MF?\d", name)
        return f"{name}_E{width} {', '.join(inputs)}" if is_split else None

    def heir_of(self, instruction: Instruction) -> str | None:
        """`vsetvli x0, x0` has got a pseudo of its own."""
        keeps_length = instruction.opcode.name == "PseudoVSETVLIX0" and instruction.operands[0].text == "$x0"
        return "PseudoVSETVLIX0X0" if keeps_length else None

    def upgrade_of(self, function: Function, instruction: Instruction) -> Fix | None:
        if instruction.operation.explicit_count != len(instruction.opcode.operands):
            return None
        return _with_length_in_a_register(function, instruction) or _with_the_comparison_last(
            function, instruction
        )


def _with_length_in_a_register(function: Function, instruction: Instruction) -> Fix | None:
    """llc used to load a length that `vsetivli` cannot hold."""
    if instruction not in (lengths := _long_lengths(function)):
        return None
    index, ordinal = lengths[instruction]
    name = f"%{first_free_number(function) + ordinal}"
    load = InsertLines(instruction, [f"{name}:gprnox0 = ADDI $x0, {instruction.immediate(index)}"])
    return upgrade("Put the length in a register", load, Replace((instruction, index), name))


@analysis
def _long_lengths(function: Function) -> dict[Instruction, tuple[int, int]]:
    """Each with its operand's index, and a number of its own."""
    tables = function.target.tables
    found: dict[Instruction, tuple[int, int]] = {}
    if tables.llvm_version < RISCV_STRICT_IMMEDIATES_SINCE or function.has_no_virtuals:
        return found
    sample = tables.opcode("PseudoVADD_VV_M1")
    length_type = sample.operands[4].type if sample and len(sample.operands) > 4 else None
    for instruction in function.instructions():
        for index, operand in enumerate(instruction.opcode.operands[: len(instruction.operands)]):
            value = instruction.immediate(index) if operand.type == length_type else None
            if value is not None and _MOST_IN_VSETIVLI < value <= _MOST_IN_ADDI:
                found[instruction] = index, len(found)
    return found


def _with_the_comparison_last(function: Function, instruction: Instruction) -> Fix | None:
    """A conditional move began with its comparison. That now ends it, with a branch for the condition."""
    opcode, operands = instruction.opcode, instruction.operands
    count = len(opcode.operands)
    condition = instruction.immediate(3) if opcode.name.startswith("PseudoCC") and count > 4 else None
    if condition not in range(len(_BRANCHES)) or opcode.operands[1].tied_to is None:
        return None
    assert condition is not None
    branch = function.target.tables.opcode(_BRANCHES[condition])
    if not (branch and instruction.register(1) and instruction.register(2) and instruction.register(4)):
        return None
    new = [*map(str, operands[4:count]), str(branch.number), str(operands[1]), str(operands[2])]
    changes = (Replace((instruction, index), text) for index, text in enumerate(new, 1))
    return upgrade("Put the comparison last", *changes)
