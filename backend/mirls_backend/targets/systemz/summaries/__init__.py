"""What each opcode does, composed from its family, its suffixes and its operands.

A template may also use the descriptions of operands in `operands.py`. The first family that fits counts.
"""

from mirls_backend.facets.families import Families, sentence
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.summaries import control, floating, integer, pseudos, system, vector
from mirls_backend.targets.systemz.summaries.operands import operand_words
from mirls_backend.targets.systemz.summaries.words import WORDS
from mirls_grammar.lazy_pattern import lazy_pattern

_FAMILIES = Families(
    WORDS, *(each.FAMILIES for each in (pseudos, control, integer, floating, vector, system))
)
_ASSEMBLER_FORM = lazy_pattern(r"(.+?)Asm(?:Alt)?(.*)")
_CONDITIONAL_TWINS = {"J": "BRC", "JG": "BRCL", "B": "BC", "BR": "BCR", "BI": "BIC"}
_VARIANT = lazy_pattern(r"(Opt)+$|_MemFoldPseudo$|_(16|32)$")


def summary(opcode: Opcode) -> str:
    """Empty for an opcode that belongs to no family."""
    name, note = opcode.name, ""
    if form := _ASSEMBLER_FORM.fullmatch(name):
        name = _CONDITIONAL_TWINS.get(form[1], form[1])
        how = "its condition in the mnemonic" if form[2] else "a single mask"
        note = f" This is the assembler's form, with {how}."
    for candidate in name, _VARIANT.sub("", name):
        for template, spelt in _FAMILIES.matches(candidate):
            operands = operand_words(opcode)
            words = {word: text.format_map(operands) for word, text in spelt.items()}
            return sentence(template.format_map(operands | words)) + note
    return ""
