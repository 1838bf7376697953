"""Hardware registers and messages, whose numbers each generation gives out anew."""

from mirls_backend.source.wording import series
from mirls_backend.tables.versions import AMDGPU_PRINTS_GFX13_SINCE, AMDGPU_PRINTS_GFX1250_SINCE
from mirls_backend.targets.amdgpu.decoding.coding import Coding
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_grammar.named_tuple import NamedTuple


class _Entry(NamedTuple):
    number: int
    name: str
    words: str
    first: int = 0
    last: int = 99
    """Generations."""
    feature: str = ""
    """What the GPU must have, or with a minus sign lack."""
    since: int = 0
    until: int = 99
    """Versions of LLVM."""


_GFX1250 = (12, 99, "gfx1250-insts", AMDGPU_PRINTS_GFX1250_SINCE)
_SAMPLE = "the last performance sample"
_REGISTERS = (
    _Entry(1, "WAVE_MODE", "the wave's mode"),
    _Entry(2, "WAVE_STATUS", "the wave's status"),
    _Entry(3, "TRAPSTS", "the trap status", last=11),
    _Entry(4, "HW_ID", "the wave's place in the GPU", 6, 9),
    _Entry(4, "WAVE_STATE_PRIV", "the wave's privileged state", 12),
    _Entry(5, "WAVE_GPR_ALLOC", "the wave's allocation of registers"),
    _Entry(6, "WAVE_LDS_ALLOC", "the wave's allocation of LDS"),
    _Entry(7, "IB_STS", "the counts of outstanding operations"),
    _Entry(10, "PERF_SNAPSHOT_DATA", _SAMPLE, 12),
    _Entry(11, "PERF_SNAPSHOT_PC_LO", f"the low word of the address of {_SAMPLE}", 12),
    _Entry(12, "PERF_SNAPSHOT_PC_HI", f"the high word of the address of {_SAMPLE}", 12),
    _Entry(15, "SH_MEM_BASES", "the bases of the private and shared apertures", 9, 11),
    _Entry(15, "PERF_SNAPSHOT_DATA1", f"the second word of {_SAMPLE}", 12),
    _Entry(16, "TBA_LO", "the low word of the trap handler's address", 9, 10),
    _Entry(16, "PERF_SNAPSHOT_DATA2", f"the third word of {_SAMPLE}", 12),
    _Entry(17, "TBA_HI", "the high word of the trap handler's address", 9, 10),
    _Entry(17, "WAVE_EXCP_FLAG_PRIV", "the privileged exception flags", 12),
    _Entry(18, "TMA_LO", "the low word of the address of the trap handler's memory", 9, 10),
    _Entry(18, "PERF_SNAPSHOT_PC_LO", f"the low word of the address of {_SAMPLE}", 11, 11),
    _Entry(18, "WAVE_EXCP_FLAG_USER", "the exception flags", 12),
    _Entry(19, "TMA_HI", "the high word of the address of the trap handler's memory", 9, 10),
    _Entry(19, "PERF_SNAPSHOT_PC_HI", f"the high word of the address of {_SAMPLE}", 11, 11),
    _Entry(19, "WAVE_TRAP_CTRL", "the exceptions that trap", 12),
    _Entry(20, "XCC_ID", "the number of the compute die", 9, 9, "gfx940-insts"),
    _Entry(20, "FLAT_SCR_LO", "the low word of the base of scratch memory", 10, 11),
    _Entry(20, "WAVE_SCRATCH_BASE_LO", "the low word of the base of scratch memory", 12),
    _Entry(21, "SQ_PERF_SNAPSHOT_DATA", _SAMPLE, 9, 9, "gfx940-insts"),
    _Entry(21, "FLAT_SCR_HI", "the high word of the base of scratch memory", 10, 11),
    _Entry(21, "WAVE_SCRATCH_BASE_HI", "the high word of the base of scratch memory", 12),
    _Entry(22, "SQ_PERF_SNAPSHOT_DATA1", f"the second word of {_SAMPLE}", 9, 9, "gfx940-insts"),
    _Entry(22, "XNACK_MASK", "the lanes whose address translation failed", 10, 10, "-gfx10_b-encoding"),
    _Entry(23, "SQ_PERF_SNAPSHOT_PC_LO", f"the low word of the address of {_SAMPLE}", 9, 9, "gfx940-insts"),
    _Entry(23, "WAVE_HW_ID1", "the wave's place in the GPU", 10),
    _Entry(24, "SQ_PERF_SNAPSHOT_PC_HI", f"the high word of the address of {_SAMPLE}", 9, 9, "gfx940-insts"),
    _Entry(24, "WAVE_HW_ID2", "the wave's queue, pipe and workgroup", 10),
    _Entry(25, "POPS_PACKER", "the packer for ordered pixel shading", 10, 10),
    _Entry(26, "WAVE_SCHED_MODE", "the scheduling mode", 12, since=AMDGPU_PRINTS_GFX1250_SINCE),
    _Entry(27, "PERF_SNAPSHOT_DATA", _SAMPLE, 11, 11),
    _Entry(28, "IB_STS2", "further counts and state of the wave", *_GFX1250),
    _Entry(29, "SHADER_CYCLES", "the cycle counter", 10, 11, "gfx10_b-encoding"),
    _Entry(29, "SHADER_CYCLES_LO", "the low word of the cycle counter", 12),
    _Entry(30, "SHADER_CYCLES_HI", "the high word of the cycle counter", 12),
    _Entry(31, "WAVE_DVGPR_ALLOC_LO", "the low word of the dynamic allocation of VGPRs", 12),
    _Entry(32, "WAVE_DVGPR_ALLOC_HI", "the high word of the dynamic allocation of VGPRs", 12),
    _Entry(33, "XNACK_STATE_PRIV", "the state for replaying failed address translations", *_GFX1250),
    _Entry(34, "XNACK_MASK", "the lanes whose address translation failed", *_GFX1250),
)
_MODE_FIELDS = {
    range(2): "the rounding of 32-bit floats",
    range(2, 4): "the rounding of 16-bit and 64-bit floats",
    range(4, 6): "the denormals of 32-bit floats",
    range(6, 8): "the denormals of 16-bit and 64-bit floats",
}
_SAVE_WITH_TENSORS = "asks for the wave and its tensor transfers to be saved"
_MESSAGES = (
    _Entry(1, "INTERRUPT", "interrupts the host"),
    _Entry(2, "GS", "signals geometry shader output", last=10),
    _Entry(2, "HS_TESSFACTOR", "says whether the tessellation factors are all 0 or all 1", 11),
    _Entry(3, "GS_DONE", "says that the geometry shader is done", last=10),
    _Entry(3, "DEALLOC_VGPRS", "gives up the wave's VGPRs before its stores finish", 11),
    _Entry(4, "SAVEWAVE", "asks for the wave to be saved", 8, 10),
    _Entry(5, "STALL_WAVE_GEN", "stops new waves from starting", 9, 11),
    _Entry(6, "HALT_WAVES", "halts the running waves", 9, 11),
    _Entry(7, "ORDERED_PS_DONE", "ends the pixel shader's ordered section", 9, 10),
    _Entry(8, "EARLY_PRIM_DEALLOC", "frees the primitive early", 9, 10),
    _Entry(9, "GS_ALLOC_REQ", "asks for room for vertices and primitives", 9),
    _Entry(10, "GET_DOORBELL", "asks for the queue's doorbell", 9, 10),
    _Entry(10, "SAVEWAVE_HAS_TDM", _SAVE_WITH_TENSORS, *_GFX1250, until=AMDGPU_PRINTS_GFX1250_SINCE),
    _Entry(11, "GET_DDID", "asks for the number of the draw or dispatch", 10, 10),
    _Entry(15, "SYSMSG", "a system message", last=10),
    _Entry(128, "RTN_GET_DOORBELL", "returns the queue's doorbell", 11),
    _Entry(129, "RTN_GET_DDID", "returns the number of the draw or dispatch", 11),
    _Entry(130, "RTN_GET_TMA", "returns the address of the trap handler's memory", 11),
    _Entry(131, "RTN_GET_REALTIME", "returns the real-time clock", 11),
    _Entry(132, "RTN_SAVE_WAVE", "asks for the wave to be saved", 11),
    _Entry(133, "RTN_GET_TBA", "returns the trap handler's address", 11),
    _Entry(134, "RTN_GET_TBA_TO_PC", "jumps to the trap handler's address", 11),
    _Entry(135, "RTN_GET_SE_AID_ID", "returns the numbers of the shader engine and its die", 12),
    _Entry(136, "RTN_GET_CLUSTER_BARRIER_STATE", "returns the state of the cluster's barrier", *_GFX1250),
    _Entry(
        152, "RTN_SAVE_WAVE_HAS_TDM", _SAVE_WITH_TENSORS, 12, 99, "gfx1250-insts", AMDGPU_PRINTS_GFX13_SINCE
    ),
)
_GEOMETRY_OPERATIONS = ("NOP", "CUT", "EMIT", "EMIT_CUT")
_SYSTEM_OPERATIONS = {1: "ECC_ERR_INTERRUPT", 2: "REG_RD", 3: "HOST_TRAP_ACK", 4: "TTRACE_PC"}
MODE = 1
_WHOLE = 31 << 11


