"""What scalar pseudos become."""

from mirls_backend.tables import Opcode, Subtarget
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_CSR_NUMBERS = {"FFLAGS": 1, "FRM": 2, "FCSR": 3, "VXRM": 10, "VL": 0xC20, "VLENB": 0xC22}
_CSR_ACCESS = lazy_pattern(r"(?:Pseudo)?(Read|Write|Swap|Set|Clear)([A-Z]+)(Imm)?")
_CSR_FORMS = {
    "Read": "CSRRS A {csr} zero",
    "Write": "CSRRW{i} zero {csr} A",
    "Swap": "CSRRW{i} A {csr} B",
    "Set": "CSRRS{i} zero {csr} A",
    "Clear": "CSRRC{i} zero {csr} A",
}
_REGISTER_CLASS = lazy_pattern(r"(?<=[a-zD])(NonX7|X7)$|(X0)+$")
_LOWERED = {
    "PseudoRET": "JALR zero ra 0",
    "PseudoBR": "JAL zero A",
    "PseudoBRIND": "JALR zero A B",
    "PseudoCALLIndirect": "JALR ra A 0",
    "PseudoTAILIndirect": "JALR zero A 0",
    "PseudoVSETVLI": "VSETVLI A B C",
    "PseudoVSETIVLI": "VSETIVLI A B C",
    "PseudoMovAddr": "LUI A B; ADDI A A C",
    "PseudoMV_FPR16INX": "ADDI A B 0",
    "PseudoMV_FPR32INX": "ADDI A B 0",
    "PseudoVMCLR_M": "VMXOR_MM A A A",
    "PseudoVMSET_M": "VMXNOR_MM A A A",
}


def lowered(name: str) -> list[str]:
    """The instructions that a pseudo surely becomes, with `A`, `B` and `C` for its first operands."""
    if (access := _CSR_ACCESS.fullmatch(name)) and access[2] in _CSR_NUMBERS:
        return [_CSR_FORMS[access[1]].format(csr=_CSR_NUMBERS[access[2]], i="I" if access[3] else "")]
    found = _LOWERED.get(name[:13] if name.startswith("PseudoVM") else _REGISTER_CLASS.sub("", name))
    return found.split("; ") if found else []


class Predicated(NamedTuple):
    """An operation that a short branch may skip. The numbers are those of operands."""

    real: Opcode | None
    """None for a copy."""
    inputs: range
    otherwise: int
    lhs: int
    condition: int


def predicated(tables: Subtarget, opcode: Opcode) -> Predicated | None:
    """From LLVM 23 on, the comparison comes last."""
    name, count = opcode.name.removeprefix("PseudoCC"), len(opcode.operands)
    real = tables.opcode(name) if name != opcode.name else None
    if count != (len(real.operands) + 4 if real else 6 if name.startswith("MOVGPR") else None):
        return None
    if opcode.operands[1].tied_to is None:
        return Predicated(real, range(5, count), otherwise=4, lhs=1, condition=3)
    return Predicated(real, range(2, count - 3), otherwise=1, lhs=count - 2, condition=count - 3)
