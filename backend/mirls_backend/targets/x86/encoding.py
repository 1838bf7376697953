"""What an X86 opcode's flags say of its encoding."""

from mirls_backend.tables import Opcode, Register

ADDRESS_LENGTH = 5
SCALE, INDEX, DISPLACEMENT, SEGMENT = 1, 2, 3, 4
"""Positions in an address, counted from its base."""
IMM8, IMM16, IMM32, SIGNED_IMM32 = 1, 4, 6, 8
LEGACY, VEX, XOP, EVEX = range(4)
LOCK, NO_TRACK, NO_FLAGS = 1 << 25, 1 << 49, 1 << 52
MASKED, ZEROING = 1 << 41, 1 << 42
EVEX_B = 1 << 44
"""On a vector opcode, a broadcast from memory; or with registers alone, that exceptions are suppressed."""
HIGH_BYTES = frozenset({"ah", "bh", "ch", "dh"})
_REX_BYTES = frozenset({"spl", "bpl", "sil", "dil"})
_AMD_3DNOW_MAP = 7
_ENDING_IN_X = ("cvtps2phx", "cvt2ps2phx", "cvtph2psx")


def is_encoded(opcode: Opcode) -> bool:
    """False for a pseudo."""
    return opcode.ts_flags & 0x7F != 0


def immediate_format(opcode: Opcode) -> int:
    return opcode.ts_flags >> 18 & 15


def has_rex_w(opcode: Opcode) -> bool:
    return opcode.ts_flags >> 17 & 1 == 1


def needs_rex(register: Register) -> bool:
    return register.name in _REX_BYTES or (register.name[0] == "r" and register.name[1].isdigit())


def reaches_r16(opcode: Opcode) -> bool:
    """Whether a prefix lets it name the general registers that APX adds."""
    return scheme(opcode) == EVEX or (scheme(opcode) == LEGACY and opcode_map(opcode) < 2)


def scheme(opcode: Opcode) -> int:
    """`LEGACY`, `VEX`, `XOP` or `EVEX`."""
    return opcode.ts_flags >> 29 & 3


def opcode_map(opcode: Opcode) -> int:
    return opcode.ts_flags >> 13 & 15


def vector_bits(opcode: Opcode) -> int:
    """The length of its longest vector, be that a source or the result."""
    if opcode.name.startswith("MMX_") or opcode_map(opcode) == _AMD_3DNOW_MAP:
        return 64
    if opcode.ts_flags & EVEX_B and not opcode.may_load:
        # The bits of the length are then those of the rounding mode.
        return 256 if "Z256" in opcode.name else 512
    return 512 if opcode.ts_flags >> 43 & 1 else 256 if opcode.ts_flags >> 40 & 1 else 128


def is_vector(opcode: Opcode) -> bool:
    """Whether it names an MMX, SSE, AVX or mask register, or converts what one would hold."""
    classes = (operand.register_class for operand in opcode.operands)
    has_vector = any(held is not None and held.name.startswith(("vr", "fr", "vk")) for held in classes)
    return is_encoded(opcode) and (has_vector or opcode.mnemonic.startswith(("cvt", "vcvt")))


def operation(opcode: Opcode) -> str:
    """A vector opcode's mnemonic, less AVX's `v` and any letter that AT&T syntax adds for a size."""
    name = opcode.mnemonic.removeprefix("v")
    if name.startswith(("cvtsi2", "cvtusi2")):
        return name.rstrip("lq")
    if name.startswith(("cvt", "fpclass")) and name[-1] in "xyz" and name not in _ENDING_IN_X:
        return name[:-1]
    return name


def displacement_scale(opcode: Opcode) -> int:
    """What EVEX multiplies a one-byte displacement by: with few exceptions, the size of the access."""
    return 1 << (opcode.ts_flags >> 45 & 7) >> 1


def address_start(opcode: Opcode) -> int | None:
    """The position of the base of a full address. LLVM does not mark that of `LEA` as memory."""
    if opcode.name.startswith("LEA") and len(opcode.operands) == 1 + ADDRESS_LENGTH:
        return 1
    marked = [index for index, operand in enumerate(opcode.operands) if operand.kind == "memory"]
    return marked[0] if len(marked) == ADDRESS_LENGTH else None