def _present(isa: Isa, entries: tuple[_Entry, ...]) -> dict[int, _Entry]:
    return {
        entry.number: entry
        for entry in entries
        if entry.first <= isa.generation <= entry.last
        and entry.since <= isa.tables.llvm_version <= entry.until
        and (
            not entry.feature or (entry.feature.lstrip("-") in isa.features) != entry.feature.startswith("-")
        )
    }


def register_bits(word: int) -> range:
    first = word >> 6 & 31
    return range(first, first + (word >> 11 & 31) + 1)


def register_text(isa: Isa, word: int) -> str:
    entry, bits = _present(isa, _REGISTERS).get(word & 63), register_bits(word)
    name = f"HW_REG_{entry.name}" if entry else str(word & 63)
    if isa.generation < 12 or isa.tables.llvm_version < AMDGPU_PRINTS_GFX1250_SINCE:
        name = name.replace("WAVE_", "")
    return f"hwreg({name})" if bits == range(32) else f"hwreg({name}, {bits.start}, {len(bits)})"


def hardware_registers(isa: Isa) -> Coding:
    entries = _present(isa, _REGISTERS)

    def meaning(word: int) -> str:
        entry, bits = entries.get(word & 63), register_bits(word)
        part = f"bits {bits[0]} to {bits[-1]}" if bits[1:] else f"bit {bits[0]}"
        whole = entry.words if entry else f"hardware register {word & 63}"
        words = whole if bits == range(32) else f"{part} of {whole}"
        fields = [name for field, name in _MODE_FIELDS.items() if set(field) & set(bits)]
        if word & 63 == MODE and bits.stop <= 8:
            words += f", for {series(fields)}"
        return f"`{register_text(isa, word)}`: {words}"

    modes = [
        MODE | first << 6 | (width - 1) << 11 for first, width in ((0, 4), (0, 2), (2, 2), (4, 2), (6, 2))
    ]
    return Coding(meaning, [*(number | _WHOLE for number in entries), *modes])


