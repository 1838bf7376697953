"""The hover text of a SystemZ opcode."""

from mirls_backend.facets.descriptions import Descriptions, OperandWords, Usage
from mirls_backend.facets.immediates import Immediates
from mirls_backend.model.spelling import one_of
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_backend.targets.systemz.condition_codes import SUFFIXES, condition_of, outcomes_of
from mirls_backend.targets.systemz.kinds import words_of
from mirls_backend.targets.systemz.move_opcodes import HALVES, MIXED_WORD_CHOICES, WORD_CHOICES
from mirls_backend.targets.systemz.pseudos import real_opcode
from mirls_backend.targets.systemz.summaries import summary
from mirls_grammar.lazy_pattern import lazy_pattern

# By how the name starts.
_EXPANSIONS = {
    "ADJDYNALLOC": "`LA` or `LAY`, once the size of the call frame is known",
    "Select": "a branch and a `PHI`",
    "CondStore": "a store on condition, or a branch around a store",
    "ATOMIC_": "a loop around `CS`",
    "MVSTLoop": "a loop around `MVST`",
    "CLSTLoop": "a loop around `CLST`",
    "SRSTLoop": "a loop around `SRST`",
    "Serialize": "a `BCR` that names register 0",
    "EXRL_Pseudo": "`EXRL`, and the instruction that it runs",
    **{
        f"{name}Imm": f"one `{name}` for each 256 bytes, or a loop"
        for name in ("MVC", "CLC", "NC", "OC", "XC")
    },
    **{f"{name}Reg": f"a loop around `{name}`, and an `EXRL`" for name in ("MVC", "CLC", "NC", "OC", "XC")},
}
_COMMON = lazy_pattern(
    r"(L|ST|A|S|MS|C|CL|N|O|X)G?R?|[LACM]G?HI|[AS]G?RK|S(LL|RL|RA)[GK]?|LA|LARL|LL?GFR|J|BRC|Return"
    r"|CallBRASL|(L|ST|LHI|AHI|CHI)Mux|(L|ST)MG"
)
_ASSEMBLED = lazy_pattern(r".*Asm.*|Insn.*|.*(?<!POPCNT)Opt|V(L|ST)M?Align|J?G?NOP.*")


class SystemZDescriptions(Descriptions):
    def summary(self, opcode: Opcode) -> str:
        return "" if opcode.is_target_independent else summary(opcode)

    def operands(self, opcode: Opcode) -> tuple[OperandWords, ...]:
        if opcode.is_target_independent:
            return super().operands(opcode)
        return tuple(words_of(self.tables, opcode, index) for index in range(len(opcode.operands)))

    def form(self, opcode: Opcode) -> str:
        if "Asm" in opcode.name:
            return "for the assembler"
        if "_MemFold" in opcode.name:
            return "with an untied result"
        return "low or high word" if "Mux" in opcode.name else ""

    def mnemonics(self, opcode: Opcode) -> tuple[str, ...]:
        """One that tests a condition has a name for each mask."""
        real = (real_opcode(self.tables, opcode) if opcode.is_pseudo else None) or opcode
        stem = real.mnemonic
        if not stem or "Asm" in real.name or condition_of(real) is None:
            return (stem,) if stem else ()
        end = "r" if real.name == "BCR" else ""
        return (real.name.lower(), *(stem + suffix + end for suffix in SUFFIXES.values()))

    def usage(self, opcode: Opcode) -> Usage:
        if _COMMON.fullmatch(opcode.name):
            return Usage.COMMON
        return Usage.ASSEMBLED if _ASSEMBLED.fullmatch(opcode.name) else Usage.COMPILED

    def facts(self, opcode: Opcode) -> list[tuple[str, str]]:
        if opcode.is_target_independent:
            return []
        facts = {
            "Displacement": self._displacement(opcode),
            "Condition code": _condition_code(opcode),
        }
        return [(label, text) for label, text in facts.items() if text]

    def _displacement(self, opcode: Opcode) -> str:
        addresses = addresses_of(opcode)
        allowed = addresses and Immediates.of(self.target).range(opcode, addresses[0].displacement)
        if not allowed:
            return ""
        kind = "signed 20-bit" if addresses[0].bits == 20 else "unsigned 12-bit"
        pair = ", and the second half is 8 bytes further" if addresses[0].is_pair else ""
        return f"{allowed.min} to {allowed.max} ({kind}{pair})"

    def expansion(self, opcode: Opcode) -> str:
        name = opcode.name
        if name in HALVES:
            return (
                f"two `{HALVES[name]}`: the high half at the displacement, and the low half 8 bytes further"
            )
        if name in WORD_CHOICES:
            low, high = WORD_CHOICES[name]
            twin = (real := self.tables.opcode(low)) and self.tables.related(real, "long-displacement")
            return f"{one_of([low, twin.name] if twin else [low])} for a low word, `{high}` for a high word"
        if name in MIXED_WORD_CHOICES:
            branch = ", or a branch if they differ" if name in ("LOCRMux", "SELRMux") else ""
            return f"{one_of(MIXED_WORD_CHOICES[name])}, by which words its registers are in{branch}"
        if real := real_opcode(self.tables, opcode):
            copy = ", after a copy if the result is in another register" if "MemFold" in name else ""
            return f"`{real.name}`{copy}"
        return next((text for start, text in _EXPANSIONS.items() if name.startswith(start)), "")


def _condition_code(opcode: Opcode) -> str:
    sets_cc = any(register.name == "cc" for register in opcode.implicit_defs)
    outcomes = outcomes_of(opcode) if sets_cc else None
    meanings = outcomes.meanings if outcomes else ()
    return "; ".join(f"{code}: {meaning}" for code, meaning in enumerate(meanings) if meaning)
