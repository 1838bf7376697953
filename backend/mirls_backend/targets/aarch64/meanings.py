"""The meanings of immediates that depend on other operands, on an earlier instruction or on the tables."""

import re
from collections.abc import Iterable, Sequence

from mirls_backend.facets.immediates import Choice, Immediates, choice_of
from mirls_backend.facets.layouts import Layouts, immediate_positions
from mirls_backend.model import Instruction, Target
from mirls_backend.tables import Opcode
from mirls_backend.targets.aarch64 import logical

_AFTER_FLOATS = (
    *("equal", "not equal, or unordered", "greater, equal or unordered", "less"),
    *("less", "greater, equal or unordered", "unordered", "ordered"),
    *("greater or unordered", "less or equal", "greater or equal", "less or unordered"),
    *("greater", "less, equal or unordered"),
)
_AFTER_PREDICATES = (
    *("no active element is true", "an active element is true"),
    *("the last active element is not true", "the last active element is true"),
    *("the first active element is true", "the first active element is not true"),
)
_REGISTER_PURPOSES = {
    "TPIDR_EL0": "the thread pointer",
    "TPIDRRO_EL0": "the thread pointer that user code can only read",
    "TPIDR2_EL0": "the address of SME's block for the lazy save of ZA",
    "NZCV": "the condition flags",
    "FPCR": "floating-point control, with the rounding mode",
    "FPSR": "floating-point status, with the exception flags",
    "FPMR": "the modes of 8-bit floating point",
    "SVCR": "whether streaming mode and ZA are on",
    "DAIF": "the masks of interrupts and exceptions",
    "CNTVCT_EL0": "the virtual timer's count",
    "CNTFRQ_EL0": "the timer's frequency",
    "PMCCNTR_EL0": "the cycle counter",
    "DCZID_EL0": "the size of the block that `dc zva` zeroes",
    "CTR_EL0": "the sizes of cache lines",
    "MIDR_EL1": "the CPU's maker and model",
    "RNDR": "a random number",
    "RNDRRS": "a random number, after reseeding",
    "SP_EL0": "the stack pointer of user code",
    "CurrentEL": "the exception level",
}
_CACHE_OPERATIONS: dict[tuple[int, ...], str] = {
    (3, 7, 4, 1): "`dc zva`: zero a block of memory",
    (3, 7, 4, 3): "`dc gva`: set the tags of a block of memory",
    (3, 7, 4, 4): "`dc gzva`: zero a block of memory and set its tags",
    (3, 7, 5, 1): "`ic ivau`: invalidate a line of the instruction cache",
    (3, 7, 10, 1): "`dc cvac`: clean a line of the data cache to the point of coherency",
    (3, 7, 11, 1): "`dc cvau`: clean a line of the data cache to the point of unification",
    (3, 7, 12, 1): "`dc cvap`: clean a line of the data cache to the point of persistence",
    (3, 7, 14, 1): "`dc civac`: clean and invalidate a line of the data cache",
    (0, 7, 6, 1): "`dc ivac`: invalidate a line of the data cache",
    (0, 7, 5, 0): "`ic iallu`: invalidate the instruction cache",
    (0, 7, 1, 0): "`ic ialluis`: invalidate the instruction caches of the inner shareable domain",
}


def register_bits(opcode: Opcode) -> int:
    return 32 if re.search(r"W(ri|i)$", opcode.name) else 64


def _system_register(target: Target, opcode: Opcode, index: int, value: int) -> str:
    parts = f"S{value >> 14}_{value >> 11 & 7}_C{value >> 7 & 15}_C{value >> 3 & 15}_{value & 7}"
    name = target.tables.value_names(opcode, index).get(value)
    if name is None:
        return f"`{parts}`: a system register by its encoding"
    return f"`{name}`: {_REGISTER_PURPOSES.get(name, f'the system register `{parts}`')}"


def _bit_field(opcode: Opcode, rotation: int, top: int) -> str:
    """What `SBFM`, `UBFM` or `BFM` does with these operands, under the alias that says so."""
    bits, kind = register_bits(opcode), opcode.name[0].lower()
    extended = {"s": ", and sign-extends", "u": ", and zero-extends", "b": ", and keeps the other bits"}[kind]
    if top < rotation:
        lowest = bits - rotation
        if kind == "u" and top + 1 == rotation:
            return f"`lsl #{lowest}`: shifts left by {lowest}"
        alias, taken = "bfi" if kind == "b" else f"{kind}bfiz", _bits(0, top)
        zeros = "" if kind == "b" else " with zeros below"
        return f"`{alias} #{lowest}, #{top + 1}`: moves {taken} to bit {lowest}{zeros}{extended}"
    if kind != "b" and top == bits - 1:
        alias, manner = ("asr", "arithmetic") if kind == "s" else ("lsr", "logical")
        return f"`{alias} #{rotation}`: {manner} shift right by {rotation}"
    part = {7: "byte", 15: "halfword", 31: "word"}.get(top)
    if part and not rotation and (kind == "s" or (kind == "u" and bits == 32)):
        return f"`{kind}xt{part[0]}`: {extended.split()[-1]} the low {part}"
    alias = "bfxil" if kind == "b" else f"{kind}bfx"
    return f"`{alias} #{rotation}, #{top - rotation + 1}`: extracts {_bits(rotation, top)} to bit 0{extended}"


