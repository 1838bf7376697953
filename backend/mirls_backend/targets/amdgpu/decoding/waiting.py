"""The operands of the instructions that wait: for counters, for dependences, or for a delay."""

import re
from collections.abc import Mapping

from mirls_backend.model import Instruction, Mnemonic
from mirls_backend.source.wording import series
from mirls_backend.targets.amdgpu.decoding.coding import Coding, counted
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_backend.targets.amdgpu.waits import Counts, count_bits, counts_of, in_words, packed, unpacked

COUNTED = {
    "vmcnt": "vector memory load",
    "vscnt": "vector memory store",
    "expcnt": "export or GDS operation",
    "lgkmcnt": "LDS, GDS, scalar memory or message operation",
    "loadcnt": "vector memory load",
    "storecnt": "vector memory store",
    "samplecnt": "image sample",
    "bvhcnt": "ray intersection",
    "dscnt": "LDS operation",
    "kmcnt": "scalar memory or message operation",
    "xcnt": "address translation",
    "asynccnt": "asynchronous LDS transfer",
    "tensorcnt": "tensor transfer",
}
# The lowest bit and the width of each, in the order of assembly.
_DEPENDENCES = {
    "hold_cnt": (7, 1, "the hold count"),
    "sa_sdst": (0, 1, "scalar ALU writes to SGPRs"),
    "va_vdst": (12, 4, "vector ALU writes to VGPRs"),
    "va_sdst": (9, 3, "vector ALU writes to SGPRs"),
    "va_ssrc": (8, 1, "vector ALU reads of SGPRs"),
    "va_vcc": (1, 1, "vector ALU writes to VCC"),
    "vm_vsrc": (2, 3, "vector memory reads of VGPRs"),
}
_AGO = ("previous", "second last", "third last", "fourth last")
_DELAYS = (
    ("NO_DEP", "nothing"),
    *((f"VALU_DEP_{n}", f"the {_AGO[n - 1]} vector ALU instruction") for n in (1, 2, 3, 4)),
    *((f"TRANS32_DEP_{n}", f"the {_AGO[n - 1]} transcendental") for n in (1, 2, 3)),
    ("FMA_ACCUM_CYCLE_1", "a cycle after an accumulating FMA"),
    *((f"SALU_CYCLE_{n}", f"{counted(n, 'cycle')} after a scalar ALU instruction") for n in (1, 2, 3)),
)
_SKIPS = ("SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4")


def wait_count_text(isa: Isa, word: int) -> str:
    everything = {name: 2 ** len(bits) - 1 for name, bits in count_bits(isa.generation).items()}
    return in_words(unpacked(isa.generation, word) or everything)


def _awaited(counts: Counts, nouns: Mapping[str, str] = COUNTED) -> str:
    limits = (
        f"at most {counted(count, nouns[name])} {'is' if count == 1 else 'are'}"
        if count
        else f"no {nouns[name]} is"
        for name, count in counts.items()
    )
    return f"waits until {series(f'{limit} outstanding' for limit in limits)}"


def wait_counts(isa: Isa) -> Coding:
    # Stores have had a counter of their own since GFX10.
    nouns = COUNTED if isa.generation >= 10 else COUNTED | {"vmcnt": "vector memory operation"}

    def meaning(word: int) -> str:
        counts = unpacked(isa.generation, word)
        if isa.generation >= 12:
            return f"`{wait_count_text(isa, word)}`: from GFX12 on, this waits for every counter"
        return f"`{in_words(counts)}`: {_awaited(counts, nouns)}" if counts else "no wait"

    zeros = (["vmcnt"], ["lgkmcnt"], ["vmcnt", "lgkmcnt"], ["vmcnt", "expcnt", "lgkmcnt"], ["expcnt"])
    usual = [dict.fromkeys(names, 0) for names in zeros]
    usual += [{name: count} for name in ("vmcnt", "lgkmcnt") for count in range(1, 8)]
    return Coding(meaning, [packed(isa.generation, counts) for counts in usual])


def counters(names: list[str]) -> Coding:
    """For an opcode that names one counter, or two of which the first has the high byte."""

    def meaning(word: int) -> str:
        counts = dict(zip(names, (word >> 8 & 63, word & 63) if names[1:] else (word,), strict=False))
        is_known = word >= 0 and max(counts.values()) < 64 and all(name in COUNTED for name in names)
        return f"`{in_words(counts)}`: {_awaited(counts)}" if is_known else ""

    return Coding(meaning, (0, 1, 2, 256, 257, 512) if names[1:] else range(8))


