"""The instructions that a pseudo with no encoding of its own is sure to become."""

from collections.abc import Sequence

from mirls_backend.facets.symbols import Unprintable
from mirls_backend.model import Immediate, Instruction, Mnemonic, Operand, RegisterOperand
from mirls_backend.tables import Register
from mirls_backend.targets.amdgpu.constants import Constants, signed
from mirls_backend.targets.amdgpu.decoding.waiting import value_at
from mirls_backend.targets.amdgpu.isa import BUFFER, DS, FLAT, Isa
from mirls_grammar.lazy_pattern import lazy_pattern

Lowered = list[tuple[str, Sequence[Operand]]]

_SAME_AS = {
    "SI_CALL": "S_SWAPPC_B64",
    "SI_TCRETURN": "S_SETPC_B64",
    "SI_TCRETURN_GFX": "S_SETPC_B64",
    "SI_TCRETURN_CHAIN": "S_SETPC_B64",
    "S_SETPC_B64_return": "S_SETPC_B64",
    "SI_SPILL_S32_TO_VGPR": "V_WRITELANE_B32",
    "SI_RESTORE_S32_FROM_VGPR": "V_READLANE_B32",
    "V_MOV_B32_indirect_read": "V_MOV_B32_e32",
    "V_MOV_B32_indirect_write": "V_MOV_B32_e32",
}
_SHORT_ACCESS = lazy_pattern(r"(\w+?_(?:[SU]?BYTE|SHORT|[BIU]8|[BU]16|FORMAT))(_D16)?(\w*?)_t16(\w*)")


def same_as(name: str) -> str:
    """The opcode that one is renamed to, with the same operands; otherwise itself."""
    return _SAME_AS.get(name) or name.removesuffix("_term")


def lowered(isa: Isa, instruction: Instruction) -> Lowered:
    opcode = instruction.opcode
    name, operands = opcode.name, [*instruction.operands[: len(opcode.operands)]]
    if (
        operands
        and isinstance(operands[0], Mnemonic)
        and (value := value_at(isa, instruction, 0)) is not None
    ):
        operands[0] = Immediate(value)
    if opcode.is_pseudo and "_t16" in name and (opcode.ts_flags & (DS | FLAT | BUFFER) or "_MIX_" in name):
        return _with_half(isa, instruction, operands)
    if expand := _EXPANSIONS.get(name):
        return expand(isa, operands)
    return [(same_as(name), operands)]


def _named(isa: Isa, name: str) -> RegisterOperand:
    return RegisterOperand(isa.tables.register(name))


def _physical(operand: Operand) -> Register:
    if not isinstance(operand, RegisterOperand) or operand.physical is None:
        raise Unprintable
    return operand.physical


def _half(operand: Operand, number: int) -> Operand:
    if isinstance(operand, Immediate):
        return Immediate(signed(operand.value >> 32 * number, 32))
    if (part := _physical(operand).subregisters.get(f"sub{number}")) is None:
        raise Unprintable
    return RegisterOperand(part)


def _with_half(isa: Isa, instruction: Instruction, operands: list[Operand]) -> Lowered:
    """The opcode depends on which half of a VGPR the value is in, and takes the whole VGPR."""
    opcode = instruction.opcode
    (index, *_) = isa.among(opcode, "vdata", "vdst", "data0")
    whole, _, half = _physical(operands[index]).name.partition("_")
    operands[index] = _named(isa, whole)
    if "_MIX_" in opcode.name:
        name = opcode.name.removesuffix("_t16").replace("MIX", "MIXHI" if half == "hi16" else "MIXLO")
        place = isa.positions(opcode)["op_sel"]
        return [(name, [*operands[:place], operands[index], *operands[place:]])]
    if (found := _SHORT_ACCESS.fullmatch(opcode.name)) is None or not half or isa.generation < 11:
        raise Unprintable
    part = "_D16_HI" if half == "hi16" else "_D16" if opcode.num_defs else ""
    name = f"{found[1]}{part}{found[3]}{found[4]}"
    return [(f"{name}_gfx9" if isa.tables.has_opcode(f"{name}_gfx9") else name, operands)]


def _mask_size(isa: Isa) -> int:
    return 32 if "wavefrontsize32" in isa.features else 64


def _return(isa: Isa, operands: list[Operand]) -> Lowered:
    return [("S_SETPC_B64", [_named(isa, "sgpr30_sgpr31")])]


def _enter_whole_wave(isa: Isa, operands: list[Operand]) -> Lowered:
    return [(f"S_OR_SAVEEXEC_B{_mask_size(isa)}", operands)]


def _enter_whole_quad(isa: Isa, operands: list[Operand]) -> Lowered:
    size = _mask_size(isa)
    mask = _named(isa, "exec_lo" if size == 32 else "exec")
    return [(f"S_MOV_B{size}", [operands[0], mask]), (f"S_WQM_B{size}", [mask, mask])]


def _restore_mask(isa: Isa, operands: list[Operand]) -> Lowered:
    return [(f"S_MOV_B{_mask_size(isa)}", operands)]


def _program_counter(isa: Isa, operands: list[Operand]) -> Lowered:
    """GFX12 does not sign-extend its 48 bits."""
    if isa.generation < 12 or "gfx1250-insts" in isa.features:
        return [("S_GETPC_B64", operands)]
    return [("S_GETPC_B64", operands), ("S_SEXT_I32_I16", [_half(operands[0], 1)] * 2)]


def _halves(name: str, operands: list[Operand]) -> Lowered:
    return [(name, [_half(operand, number) for operand in operands]) for number in (0, 1)]


def _scalar_constant(isa: Isa, operands: list[Operand]) -> Lowered:
    source = operands[1]
    if not isinstance(source, Immediate):
        raise Unprintable
    is_inline = Constants.of(isa.target).inline_name(source.value, "i64")
    if "64-bit-literals" in isa.features or is_inline or 0 <= source.value < 2**31:
        return [("S_MOV_B64", operands)]
    if -(2**31) <= source.value < 2**32:
        raise Unprintable  # Releases differ in how they take a 32-bit literal to be extended.
    return _halves("S_MOV_B32", operands)


def _vector_pair(isa: Isa, operands: list[Operand]) -> Lowered:
    if isa.has("gfx90a-insts", "gfx1250-insts"):
        raise Unprintable
    return _halves("V_MOV_B32_e32", operands)


def _copy(isa: Isa, operands: list[Operand]) -> Lowered:
    result, source = (_physical(operand).name for operand in operands)
    files = [name[:4] if name.count("gpr") == 1 and "_" not in name else "" for name in (result, source)]
    if result == source:
        raise Unprintable
    if files[0] == "vgpr" and files[1] in ("vgpr", "sgpr"):
        return [("V_MOV_B32_e32", operands)]
    if files[1] == "sgpr" and (files[0] == "sgpr" or result == "m0"):
        return [("S_MOV_B32", operands)]
    if all(name.count("sgpr") == 2 or name in ("vcc", "exec") for name in (result, source)):
        return [("S_MOV_B64", operands)]
    raise Unprintable


_EXPANSIONS = {
    "COPY": _copy,
    "SI_RETURN": _return,
    "ENTER_STRICT_WWM": _enter_whole_wave,
    "ENTER_STRICT_WQM": _enter_whole_quad,
    "EXIT_STRICT_WWM": _restore_mask,
    "EXIT_STRICT_WQM": _restore_mask,
    "S_GETPC_B64_pseudo": _program_counter,
    "S_MOV_B64_IMM_PSEUDO": _scalar_constant,
    "V_MOV_B64_PSEUDO": _vector_pair,
}