def _bits(low: int, high: int) -> str:
    return f"bit {low}" if low == high else f"bits {low} to {high}"


def _constant(opcode: Opcode, value: int, shift: int) -> str:
    """The number that an immediate and its shift make."""
    name, shifted = opcode.name, value << (shift & 63)
    if name.startswith("MOVK"):
        return f"`#{value:#x}`: goes into {_bits(shift, shift + 15)}"
    if name.startswith(("MOVN", "MOVZ")):
        bits = register_bits(opcode)
        word = (~shifted if name[3] == "N" else shifted) % (1 << bits)
        return f"`#{word - (word >> bits - 1 << bits)}`: the register becomes `{word:#x}`"
    if lanes := re.fullmatch(r"(MOVI|MVNI|ORR|BIC)v\d(?:i(\d+)|s_msl)", name):
        word = shifted | ((1 << shift - 256) - 1 if shift > 255 else 0)
        word = ~word % (1 << int(lanes[2] or 32)) if lanes[1] == "MVNI" else word
        verb = {"ORR": "sets the bits", "BIC": "clears the bits"}.get(lanes[1])
        return f"{verb} `{word:#x}` in each lane" if verb else f"each lane becomes `{word:#x}`"
    if name.startswith(("DUP_", "CPY_")):
        return f"`#{(value + 128) % 256 - 128 << shift}`: the value of each element"
    return f"`#{shifted}`: {value} shifted left by {shift}" if shift else ""


def _flag_setter(instruction: Instruction) -> Opcode | None:
    for earlier in reversed(instruction.block.instructions[: instruction.index]):
        if earlier.opcode.is_call or earlier.is_inline_asm:
            return None
        if any(operand.is_def and operand.text == "$nzcv" for _, operand in earlier.operation.physicals):
            return earlier.opcode
    return None


def _condition(instruction: Instruction, value: int, usual: str) -> str:
    """The flags mean other things after a comparison of floats or a test of a predicate."""
    reads_flags = any(register.name == "nzcv" for register in instruction.opcode.implicit_uses)
    setter, spelling = _flag_setter(instruction) if reads_flags else None, usual.partition(":")[0]
    if setter and setter.name.startswith(("FCMP", "FCCMP")) and value < len(_AFTER_FLOATS):
        return f"{spelling}: {_AFTER_FLOATS[value]}, after `{setter.name}`"
    is_test = setter and re.match(r"PTEST|WHILE.._P|CMP.._\w*PPzZ|PTRUES|\w+S_PP|N?MATCH", setter.name)
    if setter and is_test and value < len(_AFTER_PREDICATES):
        return f"{spelling}: {_AFTER_PREDICATES[value]}, after `{setter.name}`"
    return ""


def _legal_values(target: Target, instruction: Instruction) -> tuple[int, ...]:
    """All its immediates, or none if one of them is no number or is out of range."""
    limits, values = Immediates.of(target).limits(instruction.opcode), []
    for index in immediate_positions(instruction.opcode):
        value = instruction.immediate(index)
        if value is None or (index in limits and not limits[index].accepts(value)):
            return ()
        values.append(value)
    return tuple(values)


def meaning_on_line(target: Target, instruction: Instruction, index: int, usual: str) -> str:
    """Empty where the `usual` meaning, which the value has by itself, says all."""
    opcode, layouts, value = instruction.opcode, Layouts.of(target), instruction.immediate(index)
    role, values = layouts.field(opcode, index).role, _legal_values(target, instruction)
    if value is None or not values:
        return ""
    if role == "system register":
        return _system_register(target, opcode, index, value)
    if role == "condition":
        return _condition(instruction, value, usual)
    if re.fullmatch(r"[SU]?BFM[WX]ri", opcode.name):
        return _bit_field(opcode, *values)
    if not role and layouts.field(opcode, index + 1).role == "shift" and len(values) == 2:
        return _constant(opcode, *values)
    if opcode.name == "SYSxt":
        return _CACHE_OPERATIONS.get(values, "")
    if opcode.name == "MSRpstateImm4" and index == 1 and values[0] in (30, 31):
        kinds = [kind for place, kind in enumerate(("debug", "SError", "IRQ", "FIQ")) if value & 8 >> place]
        return f"{'masks' if values[0] == 30 else 'unmasks'} {', '.join(kinds) or 'nothing'}"
    return ""


def worked_out_choices(
    target: Target, opcode: Opcode, index: int, earlier: Sequence[int | None]
) -> Iterable[Choice] | None:
    role, bits = Layouts.of(target).field(opcode, index).role, register_bits(opcode)
    if role == "encoded mask":
        return (choice_of(value, logical.meaning(value, bits)) for value in logical.encodings(bits))
    if role == "system register":
        named = target.tables.value_names(opcode, index).items()
        order = {name: place for place, name in enumerate(_REGISTER_PURPOSES)}
        return (
            Choice(name, value, _REGISTER_PURPOSES.get(name, "").replace("`", ""))
            for value, name in sorted(named, key=lambda item: (order.get(item[1], len(order)), item[1]))
        )
    rotation = earlier[index - 1] if role == "top bit" and index <= len(earlier) else None
    if rotation is not None and 0 <= rotation < bits:
        tops = dict.fromkeys((bits - 1, (rotation - 1) % bits, *range(bits)))
        return (choice_of(top, _bit_field(opcode, rotation, top)) for top in tops)
    return None
