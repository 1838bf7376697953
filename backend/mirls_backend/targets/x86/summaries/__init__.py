"""What each opcode does, composed from its family, its operands and its encoding.

`families.py` says how a family is written. The clauses here add what holds across families: masks,
rounding, the upper elements of a scalar, the flags.
"""

import re
from functools import lru_cache

from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.slots import Slots, shape_of, slots_of
from mirls_backend.targets.x86.summaries.families import Family, family_of
from mirls_backend.targets.x86.summaries.roles import ROLES
from mirls_grammar.named_tuple import NamedTuple

_PLACEHOLDER = re.compile(r"\{(\w+)(?::([\w -]+))?\}")
_AFTER_A_NOUN = re.compile(r"\b(keys?|constants|words|selector) a \w+ loaded from memory")
_FROM_FIRST = {letter: place for place, letter in enumerate("abcefg")} | {"x": -1, "y": -2, "z": -3}
_RESULTS = {"d": 0, "d2": 1}
_ACCUMULATORS = {"8": "`$al`", "16": "`$ax`", "32": "`$eax`", "64": "`$rax`"}


class Reading(NamedTuple):
    sentence: str
    slots: Slots
    names: dict[int, str]
    """Of the inputs."""
    roles: dict[int, str]
    """For the results and inputs that have one, its key in `ROLES`."""
    element_bits: int = 8
    is_scalar: bool = False


@lru_cache(maxsize=1024)
def reading_of(opcode: Opcode) -> Reading:
    """The sentence is empty for an opcode that belongs to no family."""
    slots = slots_of(opcode)
    family = family_of(opcode, shape_of(opcode, slots))
    if family is not None:
        try:
            return _Composer(opcode, slots, family).reading()
        except IndexError:
            pass  # A fork may have given it other operands.
    return Reading("", slots, _names(slots, {}), {})


def _names(slots: Slots, roles: dict[int, str]) -> dict[int, str]:
    own = {index: ROLES[roles[index]].name for index in slots.inputs if index in roles}
    unnamed = [index for index in slots.inputs if not own.get(index)]
    numbered = {index: f"src{place}" for place, index in enumerate(slots.inputs, 1)}
    return {index: own.get(index) or ("src" if len(unnamed) == 1 else numbered[index]) for index in numbered}


