"""The hover text of an ARM or Thumb opcode."""

import re

from mirls_backend.facets.arm_prose import ComposedDescriptions, Prose
from mirls_backend.facets.descriptions import Usage
from mirls_backend.facets.layouts import by_name
from mirls_backend.tables import Opcode

_EXPANSIONS = (
    (r"(t2)?MOVi32imm", "`movw` and `movt`, or two other instructions where the CPU lacks those"),
    (r"(t2)?M(OV|VN)CC(i|i16|r|s[ir]|[al]s[lr]|ror)|VMOV.cc", "that move, under the condition"),
    (r"(t2)?MOVCCi32imm", "`movw` and `movt`, under the condition"),
    (r"tMOVCCr_pseudo", "a branch and a `PHI`"),
    (
        r"(t2?)?(ADD|SUB|RSB|ADC|SBC|LSL)S\w*",
        "the same opcode without the `S`, with `$cpsr` as its optional result",
    ),
    (r"TCRETURN\w+", "a tail jump, after the epilogue"),
    (r"t?TAILJMPd\w*", "`b`"),
    (r"t?TAILJMPr|t?BX_RET", "`bx`"),
    (r"(t2)?LDMIA_RET|tPOP_RET", "`pop` or `ldm`, with the PC in its list"),
    (r"t?ADJCALLSTACK\w+", "nothing if the frame reserves room for calls, or else a change of `$sp`"),
    (r"t?CMP_SWAP_\d+", "a loop around a load-exclusive and a store-exclusive"),
    (r"(t2?)?LEApcrel(JT)?", "`adr`"),
    (r"t?PICADD", "the label, and an `add` of the PC"),
    (r"(t2?)?LDRLIT_\w+", "a load from the constant pool"),
    (r"(t2)?MOV_ga_pcrel", "`movw`, `movt` and an `add` of the PC"),
    (r"B", "`Bcc` with the condition `al`"),
    (r"t?BLXr?(_pred)?_noip", "`blx`"),
    (r"(MUL|MLA|[SU]MULL|[SU]MLAL)v5", "the same opcode without `v5`"),
    (r"MEMCPY", "`ldm` and `stm`"),
    (r"VBSP[dq]", "`vbsl`, `vbit` or `vbif`, by which source shares the result's register"),
    (r"V(LD|ST)\d\w+Pseudo\w*|VTB[LX].Pseudo", "the real instruction, on the D registers of its tuple"),
    (r"SEH_\w+", "a `.seh_` directive, and no code"),
)
_ALIASES = (
    (r"MOVs[ir]", ("lsl", "lsr", "asr", "ror")),
    (r"(t2)?STMDB_UPD", ("push",)),
    (r"(t2)?LDMIA_(UPD|RET)|tPOP_RET", ("pop",)),
    (r"VSTM[DS]DB_UPD", ("vpush",)),
    (r"VLDM[DS]IA_UPD", ("vpop",)),
    (r"(t2?)?HINT", ("nop", "yield", "wfe", "wfi", "sev")),
    (r"(t2?)?MOV(i32imm|CC[ir])", ("mov",)),
    (r"t?BX_RET", ("bx",)),
)
_FORMS = (
    (r"\w+(rsr|[VNC]sr)", "register-shifted register"),
    (r"\w*(LD|ST)R\w*_PRE\w*", "pre-index"),
    (r"\w*(LD|ST)R\w*_POST\w*", "post-index"),
    (r"(t2?)?(LD|ST)R[A-Z]*r?[sr]", "index register"),
    (r"(t2?)?(LD|ST)R[A-Z]*i\d*", "immediate offset"),
    (r"\w+(rsi|[VNC]si|rs)", "shifted register"),
    (r"\w+(ri\d*|[A-Z]i\d*)", "immediate"),
    (r"\w+[A-Z]rr?", "register"),
    (r"\w+_UPD", "write-back"),
)
_COMMON = re.compile(
    r"(t2?)?((ADD|SUB|AND|ORR|EOR|CMP)r[ir]|MOV[ir]|(LD|ST)Ri(12)?|B|Bcc|BL|BX_RET|MOVi(8|16|32imm)|(ADD|SUB|CMP)i[38])"
)
_ASSEMBLED = re.compile(
    r"\w+(Asm_\d+|asm|ConstPool|_imm)|t2LDRS?[BH]?pcrel|t2MOVS?s[ir]|(LD|ST)RB?T_POST|(ASR|LS[LR]|ROR|RRX)[ir]|LDR\w+Tii"
)


class ArmDescriptions(ComposedDescriptions):
    def compose(self, opcode: Opcode, roles: list[str]) -> Prose:
        from mirls_backend.targets.arm.summaries import prose

        return Prose() if self.usage(opcode) is Usage.ASSEMBLED else prose(opcode, roles)

    def summary(self, opcode: Opcode) -> str:
        if self.usage(opcode) is Usage.ASSEMBLED:
            return "A spelling that only the assembler uses, and turns into another opcode."
        return super().summary(opcode)

    def expansion(self, opcode: Opcode) -> str:
        return (by_name(opcode, _EXPANSIONS) or "") if opcode.is_pseudo else ""

    def form(self, opcode: Opcode) -> str:
        name = opcode.name
        if opcode.is_target_independent or name.startswith(("V", "MVE_")):
            lanes = re.search(r"v(\d+)[if](\d+)", name)
            return (
                f"NEON, {lanes[1]} x {lanes[2]}-bit"
                if lanes and name[0] == "V"
                else "MVE" * (name[:3] == "MVE")
            )
        state = "Thumb-2" if name.startswith("t2") else "Thumb" if name.startswith("t") else "ARM"
        return ", ".join(filter(None, (state, by_name(opcode, _FORMS))))

    def mnemonics(self, opcode: Opcode) -> tuple[str, ...]:
        return (*super().mnemonics(opcode), *(by_name(opcode, _ALIASES) or ()))

    def usage(self, opcode: Opcode) -> Usage:
        if _COMMON.fullmatch(opcode.name):
            return Usage.COMMON
        return Usage.ASSEMBLED if _ASSEMBLED.fullmatch(opcode.name) else Usage.COMPILED
