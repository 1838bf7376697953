"""Shifts and extensions, both as instructions of their own and as parts of another's last register."""

from functools import cache

from mirls_backend.model import Instruction, RegisterOperand
from mirls_backend.targets.aarch64 import logical
from mirls_backend.targets.aarch64.addresses import transfer
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

SHIFTS = ("lsl", "lsr", "asr", "ror")
EXTENSIONS = ("uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx")
LONGEST_SHIFT_OF_EXTENSION = 4

_WIDTHS = {8: "b", 16: "h", 32: "w"}
_COMPUTATION = lazy_pattern(r"(ADDS?|SUBS?|ANDS?|BICS?|EO[NR]|OR[NR])([WX])(rr|rs|rx|rx64)")
_INDEXED = lazy_pattern(r"((?:LDR|STR)\w+|PRFM)(ro[WX])")
_COMMUTATIVE = ("ADD", "ADDS", "AND", "ANDS", "EON", "EOR", "ORR")


class Modifier(NamedTuple):
    kind: str
    """One of `SHIFTS`, or an extension of less than the whole register."""
    amount: int
    """After an extension, the shift is to the left."""

    @property
    def is_extension(self) -> bool:
        return self.kind not in SHIFTS

    @property
    def source_bits(self) -> int:
        """How many an extension keeps."""
        return 8 << "bhw".index(self.kind[-1])

    def __str__(self) -> str:
        return self.kind if self.is_extension and not self.amount else f"{self.kind} #{self.amount}"


PLAIN = Modifier("lsl", 0)


class User(NamedTuple):
    """An opcode with two registers at 1 and 2, of which the second can take a modifier."""

    stem: str
    form: str
    """The rest of the name: `rr`, `rs`, `rx`, `rx64`, `roW` or `roX`."""
    bits: int
    """Of the operation, which for an address is 64."""
    element_shift: int | None = None
    """Of an access: the one by which it can scale its index."""

    @property
    def is_arithmetic(self) -> bool:
        return self.stem.startswith(("ADD", "SUB"))

    @property
    def is_commutative(self) -> bool:
        return self.element_shift is not None or self.stem[:-1] in _COMMUTATIVE


@cache
def user_named(name: str) -> User | None:
    if found := _COMPUTATION.fullmatch(name):
        return User(found[1] + found[2], found[3], _bits(found[2]))
    if (found := _INDEXED.fullmatch(name)) and ((moved := transfer(name)) or found[1] == "PRFM"):
        return User(found[1], found[2], 64, (moved.size if moved else 8).bit_length() - 1)
    return None


def modifier_in(instruction: Instruction, user: User) -> Modifier | None:
    """What it does to its second register. None if that is spelt wrongly."""
    if user.form == "rr":
        return PLAIN
    code = instruction.immediate(3)
    if code is None:
        return None
    if user.element_shift is not None:
        is_scaled = instruction.immediate(4)
        if code not in (0, 1) or is_scaled not in (0, 1):
            return None
        kind = "lsl" if user.form == "roX" else "sxtw" if code else "uxtw"
        return Modifier(kind, user.element_shift if is_scaled else 0)
    if user.form == "rs":
        return Modifier(SHIFTS[code >> 6], code & 63) if 0 <= code < 256 and code & 63 < user.bits else None
    if not 0 <= code < 64 or code & 7 > LONGEST_SHIFT_OF_EXTENSION:
        return None
    kind = EXTENSIONS[code >> 3]
    # The opcode and the code must agree on the width of the register.
    if user.bits == 64 and (user.form == "rx64") != (kind[-1] == "x"):
        return None
    is_whole = kind[-1] == "x" or (kind[-1] == "w" and user.bits == 32)
    return Modifier("lsl" if is_whole else kind, code & 7)


def encoded(user: User, modifier: Modifier) -> tuple[str, list[int]]:
    """The form of the opcode that applies it, and the immediates of that."""
    kind, amount = modifier
    if user.element_shift is not None:
        return "roW" if modifier.is_extension else "roX", [int(kind == "sxtw"), int(amount > 0)]
    if modifier.is_extension:
        return "rx", [8 * EXTENSIONS.index(kind) + amount]
    # Only the extended form can name the stack pointer.
    if user.form.startswith("rx") and kind == "lsl" and amount <= LONGEST_SHIFT_OF_EXTENSION:
        form, whole = ("rx64", "uxtx") if user.bits == 64 else ("rx", "uxtw")
        return form, [8 * EXTENSIONS.index(whole) + amount]
    return "rs", [64 * SHIFTS.index(kind) + amount]


class Step(NamedTuple):
    """An instruction that only shifts or extends a register."""

    modifier: Modifier
    source: RegisterOperand
    source_bits: int
    """Of that register."""


def step_of(instruction: Instruction) -> Step | None:
    name, source = instruction.opcode.name, instruction.register(1)
    if name == "SUBREG_TO_REG":
        *_, word, index = instruction.operands[: instruction.operation.explicit_count]
        is_word = index.text == "%subreg.sub_32"
        return Step(Modifier("uxtw", 0), word, 32) if is_word and isinstance(word, RegisterOperand) else None
    modifier = None
    if name in ("UBFMWri", "UBFMXri", "SBFMWri", "SBFMXri"):
        modifier = _of_bitfield_move(
            name[0], _bits(name[4]), instruction.immediate(2), instruction.immediate(3)
        )
    elif name in ("ANDWri", "ANDXri") and (encoded := instruction.immediate(2)) is not None:
        mask = logical.decode(encoded, _bits(name[3]))
        modifier = next((Modifier(f"uxt{c}", 0) for n, c in _WIDTHS.items() if mask == (1 << n) - 1), None)
    elif name in ("EXTRWrri", "EXTRXrri") and source and (other := instruction.register(2)):
        amount = instruction.immediate(3) or 0
        modifier = Modifier("ror", amount) if source.is_same(other) and amount > 0 else None
    return Step(modifier, source, 32 if "W" in name else 64) if modifier and source else None


def bitfield_move(modifier: Modifier, bits: int) -> tuple[str, int, int]:
    """The opcode, rotation and top bit that apply any modifier but a rotation."""
    kind, amount = modifier
    name = f"{'S' if kind == 'asr' or kind[0] == 's' else 'U'}BFM{'W' if bits == 32 else 'X'}ri"
    if kind in ("lsr", "asr"):
        return name, amount, bits - 1
    return name, -amount % bits, (modifier.source_bits if modifier.is_extension else bits - amount) - 1


def _of_bitfield_move(sign: str, bits: int, rotation: int | None, top: int | None) -> Modifier | None:
    if rotation is None or top is None or not (0 <= rotation < bits and 0 <= top < bits):
        return None
    left = -rotation % bits
    if top == bits - 1:
        return Modifier("lsr" if sign == "U" else "asr", rotation) if rotation else None
    if top + 1 == rotation:
        # No bit is left for the sign to fill.
        return Modifier("lsl", left)
    if top + 1 in _WIDTHS and left <= LONGEST_SHIFT_OF_EXTENSION:
        return Modifier(f"{sign.lower()}xt{_WIDTHS[top + 1]}", left)
    return None


def _bits(letter: str) -> int:
    return 32 if letter == "W" else 64
