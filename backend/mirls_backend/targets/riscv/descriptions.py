"""What hovers and completion say of a RISC-V opcode."""

from functools import cache

from mirls_backend.facets.descriptions import Descriptions, OperandWords, Usage
from mirls_backend.facets.families import sentence
from mirls_backend.model import Target
from mirls_backend.tables import Opcode
from mirls_backend.targets.riscv.aliases import alias_names
from mirls_backend.targets.riscv.expansions import expansion
from mirls_backend.targets.riscv.summaries import account_of, kinds_of
from mirls_backend.targets.riscv.summaries.kinds import words_of
from mirls_backend.targets.riscv.vector_pseudos import stem_of, variant_words
from mirls_grammar.lazy_pattern import lazy_pattern

_COMMON = lazy_pattern(
    r"(ADD|SLL|SR[LA])I?W?|(AND|X?OR)I?|(SUB|MUL|(DIV|REM)U?)W?|SLTI?U?|LUI|L[BHW]U?|LD|S[BHWD]|B(EQ|NE|LTU?|GEU?)"
    r"|F[LS][WD]|F(ADD|SUB|MUL|DIV|MADD|SGNJ|EQ|L[TE])_[SD]|Pseudo(RET|BR|CALL|TAIL|VSETI?VLI)|ADJCALLSTACK\w+"
    r"|PseudoV[A-Z\d_]+_M1(_E32|_E64)?"
)
# Compilers leave compression to the printer, and write vector code and jumps as pseudos.
_ASSEMBLED = lazy_pattern(
    r"(QK_|QC_)?C_(?!MI)\w+|Insn\w+|V(?![LS]\dR|MV\dR|T_)\w+|JALR?|(SF|TH|NDS|RI)_V\w+"
    r"|Pseudo(Long\w+|F?[LS][BHWDQ]U?(_RV32)?|QC_E_\w+|LI|LA|LL?AImm|[SZ]EXT_.|VMS(GE|LT)U?_V[XI](_M|_M_T)?)"
)
_SPOKEN = {
    "PseudoRET": ("ret",),
    "PseudoBR": ("j",),
    "PseudoBRIND": ("jr",),
    "PseudoCALLIndirect": ("jalr", "call"),
    "PseudoTAILIndirect": ("jr", "tail"),
    "PseudoMovImm": ("li",),
    "PseudoMovAddr": ("la",),
    "PseudoVSETVLI": ("vsetvli",),
    "PseudoVSETVLIX0": ("vsetvli",),
    "PseudoVSETVLIX0X0": ("vsetvli",),
    "PseudoVSETIVLI": ("vsetivli",),
    "PseudoReadVL": ("csrr",),
    "PseudoReadVLENB": ("csrr",),
    "ReadFRM": ("frrm",),
    "WriteFRM": ("fsrm",),
    "WriteFRMImm": ("fsrmi",),
    "SwapFRMImm": ("fsrmi",),
    "ReadFFLAGS": ("frflags",),
    "WriteFFLAGS": ("fsflags",),
    "WriteVXRMImm": ("csrwi",),
}
_FORMS = (
    (lazy_pattern(r"_INX$"), "in integer registers"),
    (lazy_pattern(r"_IN32X$"), "in pairs of integer registers"),
    (lazy_pattern(r"_RV32$"), "for RV32"),
    (lazy_pattern(r"_RV64$"), "for RV64"),
    (lazy_pattern(r"^(QK_|QC_)?C_"), "compressed"),
    (lazy_pattern(r"_ri_inc$"), "post-increment by an immediate"),
    (lazy_pattern(r"_rr_inc$"), "post-increment by a register"),
    (lazy_pattern(r"_rr$"), "base and index"),
    (lazy_pattern(r"^PseudoF?[LS][BHWDQ]U?$"), "at a symbol"),
    (lazy_pattern(r"^PseudoVSETVLIX0$"), "the most elements"),
    (lazy_pattern(r"^PseudoVSETVLIX0X0$"), "keeps the length"),
    (lazy_pattern(r"^Pseudo(CALL|TAIL)Indirect"), "indirect"),
    (lazy_pattern(r"^PseudoCC"), "predicated"),
)


class RiscvDescriptions(Descriptions):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._names_of_stem = cache(self._find_names_of_stem)

    def summary(self, opcode: Opcode) -> str:
        words = "" if opcode.is_target_independent else account_of(self.target, opcode).words
        return words and sentence(words.removeprefix("is "))

    def operands(self, opcode: Opcode) -> tuple[OperandWords, ...]:
        return tuple(map(words_of, kinds_of(self.target, opcode))) or super().operands(opcode)

    def expansion(self, opcode: Opcode) -> str:
        return expansion(self.tables, opcode)

    def form(self, opcode: Opcode) -> str:
        if (stem := stem_of(opcode.name)) and not stem.startswith(("VSPILL", "VRELOAD")):
            return variant_words(opcode).replace("`", "")
        return ", ".join(words for part, words in _FORMS if part.search(opcode.name))

    def mnemonics(self, opcode: Opcode) -> tuple[str, ...]:
        if stem := stem_of(opcode.name):
            return self._names_of_stem(stem)
        return _SPOKEN.get(opcode.name) or (*super().mnemonics(opcode), *alias_names(opcode.name))

    def _find_names_of_stem(self, stem: str) -> tuple[str, ...]:
        if stem in ("VMCLR_M", "VMSET_M"):
            return (stem.lower().replace("_", "."),)
        real = self.tables.opcode(stem)
        return self.mnemonics(real) if real else ()

    def usage(self, opcode: Opcode) -> Usage:
        if _COMMON.fullmatch(opcode.name):
            return Usage.COMMON
        return Usage.ASSEMBLED if _ASSEMBLED.fullmatch(opcode.name) else Usage.COMPILED
