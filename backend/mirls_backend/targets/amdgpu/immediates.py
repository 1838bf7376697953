"""The values that each kind of AMDGPU operand can encode."""

from collections.abc import Iterable, Sequence

from mirls_backend.facets.immediates import Advice, Choice, Immediates, choice_of
from mirls_backend.facets.limits import Limit, limit_of
from mirls_backend.model import Function, Instruction, Target
from mirls_backend.tables import ImmediateRange, Opcode
from mirls_backend.tables.versions import AMDGPU_CHECKS_WIDE_LITERALS_SINCE
from mirls_backend.targets.amdgpu import isa as encodings
from mirls_backend.targets.amdgpu.constants import Constants, Source
from mirls_backend.targets.amdgpu.fields import (
    DIMENSIONS,
    MATRIX_FORMATS,
    SCALE_FORMATS,
    SCALE_OFFSET,
    SDWA_PARTS,
    VOLATILE,
)
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_backend.targets.amdgpu.verified_limits import sopk_range, verified_limit

_Bounds = tuple[int, int]


def _unsigned(bits: int) -> _Bounds:
    return 0, 2**bits - 1


def _signed(bits: int) -> _Bounds:
    return -(2 ** (bits - 1)), 2 ** (bits - 1) - 1


def _either(bits: int) -> _Bounds:
    """Selection sign-extends a constant as wide as its field, so a set top bit is written both ways."""
    return -(2 ** (bits - 1)), 2**bits - 1


_FIELDS = {
    name: bounds
    for names, bounds in {
        "a16 bound_ctrl clamp compr d16 da gds high lwe r128 swz tfe unorm vm waitvsrc": _either(1),
        "matrix_a_reuse matrix_b_reuse matrix_a_scale matrix_b_scale": _either(1),
        "attrchan byte_sel index_key omod": _unsigned(2),
        "matrix_a_fmt matrix_b_fmt": (0, len(MATRIX_FORMATS) - 1),
        "matrix_a_scale_fmt matrix_b_scale_fmt": (0, len(SCALE_FORMATS) - 1),
        "blgp cbsz waitexp": _unsigned(3),
        "abid bank_mask dmask en row_mask scale_sel waitvdst": _unsigned(4),
        "attr tgt": _unsigned(6),
        "format": _unsigned(7),
        "bitop3 offset0 offset1": _either(8),
        "dpp8": _unsigned(24),
        "dst_unused": (0, 2),
        "dst_sel src0_sel src1_sel": (0, len(SDWA_PARTS) - 1),
        "dim": (0, len(DIMENSIONS) - 1),
    }.items()
    for name in names.split()
}
_ALU = encodings.SOP1 | encodings.SOP2 | encodings.SOPC | encodings.VOP1 | encodings.VOP2 | encodings.VOPC
_ALU |= encodings.VOP3 | encodings.VOP3P
_WITH_RARE_FIELDS = encodings.VOP3 | encodings.VINTRP
_WORD = limit_of(ImmediateRange(*_either(32), 1, False))

_DELAYS = Limit(
    lambda value: 0 <= value < 2**11 and value & 15 < 12 and value >> 4 & 7 < 6 and value >> 7 < 12,
    "two delays from 0 to 11, at bits 0 and 7, with a skip from 0 to 5 at bit 4",
)


