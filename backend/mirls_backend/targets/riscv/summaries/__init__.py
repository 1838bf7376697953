"""What each opcode does and what its operands are, composed from its family and its suffixes.

A family's template starts with the kinds of its operands and a colon; `*` leaves them to be guessed. `{kind}`
then names that operand. The first family with the right number of operands counts.
"""

from collections.abc import Iterator
from functools import lru_cache

from mirls_backend.facets.families import Families
from mirls_backend.facets.layouts import Layouts
from mirls_backend.model import Target
from mirls_backend.tables import Opcode
from mirls_backend.targets.riscv.pseudos import predicated
from mirls_backend.targets.riscv.summaries import (
    core_v,
    floating,
    integer,
    packed,
    pseudos,
    system,
    vector,
    vendors,
)
from mirls_backend.targets.riscv.summaries.kinds import phrase_of, settled, words_of
from mirls_backend.targets.riscv.summaries.words import WORDS
from mirls_backend.targets.riscv.vector_pseudos import carried_operands, is_mask, stem_of, variant_words
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_FAMILIES = Families(
    WORDS, *(each.FAMILIES for each in (pseudos, integer, system, floating, vector, vendors, core_v, packed))
)
# Such an opcode does what the one without this part of its name does.
_VARIANTS = (
    (lazy_pattern(r"^(QK_|QC_)?C_"), "; it is compressed to 16 bits"),
    (lazy_pattern(r"_IN(32)?X$"), "; the numbers are in integer registers"),
    (lazy_pattern(r"^PseudoLong"), "; it is the assembler's long form"),
    (lazy_pattern(r"^QC_(?=CM_)|_RV(32|64)$|^Pseudo(?=VSET|SF_)|^PseudoMOP_(C_)?"), ""),
)
_WIDENED = {"32": "", "64": ", sign-extended to 64 bits,", "XLEN": ", sign-extended on RV64,"}
_BY_ROLE = {
    "base": "base",
    "displacement": "displacement",
    "rounding": "rounding",
    "vector rounding": "rounding",
    "fixed-point rounding": "fixed_rounding",
    "vector length": "avl",
    "element width": "sew",
    "policy": "policy",
}


class Account(NamedTuple):
    words: str
    """A clause that starts with a verb; empty if the opcode is in no family."""
    kinds: tuple[str, ...]


def kinds_of(target: Target, opcode: Opcode) -> tuple[str, ...]:
    """Empty for an opcode that all targets have."""
    return () if opcode.is_target_independent else account_of(target, opcode).kinds


@lru_cache(maxsize=4096)
def account_of(target: Target, opcode: Opcode) -> Account:
    return (
        _of_vector_pseudo(target, opcode)
        or _of_predicated(target, opcode)
        or next(_of_families(target, opcode), None)
        or Account("", _guessed(target, opcode))
    )


def _of_families(target: Target, opcode: Opcode) -> Iterator[Account]:
    # The triple of a target that was guessed says nothing of its registers.
    xlen = "XLEN" if not target.is_cpu_known else "64" if "64bit" in target.tables.features else "32"
    for name, note in _names(opcode.name):
        for text, words in _FAMILIES.matches(name):
            listed, template = text.split(": ", 1)
            stated = [] if listed == "*" else _with_base_in_place(listed.split(), opcode)
            if listed != "*" and len(stated) != len(opcode.operands):
                continue
            kinds = tuple(map(settled, stated, opcode.operands))
            for general, kind in zip(stated, kinds, strict=True):
                words |= {general: phrase_of(kind), f"{general}_name": f"`{words_of(kind).name}`"}
            is_narrow = not words.get("size", "").startswith("64")
            words |= {"xlen": xlen, "widened": _WIDENED[xlen] * is_narrow}
            yield Account(template.format_map(words) + note, kinds or _guessed(target, opcode))


def _names(name: str) -> Iterator[tuple[str, str]]:
    """Its own name, and then ever plainer ones, each with what that leaves out."""
    note = ""
    yield name, note
    for part, words in _VARIANTS:
        if part.search(name):
            name, note = part.sub("", name), note + words
            yield name, note


def _with_base_in_place(kinds: list[str], opcode: Opcode) -> list[str]:
    """Before LLVM 22, an atomic instruction had its address before its value."""
    place = next((index for index, operand in enumerate(opcode.operands) if operand.kind == "memory"), None)
    if place is not None and "base" in kinds:
        kinds.remove("base")
        kinds.insert(place, "base")
    return kinds


def _of_vector_pseudo(target: Target, opcode: Opcode) -> Account | None:
    real = target.tables.opcode(stem) if (stem := stem_of(opcode.name)) else None
    carried = real and carried_operands(target, opcode, real)
    if not (real and carried):
        return None
    words, real_kinds = account_of(target, real)
    kinds = list(_guessed(target, opcode))
    for index, operand in enumerate(opcode.operands):
        if index in carried:
            kinds[index] = real_kinds[carried.index(index)]
        elif index < opcode.num_defs:
            kinds[index] = "new_vl"
        elif operand.tied_to is not None:
            kinds[index] = "vd_old" if "MACC" in stem or "DOT" in stem else "passthru"
    variant = variant_words(opcode)
    return Account(f"{words.rstrip(',')} ({variant})" if words and variant else words, tuple(kinds))


def _of_predicated(target: Target, opcode: Opcode) -> Account | None:
    found = predicated(target.tables, opcode)
    if found is None:
        return None
    is_by_branch = found.condition < found.lhs
    kinds = ["rd"] * len(opcode.operands)
    kinds[found.lhs : found.lhs + 2] = "lhs", "rhs"
    kinds[found.condition] = "branch" if is_by_branch else "condition"
    kinds[found.otherwise] = "skipped" if is_by_branch else "false"
    when = "unless `branch` would be taken for" if is_by_branch else "if the condition holds between"
    copy = Account("selects `source`", ("rd", "chosen"))
    words, real_kinds = account_of(target, found.real) if found.real else copy
    for index, kind in zip(found.inputs, real_kinds[1:], strict=True):
        kinds[index] = kind
    otherwise = phrase_of(kinds[found.otherwise])
    return Account(
        words and f"{when} `lhs` and `rhs`, it {words}; otherwise it gives {otherwise}", tuple(kinds)
    )


def _guessed(target: Target, opcode: Opcode) -> tuple[str, ...]:
    layouts = Layouts.of(target)

    def kind(index: int) -> str:
        operand = opcode.operands[index]
        if by_role := _BY_ROLE.get(layouts.field(opcode, index).role):
            return by_role
        if index < opcode.num_defs:
            return "result"
        if operand.tied_to is not None:
            return "old"
        if operand.register_class or operand.kind in ("register", "generic"):
            return "vm" if is_mask(opcode, index) else "input"
        return "target" if operand.kind == "pcrel" else "imm"

    return tuple(map(kind, range(len(opcode.operands))))
