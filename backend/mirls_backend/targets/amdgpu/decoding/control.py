"""The immediates of program control, of modes, and of pseudos that guide the compiler."""

from mirls_backend.source.wording import series
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.constants import signed
from mirls_backend.targets.amdgpu.decoding import hardware, waiting
from mirls_backend.targets.amdgpu.decoding.coding import Coding, counted, keyed, listed, set_bits
from mirls_backend.targets.amdgpu.isa import SOPK, Isa
from mirls_backend.targets.amdgpu.stems import stem

ROUNDINGS = ("to nearest even", "toward +infinity", "toward -infinity", "toward zero")
_DENORMALS = ("flushed in inputs and results", "flushed in results", "flushed in inputs", "kept")
_INDEXED = {1: "SRC0", 2: "SRC1", 4: "SRC2", 8: "DST"}
_SCHEDULED = {
    1 << bit: name
    for bit, name in enumerate(
        (
            "ALU",
            "VALU",
            "SALU",
            "MFMA or WMMA",
            "VMEM",
            "VMEM read",
            "VMEM write",
            "DS",
            "DS read",
            "DS write",
            "transcendental",
        )
    )
}
_RELATIONS = ("equal", "greater", "greater or equal", "less", "less or equal", "not equal")
_CONDITIONS = {
    first + number: f"`{prefix}{name}`: {order}{relation}"
    for first, prefix, order in ((1, "o", "ordered and "), (9, "u", "unordered or "), (17, "", ""))
    for number, (name, relation) in enumerate(
        zip(("eq", "gt", "ge", "lt", "le", "ne"), _RELATIONS, strict=True)
    )
} | {7: "`o`: ordered", 8: "`uo`: unordered"}


def indexing_text(value: int) -> str:
    return f"gpr_idx({','.join(set_bits(value, _INDEXED))})"


def _indexing(value: int) -> str:
    operands = series(f"`{name.lower()}`" for name in set_bits(value, _INDEXED)) or "no operand"
    return f"`{indexing_text(value)}`: the index applies to {operands}" * (0 <= value < 16)


def _per_width(subject: str, settings: tuple[str, ...]) -> Coding:
    def meaning(value: int) -> str:
        narrow, others = settings[value & 3], settings[value >> 2 & 3]
        both = f"{narrow} for 32-bit floats, and {others} for 16-bit and 64-bit ones"
        return f"{subject} {narrow if narrow == others else both}" * (0 <= value < 16)

    return Coding(meaning, range(16))


def mode_written(field: int, value: int) -> str:
    """What `S_SETREG_IMM32_B32` does to rounding and denormals, if its `field` is in the mode register."""
    bits = hardware.register_bits(field)
    mode, floats = value << bits.start, ("32-bit floats", "16-bit and 64-bit floats")
    settings = [f"{kind} round {ROUNDINGS[mode >> 2 * n & 3]}" for n, kind in enumerate(floats)]
    settings += [f"denormal {kind} are {_DENORMALS[mode >> 4 + 2 * n & 3]}" for n, kind in enumerate(floats)]
    written = (words for n, words in enumerate(settings) if 2 * n in bits and 2 * n + 1 in bits)
    return "; ".join(written) if field & 63 == hardware.MODE else ""


def _barrier(value: int) -> str:
    number = signed(value, 16)
    known = {-1: "the workgroup's barrier", -2: "the trap handler's barrier", -3: "the cluster's barrier"}
    return known.get(number) or f"named barrier {number}" * (1 <= number <= 16)


def _high_register_bits(value: int) -> str:
    banks = {name: value >> 2 * place & 3 for place, name in enumerate(_INDEXED.values())}
    raised = [f"{256 * bank} to the VGPR in `{name.lower()}`" for name, bank in banks.items() if bank]
    return f"adds {series(raised)}" if raised else "every operand is among the first 256 VGPRs"


def _scheduled(verb: str) -> Coding:
    def meaning(value: int) -> str:
        kinds = series(set_bits(value, _SCHEDULED))
        return f"{kinds or 'no'} instructions {verb}" * (value == 0 or bool(kinds))

    return Coding(meaning, (0, *_SCHEDULED))