class _Composer:
    def __init__(self, opcode: Opcode, slots: Slots, family: Family) -> None:
        self._opcode, self._slots, self._family = opcode, slots, family
        # A short form such as `ADD32i32` does not name its first input.
        accumulator = re.fullmatch(r"(?:AD[CD]|S[BU]B|AND|X?OR|CMP|TEST)(\d+)i\d+", opcode.name)
        self._accumulator = _ACCUMULATORS[accumulator[1]] if accumulator else ""
        self._inputs = (-1, *slots.inputs) if accumulator else slots.inputs
        self._roles = {
            self._index(key): role
            for key, role in _PLACEHOLDER.findall(f"{family.template} {family.unspoken}")
            if role and key != "as"
        }
        # These may store too, but not at their address.
        stores_elsewhere = opcode.name.startswith(("PUSH", "PTWRITE", "LWP"))
        self._is_update = opcode.may_store and not opcode.num_defs and not stores_elsewhere
        self._upper = self._source_of_upper_elements()
        if family.is_scalar and not re.search(r"\{[ab][:}]", family.template):
            mentioned = {
                self._index(key) for key, _ in _PLACEHOLDER.findall(family.template) if key in _FROM_FIRST
            }
            self._roles |= {index: "upper" for index in slots.inputs[:1] if index not in mentioned}
        self._names = _names(slots, self._roles)

    def reading(self) -> Reading:
        text = _PLACEHOLDER.sub(lambda found: self._word(found[1], found[2]), self._family.template)
        if self._opcode.ts_flags & encoding.LOCK and "atomic" not in text:
            text = f"atomically {text}"
        clauses = self._vector_clauses() if encoding.is_vector(self._opcode) else self._general_clauses(text)
        text = "; ".join([text, *filter(None, clauses)])
        text = _AFTER_A_NOUN.sub(r"\1 in memory", re.sub(r"\ba (?=8)", "an ", text))
        sentence, family = f"{text[0].upper()}{text[1:]}.", self._family
        return Reading(sentence, self._slots, self._names, self._roles, family.element_bits, family.is_scalar)

    def _index(self, key: str) -> int:
        return _RESULTS[key] if key in _RESULTS else self._inputs[_FROM_FIRST[key]]

    def _word(self, key: str, adjective: str | None) -> str:
        if key in _FROM_FIRST:
            return self._input(self._index(key))
        if key in _RESULTS:
            role = self._roles.get(_RESULTS[key])
            return f"`{role and ROLES[role].name}`" if role and ROLES[role].name else "the result"
        bits, family = encoding.vector_bits(self._opcode), self._family
        if key == "unselected":
            is_zeroing = self._opcode.ts_flags & encoding.ZEROING
            return "zeroed" if is_zeroing else f"taken from {self._input(self._inputs[0])}"
        if key == "as":
            return family.elements(bits, adjective or "")
        return {
            "n": str(bits // family.element_bits),
            "bits": str(bits),
            "lanes": " within each 128-bit lane" if bits > 128 else "",
            "general": "64" if "64" in self._opcode.name else "32",
            "mask": "an implied mask of all ones" if self._slots.mask is None else "`mask`",
            "rest": "zeroed" if self._slots.passthru is None else "taken from `passthru`",
        }[key]

    def _input(self, index: int) -> str:
        opcode, template = self._opcode, self._family.template
        if index != self._slots.address:
            return f"`{self._names[index]}`" if index >= 0 else self._accumulator
        if not encoding.is_vector(opcode):
            return "the value in memory" if self._is_update else "a value loaded from memory"
        if opcode.ts_flags & encoding.EVEX_B:
            return "a vector broadcast from one element in memory"
        is_packed = not self._family.is_scalar and any(word in template for word in ("{as", "{n}", "{bits}"))
        is_vector = is_packed and self._roles.get(index) != "scalar"
        return f"a {'vector' if is_vector else 'value'} loaded from memory"

    def _source_of_upper_elements(self) -> tuple[int, ...]:
        """Of a scalar operation on whole registers."""
        opcode, operation = self._opcode, encoding.operation(self._opcode)
        result = opcode.operands[0].register_class if opcode.num_defs else None
        if not (self._family.is_scalar and result and result.name.startswith("vr")) or len(self._inputs) < 2:
            return ()
        if re.fullmatch(r"fn?m(add|sub)s[sd]", operation):
            return ()
        return (self._inputs[operation.startswith(("fixup", "fmaddc", "fcmaddc"))],)

    def _vector_clauses(self) -> list[str]:
        opcode, slots = self._opcode, self._slots
        suppresses = opcode.ts_flags & encoding.EVEX_B and slots.address is None
        rounds = "it rounds as `rounding` says, and " if slots.rounding is not None else "it "
        return [
            "" if slots.mask is None or "{mask}" in self._family.template else self._masking(),
            f"the upper elements come from {self._input(self._upper[0])}" if self._upper else "",
            f"{rounds}suppresses floating-point exceptions" if suppresses else "",
        ]

    def _masking(self) -> str:
        opcode, slots = self._opcode, self._slots
        where = "if the lowest bit of `mask` is clear, the element is"
        if not self._family.is_scalar:
            where = "elements whose bit in `mask` is clear are"
        if not opcode.num_defs:
            return f"{where} not stored"
        if shape_of(opcode, slots).startswith("k"):
            return "the result is ANDed with `mask`"
        if opcode.ts_flags & encoding.ZEROING:
            return f"{where} zeroed (zero-masking)"
        if all(operand.tied_to is None for operand in opcode.operands):
            return f"{where} left unchanged (merge-masking)"
        kept = "`passthru`" if slots.passthru is not None else self._input(self._inputs[0])
        return f"{where} kept from {kept} (merge-masking)"

    def _general_clauses(self, text: str) -> list[str]:
        opcode = self._opcode
        sets_flags = encoding.is_encoded(opcode) and any(
            each.name == "eflags" for each in opcode.implicit_defs
        )
        keeps_flags = "_NF" in opcode.name
        return [
            "the result is stored back to memory"
            if self._is_update and "the value in memory" in text
            else "",
            "the result goes to a register of its own" if "_ND" in opcode.name else "",
            "it leaves the flags unchanged" if keeps_flags else self._family.flags if sets_flags else "",
        ]
