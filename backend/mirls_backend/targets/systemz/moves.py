"""How registers are spilled and copied."""

from mirls_backend.facets.moves import Moves, Spill, Step, ends_of
from mirls_backend.model import FrameIndex, Function, Immediate, Instruction, Operand, RegisterOperand
from mirls_backend.rewrites.operations import NO_REGISTER, define, use
from mirls_backend.tables import Opcode, Register, RegisterClass, Subtarget
from mirls_backend.targets.systemz.move_opcodes import copy_opcodes, is_high_word

# A class takes the first entry that holds all of its registers.
_SPILLS = {
    "gr32bit": Spill("L", "ST", 4),
    "grh32bit": Spill("LFH", "STFH", 4),
    "grx32bit": Spill("LMux", "STMux", 4),
    "gr64bit": Spill("LG", "STG", 8),
    "gr128bit": Spill("L128", "ST128", 16),
    "fp32bit": Spill("LE", "STE", 4),
    "fp64bit": Spill("LD", "STD", 8),
    "fp128bit": Spill("LX", "STX", 16),
    "vr16bit": Spill("VL16", "VST16", 2),
    "vr32bit": Spill("VL32", "VST32", 4),
    "vr64bit": Spill("VL64", "VST64", 8),
    "vr128bit": Spill("VL", "VST", 16),
}
_SAVED_CC_BITS = 0x3000
"""Where IPM leaves the condition code, within the high halfword."""


class SystemZMoves(Moves):
    is_described = True

    def spill(self, function: Function, held: RegisterClass | Register) -> Spill | None:
        name = next((name for name in _SPILLS if self.holds(name, held)), None)
        if name == "vr16bit" and "vector" not in self.tables.features:
            return Spill("LE16", "STE16", 4)
        return _SPILLS[name] if name else None

    def slot_operands(self, opcode: Opcode, register: RegisterOperand, slot: FrameIndex) -> list[Operand]:
        return [register, slot, Immediate(0), NO_REGISTER]

    def copy_steps(self, function: Function, copy: Instruction) -> list[Step] | None:
        result, to, source, origin = ends_of(copy)
        names = copy_opcodes(self.tables, to, origin)
        return _steps(self.tables, names, result, source) if names else None


def word_move(result: RegisterOperand, source: RegisterOperand, low_name: str, bits: int = 32) -> Step:
    """Moves the last `bits` bits of a low or high word into another, and clears the rest of that word."""
    assert result.physical is not None and source.physical is not None
    words = "".join("H" if is_high_word(register) else "L" for register in (result.physical, source.physical))
    if words == "LL":
        return low_name, [result, source]
    # 128 in the end bit asks for the rest to be cleared.
    selection = [Immediate(32 - bits), Immediate(128 + 31), Immediate(0 if words == "HH" else 32)]
    return f"RISB{words}", [result, use(result.physical, "undef"), source, *selection]


def halves(pair: Register) -> tuple[Register, Register]:
    """The high one comes first."""
    return pair.subregisters["subreg_h64"], pair.subregisters["subreg_l64"]


def _steps(
    tables: Subtarget, names: tuple[str, ...], result: RegisterOperand, source: RegisterOperand
) -> list[Step]:
    assert result.physical is not None and source.physical is not None
    name = names[-1]
    # One half of a pair may be undefined, which a use of the whole pair excuses.
    whole, last_whole = use(source.physical, is_implicit=True), use(source.physical, is_implicit=True)
    if source.is_killed:
        last_whole = last_whole.with_flags(add=("killed",))
    if name.startswith("RISB"):
        return [word_move(result, source, "LR")]
    if name in ("TMLH", "TMHH"):
        return [(name, [source, Immediate(_SAVED_CC_BITS), define(result.physical, is_implicit=True)])]
    if name == "VLVGP":
        return [(name, [result, *map(use, halves(source.physical)), last_whole])]
    if name == "VMRHG":
        return [
            (name, [result, *(use(_vector(tables, half)) for half in halves(source.physical)), last_whole])
        ]
    if len(names) == 1 and name != "VREPG":
        return [(name, [result, source])]
    high, low = halves(result.physical)
    if name == "VREPG":
        first: list[Step] = [("VLR", [define(_vector(tables, high)), use(source.physical)])]
        last: list[Operand] = [
            define(_vector(tables, low)),
            source if len(names) > 1 else use(source.physical),
        ]
        return [*first[: len(names) - 1], (name, [*last, Immediate(1)])]
    if name == "VLGVG":
        return [
            (name, [define(high), use(source.physical), NO_REGISTER, Immediate(0)]),
            (name, [define(low), source, NO_REGISTER, Immediate(1)]),
        ]
    from_high, from_low = halves(source.physical)
    return [(name, [define(high), use(from_high), whole]), (name, [define(low), use(from_low), last_whole])]


def _vector(tables: Subtarget, scalar: Register) -> Register | None:
    return tables.register(f"v{scalar.encoding}")
