"""What AArch64's code does with the stack."""

from mirls_backend.facets.frame_code import FrameCode, Operands
from mirls_backend.facets.frame_steps import (
    Assign,
    Compute,
    Leave,
    Step,
    Steps,
    Sum,
    Transfer,
    constant,
    in_a_row,
)
from mirls_backend.model import Function
from mirls_backend.targets.aarch64 import logical
from mirls_backend.targets.aarch64.addresses import base_position, transfer
from mirls_grammar.lazy_pattern import lazy_pattern

_RED_ZONE = 128
_VECTOR_BYTES, _PREDICATE_BYTES = 16, 2
"""For each unit of `vscale`."""
_WHOLE_EXTENSIONS = (3, 7)
_VG = 46
_SIGNS_LINK = lazy_pattern(r"(PAC|AUT)(NB)?I[AB](SP|Z|SPPC[ir]?)|XPACLRI|PAUTH_(PRO|EPI)LOGUE")


class AArch64FrameCode(FrameCode):
    unusual_returns = r"ERET\w*|DRPS"
    unwind_repair = "cfi-fixup"
    general, link = "gpr64all", "lr"
    is_alignment_fixed = True
    vector_size = (_VG, 2)

    def can_follow(self, function: Function) -> bool:
        return not any("HOM_Prolog" in block.opcode_names for block in function.blocks)

    def red_zone(self, function: Function) -> int:
        return _RED_ZONE * (function.header.target_info.get("hasRedZone") is not False)

    def is_idle(self, operands: Operands) -> bool:
        """Signed or not, the return address is the same. So is a frame pointer that Swift has marked."""
        instruction = operands.instruction
        is_marking = (
            operands.name in ("ORRXri", "ORRXrs", "ANDXri")
            and instruction.operands[0].text == instruction.operands[1].text == "$fp"
            and instruction.is_frame_code
        )
        return is_marking or _SIGNS_LINK.fullmatch(operands.name) is not None

    def _add_shifted_number(self, operands: Operands) -> Steps:
        return self.add_number(operands, _sign(operands) << (operands.number(3) & 63))

    def _add_shifted(self, operands: Operands) -> Steps:
        shift = 0 if operands.name.endswith("rr") else operands.number(3)
        return self.add(operands, _sign(operands) << shift) if 0 <= shift < 64 else ()

    def _add_extended(self, operands: Operands) -> Steps:
        kind, shift = divmod(operands.number(3), 8)
        return self.add(operands, _sign(operands) << shift) if kind in _WHOLE_EXTENSIONS else ()

    def _add_vectors(self, operands: Operands) -> Steps:
        unit = _PREDICATE_BYTES if operands.name == "ADDPL_XXI" else _VECTOR_BYTES
        return (Assign(operands.register(0), Sum(operands.register(1), scaled=unit * operands.number(2))),)

    def _vector_length(self, operands: Operands) -> Steps:
        return (Assign(operands.register(0), Sum(None, scaled=_VECTOR_BYTES * operands.number(1))),)

    def _or(self, operands: Operands) -> Steps:
        is_move = operands.register(1).is_constant and (operands.name == "ORRXrr" or not operands.number(3))
        return self.add(operands) if is_move else ()

    def _or_mask(self, operands: Operands) -> Steps:
        mask = logical.decode(operands.number(2), 64)
        return (Compute(operands.register(0), operands.register(1), mask.__or__),) if mask else ()

    def _move_wide(self, operands: Operands) -> Steps:
        value = operands.number(1) << (operands.number(2) & 63)
        value = ~value if operands.name.startswith("MOVN") else value
        return (
            constant(self.whole(operands.register(0)), value & 0xFFFFFFFF if "W" in operands.name else value),
        )

    def _move_keeping(self, operands: Operands) -> Steps:
        register, bits, shift = self.whole(operands.register(0)), operands.number(2), operands.number(3) & 63
        return (Compute(register, register, lambda value: value & ~(0xFFFF << shift) | bits << shift),)

    def _transfer(self, operands: Operands) -> Steps | None:
        opcode = operands.instruction.opcode
        moved, position = transfer(opcode.name), base_position(opcode)
        if moved is None or position is None or moved.mode == "roW":
            return None
        base, is_updating = operands.register(position), moved.mode in ("pre", "post")
        registers = [operands.register(index) for index in range(is_updating, position)]
        size = moved.size // len(registers)
        if moved.mode == "roX":
            start = Sum(
                base, 0, operands.register(position + 1), size if operands.number(position + 3) else 1
            )
        else:
            start = Sum(base, moved.unit * operands.number(position + 1))
        steps: list[Step] = in_a_row(opcode.may_store, registers, Sum(base) if is_updating else start, size)
        if any(not each.minimal_class or each.minimal_class.spill_bytes != size for each in registers):
            steps = [Transfer(opcode.may_store, None, Sum(base) if is_updating else start, moved.size)]
        update = [Assign(base, start)] * is_updating
        return [*update, *steps] if moved.mode == "pre" else [*steps, *update]

    def _transfer_scalable(self, operands: Operands) -> Steps:
        size = _VECTOR_BYTES if "Z" in operands.name else _PREDICATE_BYTES
        address = Sum(operands.register(1), scaled=size * operands.number(2))
        return (Transfer(operands.name.startswith("ST"), operands.register(0), address, size, True),)

    def _return(self, operands: Operands) -> Steps:
        return (Leave(operands.register(0)),)

    readers = (
        (r"(ADD|SUB)S?Xri", _add_shifted_number),
        (r"(ADD|SUB)S?Xr[rs]", _add_shifted),
        (r"(ADD|SUB)S?Xrx64", _add_extended),
        (r"ADD[VP]L_XXI", _add_vectors),
        (r"RDVLI_XI", _vector_length),
        (r"ORRXr[rs]", _or),
        (r"ORRXri", _or_mask),
        (r"MOVi64imm", FrameCode.load_number),
        (r"MOV[ZN][WX]i", _move_wide),
        (r"MOVK[WX]i", _move_keeping),
        (r"(LD|ST)R_[ZP]XI", _transfer_scalable),
        (r"(LD|ST)\w+", _transfer),
        (r"RET", _return),
    )


def _sign(operands: Operands) -> int:
    return -1 if operands.name.startswith("SUB") else 1
