"""The inputs that may change places."""

from collections.abc import Sequence

from mirls_backend.facets.commuting import Commuted, Commuting, Pair
from mirls_backend.model import Function, Immediate, Instruction
from mirls_backend.tables import Opcode
from mirls_grammar.lazy_pattern import lazy_pattern

_SYMMETRIC = lazy_pattern(
    r"ADDW?|AND|OR|XN?OR|MUL(W|HU?)?|M(AX|IN)U?|CLMUL[HR]?|BEQ|BNE|TH_MUL[AS][HW]?"
    r"|F(ADD|MUL|EQ|M(AX|IN)M?|N?M(ADD|SUB))_[HSDQ](_INX|_IN32X)?"
    r"|PseudoV((W|A|S)?ADDU?|AND|X?OR|M(AX|IN)U?|MUL(HU?)?|WMULU?|SMUL|MS(EQ|NE)|MACC|NMSAC|WMACCU?|M?ADC"
    r"|FW?(ADD|MUL)|FM(AX|IN)|MF(EQ|NE)|FW?N?M(ACC|SAC))_VVM?_\w+"
    r"|PseudoVM(N?AND|N?OR|XN?OR)_MM_\w+"
)
_SELECTION = lazy_pattern(r"Select_\w+_Using_CC_GPR|PseudoCCMOVGPR(NoX0)?")
_CONDITION, _CHOICES = 3, (4, 5)
_CONDITIONS = range(6)
"""Equal, less and unsigned less, each followed by its opposite."""


class RiscvCommuting(Commuting):
    def pairs(self, opcode: Opcode) -> Sequence[Pair]:
        # A tied input is an accumulator, or supplies the elements that are not computed.
        inputs = [
            index
            for index, operand in enumerate(opcode.operands)
            if index >= opcode.num_defs and operand.register_class and operand.tied_to is None
        ]
        if len(inputs) < 2:
            return ()
        if _SELECTION.fullmatch(opcode.name):
            is_usual = len(opcode.operands) == 6 and opcode.operands[_CONDITION].register_class is None
            return [_CHOICES] if is_usual else ()
        return [(inputs[0], inputs[1])] if _SYMMETRIC.fullmatch(opcode.name) else ()

    def commuted(self, function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
        if not _SELECTION.fullmatch(instruction.opcode.name):
            return Commuted()
        condition = instruction.immediate(_CONDITION)
        if condition is None or condition not in _CONDITIONS:
            return f"the condition `{instruction.operands[_CONDITION]}` has no known opposite"
        return Commuted(operands={_CONDITION: Immediate(condition ^ 1)})
