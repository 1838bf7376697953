"""The instructions that wait for counters to fall, and how they spell their counts."""

from mirls_backend.model import Instruction, Mnemonic
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_grammar.lazy_pattern import lazy_pattern

Counts = dict[str, int]
"""By a counter's name in assembly, how many of its operations may stay unfinished."""

_OF_GFX12 = ("loadcnt", "samplecnt", "bvhcnt", "dscnt", "kmcnt", "expcnt")
EVERYTHING = dict.fromkeys((*_OF_GFX12, "vmcnt", "lgkmcnt"), 0)
_NAMED_COUNT = lazy_pattern(r"([A-Za-z]+)_(\d{1,9})")


def count_bits(generation: int) -> dict[str, tuple[int, ...]]:
    """The bits of each count in the operand of `S_WAITCNT`, lowest first."""
    if generation >= 11:
        return {"vmcnt": (*range(10, 16),), "expcnt": (0, 1, 2), "lgkmcnt": (*range(4, 10),)}
    return {
        "vmcnt": (0, 1, 2, 3, 14, 15) if generation >= 9 else (0, 1, 2, 3),
        "expcnt": (4, 5, 6),
        "lgkmcnt": (*range(8, 14 if generation >= 10 else 12),),
    }


def unpacked(generation: int, word: int) -> Counts:
    """A count with every bit set is not waited for."""
    counts = {}
    for name, bits in count_bits(generation).items():
        count = sum((word >> bit & 1) << place for place, bit in enumerate(bits))
        if count + 1 < 1 << len(bits):
            counts[name] = count
    return counts


def in_words(counts: Counts) -> str:
    return " ".join(f"{name}({count})" for name, count in counts.items())


def counts_of(isa: Isa, instruction: Instruction) -> Counts:
    """For an opcode that starts with `S_WAIT`. One that cannot be read is taken to wait for everything."""
    name, operands = instruction.opcode.name.removesuffix("_soft"), instruction.operands
    if name == "S_WAIT_IDLE" or (name == "S_WAITCNT" and isa.generation >= 12):
        return EVERYTHING
    if operands and isinstance(operands[0], Mnemonic):
        return {word.lower(): int(count) for word, count in _NAMED_COUNT.findall(operands[0].text)}
    word = instruction.immediate(int(name.startswith("S_WAITCNT_") and len(instruction.opcode.operands) > 1))
    if word is None:
        return EVERYTHING if instruction.opcode.operands else {}
    if name == "S_WAITCNT":
        return unpacked(isa.generation, word)
    counters = name.lower().split("_")[2:]
    return dict(zip(counters, (word >> 8 & 63, word & 63) if counters[1:] else (word & 63,), strict=False))


def instructions_for(generation: int, counts: Counts) -> list[str]:
    """The lines of MIR that wait so."""
    if generation >= 12:
        largest = {"expcnt": 6, "bvhcnt": 6, "kmcnt": 30}
        return [
            f"S_WAIT_{name.upper()} {min(count, largest.get(name, 62))}" for name, count in counts.items()
        ]
    return [f"S_WAITCNT {packed(generation, counts)}"]


def packed(generation: int, counts: Counts) -> int:
    """The operand of `S_WAITCNT`."""
    word = 0
    for name, bits in count_bits(generation).items():
        count = min(counts[name], (1 << len(bits)) - 2) if name in counts else -1
        word |= sum((count >> place & 1) << bit for place, bit in enumerate(bits))
    return word