def _message_parts(isa: Isa, word: int) -> tuple[int, int, int]:
    """The message, its operation and its stream."""
    return (word & 255, 0, 0) if isa.generation >= 11 else (word & 15, word >> 4 & 7, word >> 8 & 3)


def _message_names(isa: Isa, word: int) -> list[str]:
    """Empty unless the parts go together."""
    number, operation, stream = _message_parts(isa, word)
    if (entry := _present(isa, _MESSAGES).get(number)) is None:
        return []
    name = f"MSG_{entry.name}"
    if entry.name in ("GS", "GS_DONE") and 0 < operation < len(_GEOMETRY_OPERATIONS):
        return [name, f"GS_OP_{_GEOMETRY_OPERATIONS[operation]}", str(stream)]
    if stream or entry.name == "GS":
        return []
    if entry.name == "SYSMSG":
        exists = operation in _SYSTEM_OPERATIONS and (operation != 3 or isa.generation < 9)
        return [name, f"SYSMSG_OP_{_SYSTEM_OPERATIONS[operation]}"] if exists else []
    return [] if operation else [name, "GS_OP_NOP"] if entry.name == "GS_DONE" else [name]


def message_text(isa: Isa, word: int) -> str:
    number, operation, stream = _message_parts(isa, word)
    if names := _message_names(isa, word):
        return f"sendmsg({', '.join(names)})"
    is_whole = word == number | operation << 4 | stream << 8
    return f"sendmsg({number}, {operation}, {stream})" if is_whole else str(word % 2**32)


def messages(isa: Isa, *, returns: bool) -> Coding:
    entries = _present(isa, _MESSAGES)

    def meaning(word: int) -> str:
        if not _message_names(isa, word):
            return ""
        return f"`{message_text(isa, word)}`: {entries[_message_parts(isa, word)[0]].words}"

    operations = range(1 if isa.generation >= 11 else 5)
    words = (number | operation << 4 for number in entries for operation in operations)
    return Coding(meaning, [word for word in words if (word >= 128) == returns and _message_names(isa, word)])