_INDEXING = Coding(_indexing, range(16))
_BARRIER = Coding(_barrier, (-1,))
_FIXED = {
    ("S_SLEEP", "simm16"): Coding(lambda value: f"about {64 * value} cycles" * (0 < value < 128)),
    ("S_CLAUSE", "simm16"): Coding(
        lambda value: f"a clause of {(value & 63) + 1} instructions" * (value > 0)
    ),
    ("S_SETPRIO", "simm16"): listed(
        "the lowest priority", "priority 1 of 3", "priority 2 of 3", "the highest priority"
    ),
    ("S_TRAP", "simm16"): keyed(
        {2: "`llvm.trap`, to the HSA trap handler", 3: "`llvm.debugtrap`, to the HSA trap handler"}
    ),
    ("S_INST_PREFETCH", "simm16"): keyed(
        {1: "keeps two cache lines behind the PC", 2: "keeps one cache line behind the PC"}
    ),
    ("S_ROUND_MODE", "simm16"): _per_width("rounds", ROUNDINGS),
    ("S_DENORM_MODE", "simm16"): _per_width("denormals are", _DENORMALS),
    ("S_DELAY_ALU", "simm16"): waiting.DELAY,
    ("S_SET_GPR_IDX_MODE", "simm16"): _INDEXING,
    ("S_SET_GPR_IDX_ON", "src1"): _INDEXING,
    ("S_SET_VGPR_MSB", "simm16"): Coding(_high_register_bits),
    ("SCHED_BARRIER", "mask"): _scheduled("may be moved across"),
    ("SCHED_GROUP_BARRIER", "mask"): _scheduled("are in the group"),
    ("IGLP_OPT", "mask"): listed(
        "interleaves DS and MFMA instructions, for a small matrix product",
        "interleaves DS and MFMA instructions, for a small matrix product in a single wave",
        "interleaves transcendental and MFMA instructions, with what they depend on",
        "interleaves transcendental and MFMA instructions",
    ),
    ("ATOMIC_FENCE", "ordering"): keyed({4: "`acquire`", 5: "`release`", 6: "`acq_rel`", 7: "`seq_cst`"}),
    # The others are numbered as the module comes to mention them.
    ("ATOMIC_FENCE", "scope"): listed("`singlethread`: one lane", "the whole system"),
    ("SI_KILL_F32_COND_IMM_PSEUDO", "cond"): keyed(_CONDITIONS),
    ("SI_KILL_F32_COND_IMM_TERMINATOR", "cond"): keyed(_CONDITIONS),
}


def control_coding(isa: Isa, opcode: Opcode, name: str) -> Coding | None:
    operation = stem(opcode)
    if fixed := _FIXED.get((operation, name)):
        return fixed
    if name not in ("simm16", "src0") or not operation.startswith("S_"):
        return None
    if operation.startswith("S_SENDMSG"):
        return hardware.messages(isa, returns="RTN" in operation)
    if "BARRIER" in operation and "LEAVE" not in operation:
        return _BARRIER
    return _word_coding(isa, opcode, operation) if name == "simm16" else None


def _word_coding(isa: Isa, opcode: Opcode, operation: str) -> Coding | None:
    if operation == "S_NOP":
        most = 128 if isa.generation >= 12 else 16 if isa.generation >= 8 else 8
        return Coding(lambda value: counted(value + 1, "wait state") * (0 <= value < most), range(8))
    if operation == "S_WAITCNT":
        return waiting.wait_counts(isa)
    if operation == "S_WAITCNT_DEPCTR":
        return waiting.dependence_counts(isa)
    if operation.startswith("S_WAIT") and operation.endswith("CNT"):
        return waiting.counters(operation.lower().split("_")[2:])
    if operation.startswith(("S_GETREG", "S_SETREG")):
        return hardware.hardware_registers(isa)
    if opcode.ts_flags & SOPK and operation.endswith("32"):
        is_signed = operation.endswith("I32")
        extension = "sign-extended" if is_signed else "zero-extended"
        return Coding(
            lambda n: f"`{n & 0xFFFF:#x}`: {extension} to {signed(n, 16) if is_signed else n & 0xFFFF}"
        )
    return None
