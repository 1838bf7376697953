"""Where an opcode's addresses are, and which displacements they can hold."""

from functools import lru_cache

from mirls_backend.model import Instruction
from mirls_backend.tables import Opcode, OperandInfo, Register, Subtarget
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

SHORT_DISPLACEMENTS = range(1 << 12)
LONG_DISPLACEMENTS = range(-(1 << 19), 1 << 19)

_HAS_LONG_DISPLACEMENT = 1 << 2
_IS_PAIR = 1 << 4

# Pseudos that become a 20-bit form when they must, although their flags do not say so.
_LONG_PSEUDOS = lazy_pattern(r"(L|ST)OCMux|CondStore|ATOMIC_|ADJDYNALLOC")

# Where the size in the opcode's flags is missing, or is not what the machine reads.
_SIZES = {
    name: size
    for size, names in {
        1: "MVI MVIY CLI CLIY NI NIY OI OIY XI XIY TM TMY STNSM STOSM",
        2: "MVHHI CHHSI CLHHSI STHMux VL16 VST16",
        4: "MVHI CHSI CLFHSI ASI ALSI CS CSY LAA LAAL LAN LAO LAX CLT VL32 VST32",
        8: "MVGHI CGHSI CLGHSI AGSI ALGSI CSG CDS CDSY LAAG LAALG LANG LAOG LAXG CLGT VL64 VST64"
        " CVB CVBY CVD CVDY",
        16: "L128 ST128 LX STX CDSG CVBG CVDG",
    }.items()
    for name in names.split()
}
_BYTES_FOR_EACH_REGISTER = {"LMG": 8, "STMG": 8, "LM": 4, "LMY": 4, "LMH": 4, "STM": 4, "STMY": 4, "STMH": 4}
_SCALAR_TWINS = {"VL32": "LEY", "VST32": "STEY", "VL64": "LDY", "VST64": "STDY"}


class Address(NamedTuple):
    """The first four fields are operand positions. Shift counts and element numbers have this form too."""

    base: int
    displacement: int
    index: int | None  # type: ignore[assignment]  # Hides `tuple.index`.
    length: int | None
    """An immediate, or for MVCK and its like a register."""
    bits: int
    """Of the displacement: 12, unsigned, or 20, signed."""
    is_pair: bool
    """The access is split in two, and its second half is at the displacement plus 8."""
    size: int | None
    """The bytes that are accessed, when the opcode alone settles that."""
    is_number: bool
    """The sum is a count or a mode, and is no place in memory."""

    @property
    def displacements(self) -> range:
        whole = LONG_DISPLACEMENTS if self.bits == 20 else SHORT_DISPLACEMENTS
        return range(whole.start, whole.stop - 8) if self.is_pair else whole

    @property
    def positions(self) -> range:
        return range(self.base, (self.index or self.length or self.displacement) + 1)


@lru_cache(maxsize=8192)
def addresses_of(opcode: Opcode) -> tuple[Address, ...]:
    """In operand order, so that the destination of an MVC comes first."""
    operands = opcode.operands
    is_long = opcode.ts_flags & _HAS_LONG_DISPLACEMENT or _LONG_PSEUDOS.match(opcode.name)
    found = []
    position = 0
    while position < len(operands):
        if not _starts_address(operands, position):
            position += 1
            continue
        third = position + 2
        has_third = _is_part(operands, third) and not _starts_address(operands, third)
        is_length = has_third and _class_name(operands[third]) in ("", "gr64bit")
        found.append(
            Address(
                base=position,
                displacement=position + 1,
                index=third if has_third and not is_length else None,
                length=third if is_length else None,
                bits=20 if is_long else 12,
                is_pair=bool(opcode.ts_flags & _IS_PAIR),
                size=_SIZES.get(opcode.name) or opcode.ts_flags >> 5 & 31 or None,
                is_number=_class_name(operands[position]) == "addr32bit",
            )
        )
        position = third + has_third
    return tuple(found)


def _is_part(operands: tuple[OperandInfo, ...], position: int) -> bool:
    return position < len(operands) and operands[position].kind == "memory"


def _starts_address(operands: tuple[OperandInfo, ...], position: int) -> bool:
    return (
        _is_part(operands, position)
        and _is_part(operands, position + 1)
        and operands[position].register_class is not None
        and operands[position + 1].register_class is None
    )


def _class_name(operand: OperandInfo) -> str:
    return operand.register_class.name if operand.register_class else ""


def access_size(instruction: Instruction, address: Address) -> int | None:
    """The bytes that this instruction reads or writes at `address`; None if that is not known."""
    if address.size is not None:
        return address.size
    name = instruction.opcode.name
    if name in _BYTES_FOR_EACH_REGISTER:
        first, last = instruction.register(0), instruction.register(1)
        if first and last and first.physical and last.physical:
            count = (last.physical.encoding - first.physical.encoding) % 16 + 1
            return count * _BYTES_FOR_EACH_REGISTER[name]
    elif name in ("MVC", "CLC", "NC", "OC", "XC", "MVN", "MVZ"):
        return instruction.immediate(2)
    elif name in ("MVCImm", "CLCImm", "NCImm", "OCImm", "XCImm"):
        length = instruction.immediate(4)
        return None if length is None else length + 1
    return None


def opcode_for_offset(
    tables: Subtarget, opcode: Opcode, displacement: int, register: Register | None = None
) -> Opcode | None:
    """The shortest form of `opcode` that holds the displacement, which may be itself; None if none does.

    `register` is the one that is loaded or stored: a scalar in a vector register below 16 can use the
    floating-point forms.
    """
    last = displacement + 8 if opcode.ts_flags & _IS_PAIR else displacement
    if displacement in SHORT_DISPLACEMENTS and last in SHORT_DISPLACEMENTS:
        return tables.related(opcode, "short-displacement") or opcode
    if displacement not in LONG_DISPLACEMENTS or last not in LONG_DISPLACEMENTS:
        return None
    if any(address.bits == 20 for address in addresses_of(opcode)):
        return opcode
    if opcode.name in _SCALAR_TWINS and register is not None and register.encoding < 16:
        return tables.opcode(_SCALAR_TWINS[opcode.name])
    return tables.related(opcode, "long-displacement")
