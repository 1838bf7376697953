"""What each opcode does, composed from its family, its suffixes and its operands.

A family is a regular expression for the opcode's whole name, with a template. `<word>` in the expression
stands for one of the spellings in `WORDS["word"]`, and `{word}` in the template for what that spelling
means. A template may also use the descriptions of operands in `operands.py`. The first match counts.
"""

import re
from functools import cache

from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.summaries import control, floating, integer, pseudos, system, vector
from mirls_backend.targets.systemz.summaries.operands import operand_words
from mirls_backend.targets.systemz.summaries.words import WORDS
from mirls_grammar.lazy_pattern import lazy_pattern

_ASSEMBLER_FORM = lazy_pattern(r"(.+?)Asm(?:Alt)?(.*)")
_CONDITIONAL_TWINS = {"J": "BRC", "JG": "BRCL", "B": "BC", "BR": "BCR", "BI": "BIC"}
_VARIANT = lazy_pattern(r"(Opt)+$|_MemFoldPseudo$|_(16|32)$")


@cache
def _families() -> list[tuple[re.Pattern[str], str]]:
    def spellings(word: re.Match[str]) -> str:
        return f"(?P<{word[1]}>{'|'.join(WORDS[word[1]])})"

    return [
        (re.compile(re.sub(r"<(\w+)>", spellings, pattern)), template)
        for module in (pseudos, control, integer, floating, vector, system)
        for pattern, template in module.FAMILIES.items()
    ]


def summary(opcode: Opcode) -> str:
    """Empty for an opcode that belongs to no family."""
    name, note = opcode.name, ""
    if form := _ASSEMBLER_FORM.fullmatch(name):
        name = _CONDITIONAL_TWINS.get(form[1], form[1])
        how = "its condition in the mnemonic" if form[2] else "a single mask"
        note = f" This is the assembler's form, with {how}."
    for candidate in name, _VARIANT.sub("", name):
        for pattern, template in _families():
            if match := pattern.fullmatch(candidate):
                words = {word: WORDS[word][spelling] for word, spelling in match.groupdict("").items()}
                text = template.format_map(operand_words(opcode) | words)
                return f"{text[0].upper()}{text[1:].rstrip(',')}.{note}".replace(",,", ",").replace(",.", ".")
    return ""
