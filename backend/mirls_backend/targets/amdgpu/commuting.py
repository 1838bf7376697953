"""Two sources may change places, with their modifiers, if the opcode is symmetric or has a mirror."""

from collections.abc import Sequence

from mirls_backend.analyses.live_registers import may_be_live_after
from mirls_backend.analyses.opcodes import has_any_opcode
from mirls_backend.facets.commuting import Commuted, Commuting, Pair
from mirls_backend.model import Function, Immediate, Instruction, Operand
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.gpus import obstacle_to_encoding
from mirls_backend.targets.amdgpu.isa import DPP, VALU, VOP3P, Isa
from mirls_backend.targets.amdgpu.register_files import VGPR, files_at
from mirls_grammar.lazy_pattern import lazy_pattern

# LLVM's own flag is not enough: `V_PK_MOV_B32` has it, and takes one half of its result from each source.
_SYMMETRIC = lazy_pattern(
    r"[SV]_(PK_)?(ADD(?!K)|MUL|MAD(?!MK)|MAC|FMA(?!MK)|MIN|MAX|N?AND|X?N?OR|XAD|SAD|LERP|ABSDIFF|DOT\dC"
    r"|DIV_FMAS|MED3_[IU])\w*"
)
_COMPARE = lazy_pattern(r"([SV]_CMPS?X?_)([A-Z]+)(_[FIU]\d+\w*)")
_ORDERED = lazy_pattern(r"(V_(?:SUBB?|LSHL|LSHR|ASHR))(REV)?((?:_CO)?_[BFIU]\d+\w*)")
_MIRRORED = {
    "LT": "GT",
    "GT": "LT",
    "LE": "GE",
    "GE": "LE",
    "NLT": "NGT",
    "NGT": "NLT",
    "NLE": "NGE",
    "NGE": "NLE",
}
_TELLS_WHICH_WON = lazy_pattern(r"S_M(IN|AX)_[IU]32")
_BY_POSITION = ("S_SET_GPR_IDX_ON", "S_SET_VGPR_MSB")
"""After these, which register an operand means depends on which source it is."""
_RESULT_HALF = 8
"""Outside VOP3P, this bit of the first source's modifiers is about the result."""


class AmdgpuCommuting(Commuting):
    def pairs(self, opcode: Opcode) -> Sequence[Pair]:
        sources = Isa.of(self.target).among(opcode, "src0", "src1")
        is_candidate = opcode.is_commutable and opcode.is_pseudo and not opcode.ts_flags & DPP
        return (
            [(sources[0], sources[1])] if is_candidate and len(sources) == 2 and self._mirror(opcode) else ()
        )

    def commuted(self, function: Function, instruction: Instruction, pair: Pair) -> Commuted | str:
        opcode, mirror = instruction.opcode, self._mirror(instruction.opcode)
        assert mirror is not None
        obstacle = _obstacle(function, instruction, pair, mirror)
        if obstacle or (
            mirror is not opcode and (obstacle := obstacle_to_encoding(function, opcode, mirror))
        ):
            return obstacle
        changes = self._exchanged_modifiers(instruction)
        return (
            changes
            if isinstance(changes, str)
            else Commuted("" if mirror is opcode else mirror.name, changes)
        )

    def _mirror(self, opcode: Opcode) -> Opcode | None:
        """The opcode that gives the same for the other order, and has its operands in the same places."""
        if found := _COMPARE.fullmatch(opcode.name):
            mirror = self.tables.opcode(f"{found[1]}{_MIRRORED.get(found[2], found[2])}{found[3]}")
        elif found := _ORDERED.fullmatch(opcode.name):
            mirror = self.tables.opcode(f"{found[1]}{'' if found[2] else 'REV'}{found[3]}")
        else:
            return opcode if _SYMMETRIC.fullmatch(opcode.name) else None
        isa = Isa.of(self.target)
        return mirror if mirror and isa.positions(mirror) == isa.positions(opcode) else None

    def _exchanged_modifiers(self, instruction: Instruction) -> dict[int, Operand] | str:
        isa, changes = Isa.of(self.target), dict[int, Operand]()
        for suffix in ("modifiers", "sel"):
            positions = isa.among(instruction.opcode, f"src0_{suffix}", f"src1_{suffix}")
            values = [value for value in map(instruction.immediate, positions) if value is not None]
            if len(values) == 2:
                is_shared = suffix == "modifiers" and not instruction.opcode.ts_flags & VOP3P
                differing = (values[0] ^ values[1]) & ~(_RESULT_HALF * is_shared)
                changes |= {
                    at: Immediate(value ^ differing) for at, value in zip(positions, values, strict=True)
                }
            elif len(values) < len(positions) or any(values):
                return "the modifiers of the two sources cannot change places"
        return changes


def _obstacle(function: Function, instruction: Instruction, pair: Pair, mirror: Opcode) -> str | None:
    first, wanted = instruction.operands[pair[0]], mirror.operands[pair[1]]
    if (
        wanted.kind == "register"
        and mirror.ts_flags & VALU
        and not files_at(function, instruction, pair[0]) & VGPR
    ):
        return f"the second source of `{mirror.name}` must be a vector register, and `{first.text}` is not"
    if first.text == "$lds_direct":
        return "only the first source can be `$lds_direct`"
    scc = function.target.tables.register("scc")
    if scc and _TELLS_WHICH_WON.fullmatch(mirror.name) and may_be_live_after(function, instruction, scc):
        return "`$scc` tells whether the first source won, and may still be needed"
    if mirror.ts_flags & VALU and (
        name := next((n for n in _BY_POSITION if has_any_opcode(function, [n])), "")
    ):
        return f"after `{name}`, the place of a source may change which register it means"
    return None
