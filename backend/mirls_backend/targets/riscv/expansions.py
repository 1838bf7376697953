"""What each pseudo becomes, in words."""

from mirls_backend.facets.layouts import by_name
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.targets.riscv.pseudos import lowered, predicated
from mirls_backend.targets.riscv.vector_pseudos import stem_of

_LINKED = "which the linker may shorten to one jump"
_EXPANSIONS = (
    ("PseudoCALL(Reg|LpadAlign)?", f"`AUIPC` and `JALR`, {_LINKED}"),
    ("PseudoTAIL|PseudoJump", f"`AUIPC` and a `JALR` that does not link, {_LINKED}"),
    ("PseudoLLA|PseudoLA_TLS_GD", "`AUIPC` and `ADDI`"),
    ("PseudoLGA|PseudoLA_TLS_IE", "`AUIPC` and a load from the global offset table"),
    ("PseudoLA", "`AUIPC`, and `ADDI` or a load from the global offset table"),
    (
        "PseudoLA_TLSDESC",
        "`AUIPC`, a load and `ADDI` for the descriptor, a call through it, and `ADD` of `tp`",
    ),
    ("PseudoTLSDESCCall", "`JALR`, with a relocation"),
    ("PseudoAddTPRel", "`ADD`, with a relocation"),
    ("PseudoLI|PseudoMovImm|PseudoLL?AImm", "a short sequence of `LUI`, `ADDI`, shifts and the like"),
    ("PseudoF?[LS][BHWDQ]U?(_RV32)?", "`AUIPC` and the load or store"),
    ("Pseudo[SZ]EXT_.", "a shift left and a shift right"),
    ("PseudoLong.*", "the opposite branch, over a jump"),
    ("Select_.*", "a branch and a `PHI`"),
    ("Pseudo(Masked)?(Atomic|CmpXchg).*", "a loop around `LR` and `SC`"),
    ("PseudoRV32ZdinxLD", "two `LW`"),
    ("PseudoRV32ZdinxSD", "two `SW`"),
    ("PseudoLD_RV32_OPT", "`LD_RV32` if its registers are a pair, and otherwise two `LW`"),
    ("PseudoSD_RV32_OPT", "`SD_RV32` if its registers are a pair, and otherwise two `SW`"),
    ("BuildPairF64Pseudo", "two `SW` and an `FLD`, through a stack slot"),
    ("SplitF64Pseudo", "an `FSD` and two `LW`, through a stack slot"),
    ("PseudoFROUND_.*", "conversions to an integer and back, which a branch skips for a large number"),
    ("PseudoQuietF.*", "the comparison between a save and a restore of `fflags`, and then an `FEQ`"),
    (
        "PseudoVFROUND_NOEXCEPT.*",
        "conversions to integers and back, between a save and a restore of `fflags`",
    ),
    ("PseudoVSPILL.*", "stores of whole registers"),
    ("PseudoVRELOAD.*", "loads of whole registers"),
    ("PseudoReadVLENBViaVSETVLIX0", "`VSETVLI` with 8-bit elements"),
    ("ReadCounterWide", "a loop around three `CSRRS`"),
    ("ADJCALLSTACK.*", "nothing if the frame has the space, and otherwise a change of the stack pointer"),
    ("PROBED_STACKALLOC.*", "a loop that lowers the stack pointer and stores to each page"),
    ("KCFI_CHECK", "a load of the hash, and a branch over an `EBREAK`"),
    ("HWASAN_CHECK.*", "a call to a routine that llc writes"),
)


def expansion(tables: Subtarget, opcode: Opcode) -> str:
    if steps := lowered(opcode.name):
        return " and ".join(f"`{step.split()[0]}`" for step in steps)
    if (stem := stem_of(opcode.name)) and tables.has_opcode(stem):
        return f"`{stem}`, under a `vsetvli` that suits its last operands"
    if found := predicated(tables, opcode):
        if found.real:
            return f"a branch over one `{found.real.name}`"
        return "a branch over a move"
    return (by_name(opcode, _EXPANSIONS) or "") if opcode.is_pseudo else ""
