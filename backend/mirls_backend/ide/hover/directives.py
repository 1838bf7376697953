"""What a CFI directive tells an unwinder."""

from mirls_backend.analyses.frame.directives import argument_bytes, directive_of
from mirls_backend.facets.frame_code import FrameCode
from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.markdown import code, counted, paragraphs
from mirls_backend.model import Cfi, Instruction, Target

# `{N}` is operand N of the directive.
_DIRECTIVES = {
    "def_cfa": "From here on, the CFA is {0} plus {1}.",
    "def_cfa_register": "From here on, the CFA is computed from {0}, with the offset that it had.",
    "def_cfa_offset": "From here on, the CFA is at offset {0} from the register that it is computed from.",
    "adjust_cfa_offset": "Adds {0} to the offset of the CFA from the register that it is computed from.",
    "llvm_def_aspace_cfa": "From here on, the CFA is {0} plus {1}, in address space {2}.",
    "offset": "The caller's value of {0} is saved in memory, at offset {1} from the CFA.",
    "rel_offset": "The caller's value of {0} is saved at offset {1} from the register of the CFA.",
    "register": "The caller's value of {0} is saved in {1}.",
    "same_value": "{0} is unchanged: it holds the same value as in the caller.",
    "restore": "Restores the rule that {0} had on entry, as after the epilogue has reloaded it.",
    "undefined": "The caller's value of {0} cannot be recovered.",
    "remember_state": "Saves all the present rules on a stack, for a later `restore_state`.",
    "restore_state": "Goes back to the rules that the last `remember_state` saved.",
    "escape": "Raw bytes of DWARF, for a rule that no other directive can state.",
    "window_save": "The register window has turned: the caller's outputs are now the inputs.",
    "negate_ra_sign_state": "Toggles whether the return address is signed by pointer authentication.",
    "negate_ra_sign_state_with_pc": "Toggles whether the return address is signed, using the PC.",
    "llvm_register_pair": "The caller's value of {0} is saved in {1} and {3}, of {2} and {4} bits.",
    "llvm_vector_registers": "{0} is saved in lanes: each is a register, a lane and its bits.",
    "llvm_vector_offset": "The lanes of {0} that {2} selects are saved at offset {4} from the CFA.",
    "llvm_vector_register_mask": "The lanes of {0} that {3} selects are saved in {1}.",
}
_CFA = "The CFA, or canonical frame address, is a fixed place, usually the caller's stack pointer."


def describe_directive(cursor: Cursor) -> str:
    """Empty unless the cursor is on a `CFI_INSTRUCTION` with a directive."""
    instruction = cursor.instruction
    directive = instruction.operands[0] if instruction and instruction.operands else None
    if instruction is None or not isinstance(directive, Cfi) or "<mcsymbol" in directive.text:
        return ""
    kind, *operands = directive.text.replace(",", " ").split()
    sentence = _DIRECTIVES[kind].format(*map(code, operands))
    if kind == "escape" and cursor.function.is_sound(instruction):
        sentence += _escaped_rule(cursor.target, instruction)
    return paragraphs(f"CFI directive {code(kind)}: {sentence}", _CFA if "CFA" in sentence else "")


def _escaped_rule(target: Target, instruction: Instruction) -> str:
    if (size := argument_bytes(instruction)) is not None:
        return f" These say that {counted(size, 'byte')} of arguments are on the stack."
    rule = directive_of(instruction.operands[0].text, FrameCode.of(target))
    if rule.kind not in ("def_cfa", "offset"):
        return ""
    distance = f"{rule.offset:+}" + (" and a multiple of the vector length" if rule.scaled else "")
    register = f"DWARF register {rule.register}"
    if rule.kind == "def_cfa":
        return f" These say that the CFA is at {distance} from {register}."
    return f" These say that {register} is saved at {distance} from the CFA."