class AmdgpuImmediates(Immediates):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._isa = Isa.of(target)
        self._pairs: dict[Opcode, dict[int, tuple[Limit | None, Limit | None]]] = {}
        self._widest: dict[Opcode, dict[int, Limit]] = {}

    def range(self, opcode: Opcode, index: int) -> ImmediateRange | None:
        name = self._isa.name_at(opcode, index)
        if name == "simm16" and opcode.ts_flags & encodings.SOPK and not opcode.is_branch:
            return sopk_range(opcode)
        if name == "offset":
            bounds = self._offsets(opcode)
        elif name == "simm16":
            bounds = _either(16) if opcode.ts_flags & encodings.SOPP and not opcode.is_branch else None
        elif name == "imm" and opcode.ts_flags & encodings.SOPK:
            bounds = _either(32)
        elif name.endswith("_modifiers"):
            bounds = _unsigned(5)
        elif name == "src1" and opcode.name.startswith("S_SET_GPR_IDX_ON"):
            bounds = _unsigned(4)
        else:
            bounds = _FIELDS.get(name)
        return ImmediateRange(*bounds, 1, False) if bounds else None

    def _offsets(self, opcode: Opcode) -> _Bounds | None:
        flags, generation = opcode.ts_flags, self._isa.generation
        if flags & encodings.DS:
            return _either(16)
        if not (generation and self.target.is_cpu_known):
            return None
        if flags & encodings.BUFFER:
            return _unsigned(23 if generation >= 12 else 12)
        if flags & encodings.FLAT and self._isa.has("flat-inst-offsets"):
            bits = 24 if generation >= 12 else 12 if generation == 10 else 13
            is_signed = flags & (encodings.GLOBAL | encodings.SCRATCH) or generation >= 12
            return _signed(bits) if is_signed else _unsigned(bits - 1)
        if not flags & encodings.SMEM:
            return None
        if opcode.name.endswith("_ci"):
            return _either(32)
        if generation >= 12:
            return _signed(24)
        if generation >= 9 and "BUFFER" not in opcode.name:
            return _signed(21)
        return _unsigned(20 if generation >= 8 else 8)

    def limit(self, opcode: Opcode, index: int) -> Limit | None:
        return self.limits(opcode).get(index)

    def limits(self, opcode: Opcode) -> dict[int, Limit]:
        """Sources are among them, though they have a register class."""
        limits = self._widest.get(opcode)
        if limits is None:
            pairs = self._pairs[opcode] = {
                index: (self._verified_limit(opcode, name, index), self._encoded_limit(opcode, name, index))
                for name, index in self._encoded_operands(opcode)
                if opcode.operands[index].kind != "register"
            }
            chosen = {index: encoded or verified for index, (verified, encoded) in pairs.items()}
            limits = self._widest[opcode] = {index: limit for index, limit in chosen.items() if limit}
        return limits

    def _encoded_operands(self, opcode: Opcode) -> Iterable[tuple[str, int]]:
        """Only vector arithmetic has fields that the tables leave unnamed."""
        if opcode.name.startswith("V_") and (opcode.ts_flags & _WITH_RARE_FIELDS or "_e96" in opcode.name):
            return ((name, index) for index, name in enumerate(self._isa.names(opcode)))
        return self._isa.positions(opcode).items()

    def advice(self, instruction: Instruction, index: int) -> Advice:
        from mirls_backend.targets.amdgpu.advice import advice

        return advice(self._isa, instruction, index, self.limits(instruction.opcode)[index])

    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        value = instruction.immediate(index) or 0
        verified = self._pairs[instruction.opcode][index][0]
        if verified and not verified.accepts(value):
            return verified
        is_offset = not limit.accepts(value) and self._isa.name_at(instruction.opcode, index) == "offset"
        return super().limit_in(instruction, index, limit) if is_offset else limit

    def _encoded_limit(self, opcode: Opcode, name: str, index: int) -> Limit | None:
        if name == "simm16" and opcode.name.startswith("S_DELAY_ALU"):
            return _DELAYS
        if name == "cpol":
            return self._cache_policy_limit()
        if source := Constants.of(self.target).source(opcode.operands[index]):
            return self._literal_limit(opcode, source)
        allowed = self.range(opcode, index)
        return limit_of(allowed) if allowed else None

    def _cache_policy_limit(self) -> Limit:
        is_scoped = self._isa.generation >= 12 or not self.target.is_cpu_known
        most, extra = (127, SCALE_OFFSET) if is_scoped else (31, 0)
        bits = most | extra | VOLATILE
        return Limit(lambda value: _WORD.accepts(value) and not value % 2**32 & ~bits, f"from 0 to {most}")

    def _literal_limit(self, opcode: Opcode, source: Source) -> Limit | None:
        # Pseudos that are later split in two hold any 64 bits.
        if not opcode.ts_flags & _ALU or "PSEUDO" in opcode.name:
            return None
        if source.format in ("v2i64", "v2f64"):
            return None
        if source.format not in ("i64", "f64"):
            return _WORD
        return self._narrow_literal_limit(source) if self._isa.lacks("64-bit-literals") else None

    def _verified_limit(self, opcode: Opcode, name: str, index: int) -> Limit | None:
        source = Constants.of(self.target).source(opcode.operands[index])
        if source not in (Source("i64", "literal"), Source("f64", "literal")):
            return verified_limit(self._isa, opcode, name)
        # Only an instruction of one word has room for a 64-bit literal.
        is_checked = self.tables.llvm_version >= AMDGPU_CHECKS_WIDE_LITERALS_SINCE
        if source and is_checked and opcode.size != 4 and self._isa.has("64-bit-literals"):
            return self._narrow_literal_limit(source, is_verified=True)
        return None

    def _narrow_literal_limit(self, source: Source, *, is_verified: bool = False) -> Limit:
        constants, is_float = Constants.of(self.target), source.format == "f64"

        def accepts(value: int) -> bool:
            fits = (_WORD.accepts(value) and not (is_float and is_verified)) or (
                is_float and value % 2**32 == 0
            )
            return fits or constants.inline_name(value, source.format) is not None

        literal = "a number whose low 32 bits are 0" if is_float else "a number that fits in 32 bits"
        return Limit(accepts, f"an inline constant or {literal}", is_verified)

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        from mirls_backend.targets.amdgpu.meanings import meaning

        return meaning(self._isa, instruction, index, self.limits(instruction.opcode).get(index))

    def choices(self, opcode: Opcode, index: int, earlier: Sequence[int | None]) -> Iterable[Choice]:
        from mirls_backend.targets.amdgpu.meanings import coding

        if found := coding(self._isa, opcode, index):
            self.limits(opcode)
            limits = [*filter(None, self._pairs[opcode].get(index, ()))]
            for value in found.offered:
                if all(limit.accepts(value) for limit in limits) and (meaning := found.meaning(value)):
                    yield choice_of(value, meaning)