def _dependence_fields(isa: Isa) -> dict[str, tuple[int, int]]:
    """The lowest bit and the largest count, which is not waited for."""
    has_hold = "gfx10_b-encoding" in isa.features
    return {
        name: (low, 2**width - 1)
        for name, (low, width, _) in _DEPENDENCES.items()
        if has_hold or name != "hold_cnt"
    }


def _dependence_word(isa: Isa, counts: Counts) -> int:
    return sum(counts.get(name, most) << low for name, (low, most) in _dependence_fields(isa).items())


def _dependences(isa: Isa, word: int) -> Counts:
    fields = _dependence_fields(isa).items()
    return {name: word >> low & most for name, (low, most) in fields if word >> low & most != most}


def dependence_text(isa: Isa, word: int) -> str:
    if word & 0xFFFF & ~_dependence_word(isa, {}):
        return hex(word & 0xFFFF)
    counts = _dependences(isa, word) or {name: most for name, (_, most) in _dependence_fields(isa).items()}
    return " ".join(f"depctr_{name}({count})" for name, count in counts.items())


def dependence_counts(isa: Isa) -> Coding:
    def meaning(word: int) -> str:
        counts = _dependences(isa, word)
        spelling = " ".join(f"depctr_{name}({count})" for name, count in counts.items())
        awaited = (
            f"{f'all but {count} ' * (count > 0)}{_DEPENDENCES[name][2]}" for name, count in counts.items()
        )
        return f"`{spelling}`: waits for {series(awaited)}" if counts else "no wait"

    return Coding(meaning, [_dependence_word(isa, {name: 0}) for name in [*_DEPENDENCES][1:]])


def delay_text(word: int) -> str:
    """Empty if a field has no meaning."""
    first, skip, second = word & 15, word >> 4 & 7, word >> 7 & 15
    if max(first, second) >= len(_DELAYS) or skip >= len(_SKIPS):
        return ""
    fields = (
        (first, "instid0", _DELAYS[first][0]),
        (skip, "instskip", _SKIPS[skip]),
        (second, "instid1", _DELAYS[second][0]),
    )
    return " | ".join(f"{field}({name})" for value, field, name in fields if value) or "0"


def _delay(word: int) -> str:
    first, skip, second = word & 15, word >> 4 & 7, word >> 7 & 15
    if not (spelling := delay_text(word)):
        return ""
    words = f"`{spelling}`: the next instruction waits for {_DELAYS[first][1]}"
    later = "it also" if skip == 0 else "the one after it" if skip == 1 else f"the one {skip} after it"
    return f"{words}, and {later} waits for {_DELAYS[second][1]}" if second else words


DELAY = Coding(_delay, range(1, len(_DELAYS)))


def value_at(isa: Isa, instruction: Instruction, index: int) -> int | None:
    """The immediate, which MIR may spell in words, as in `.id0_VALU_DEP_1` and `.Vmcnt_0`."""
    operand = instruction.operands[index] if index < len(instruction.operands) else None
    if not isinstance(operand, Mnemonic):
        return instruction.immediate(index)
    name = instruction.opcode.name.removesuffix("_soft")
    if name == "S_DELAY_ALU":
        return _delay_word(operand.text)
    counts = counts_of(isa, instruction)
    if name == "S_WAITCNT" and isa.generation < 12:
        return packed(isa.generation, counts)
    if name == "S_WAIT_LOADCNT_DSCNT":
        return counts.get("loadcnt", 63) << 8 | counts.get("dscnt", 63)
    if name == "S_WAITCNT_DEPCTR":
        return _dependence_word(
            isa, {key: counts[short] for key in _DEPENDENCES if (short := key.replace("_", "")) in counts}
        )
    return None


def _delay_word(text: str) -> int | None:
    found = re.fullmatch(r"\.id0_(\w+?)(?:_skip_(\w+?)_id1_(\w+))?", text)
    names = ["NONE", *(name for name, _ in _DELAYS[1:])]
    if found is None:
        return None
    first, skip, second = found[1], found[2] or "SAME", found[3] or "NONE"
    if first not in names or second not in names or skip not in _SKIPS:
        return None
    return names.index(first) | _SKIPS.index(skip) << 4 | names.index(second) << 7
