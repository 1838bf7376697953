"""Operands. They are values, shared between instructions and never changed: places are the instruction's.

Whatever belongs to a function (a virtual register, a block, a slot) is held by its name or number.
"""

from typing import ClassVar

from mirls_backend.model.types import LowLevelType
from mirls_backend.tables import Register, RegisterBank, RegisterClass, SubregisterIndex
from mirls_grammar.named_tuple import NamedTuple


class Reference(NamedTuple):
    """A name that the function or the IR must define."""

    kind: str
    """The token's name in tokens.lark, such as `BLOCK`, `STACK_SLOT`, `GLOBAL` or `METADATA_ID`."""
    text: str
    role: str = ""
    """What it must be: `function`, `DILocation`, or for an IR block its `@function`."""


class Operand:
    __slots__ = ("references", "target_flags", "text")
    noun: ClassVar[str] = "an operand"
    subregister: SubregisterIndex | None = None

    def __init__(self, text: str) -> None:
        self.text = text
        self.target_flags: tuple[str, ...] = ()
        self.references: tuple[Reference, ...] = ()

    def __str__(self) -> str:
        return f"target-flags({', '.join(self.target_flags)}) {self.text}" if self.target_flags else self.text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def renamed(self, old: str, new: str) -> "Operand | None":
        """What it would be with another number in its name; None unless `old` is the whole name."""
        return None


REGISTER_FLAGS = ("internal", "dead", "killed", "undef", "early-clobber", "renamable", "debug-use")


class RegisterOperand(Operand):
    """`text` is the bare name. For `$noreg` and unknown names, `physical` and `virtual` are None."""

    __slots__ = (
        "annotation",
        "flags",
        "is_dead",
        "is_def",
        "is_implicit",
        "is_killed",
        "is_undef",
        "physical",
        "reads",
        "subregister",
        "tied_def",
        "type",
        "virtual",
    )
    noun = "a register"

    def __init__(
        self,
        register: Register | str | None,
        *,
        is_def: bool = False,
        is_implicit: bool = False,
        flags: frozenset[str] = frozenset(),
        subregister: SubregisterIndex | None = None,
        annotation: "RegisterClass | RegisterBank | NoBank | None" = None,
        type: LowLevelType | None = None,
        tied_def: int | None = None,
    ) -> None:
        self.virtual: str | None = None
        """The key in `Function.virtuals`, such as `%0`."""
        self.physical: Register | None = None
        if isinstance(register, str):
            self.virtual = self.text = register
        else:
            self.physical = register
            self.text = f"${register.name}" if register else "$noreg"
        self.target_flags = self.references = ()
        self.is_def = is_def
        self.is_implicit = is_implicit
        self.subregister = subregister
        self.annotation = annotation
        """As written here after the colon. What holds for the register is in its `VirtualRegister`."""
        self.type = type
        """As written here."""
        self.tied_def = tied_def
        """As written here. `Operation.ties` has every tie."""
        self.flags = flags
        """Some of `REGISTER_FLAGS`."""
        self.is_dead = "dead" in flags
        self.is_killed = "killed" in flags
        self.is_undef = "undef" in flags
        self.reads = not self.is_undef and "internal" not in flags and (not is_def or subregister is not None)
        """Whether the earlier value matters, as it does when only a subregister is written."""

    @property
    def lanes(self) -> int:
        """Those of a virtual register that it names. With no subregister, every bit is set."""
        return self.subregister.lane_mask if self.subregister else -1

    def with_flags(self, *, add: tuple[str, ...] = (), remove: tuple[str, ...] = ()) -> "RegisterOperand":
        return self._with(self.virtual or self.physical, self.flags.union(add).difference(remove))

    def with_register(self, register: Register | None) -> "RegisterOperand":
        """`$noreg` takes no flags but `debug-use`."""
        return self._with(register, self.flags if register else self.flags & {"debug-use"})

    def is_same(self, other: "RegisterOperand") -> bool:
        """Whether they name the same register and part, whatever their flags."""
        return self.text == other.text and self.subregister is other.subregister

    def copy(self) -> "RegisterOperand":
        """For changing, before anything shares it."""
        return self._with(self.virtual or self.physical, self.flags)

    def renamed(self, old: str, new: str) -> "RegisterOperand | None":
        return self._with(new, self.flags) if self.virtual == old else None

    def _with(self, register: Register | str | None, flags: frozenset[str]) -> "RegisterOperand":
        return RegisterOperand(
            register,
            is_def=self.is_def,
            is_implicit=self.is_implicit,
            flags=flags,
            subregister=self.subregister,
            annotation=self.annotation,
            type=self.type,
            tied_def=self.tied_def,
        )

    def __str__(self) -> str:
        return self.spelling()

    def spelling(self, *, is_result: bool = False) -> str:
        """As llc prints it; a result stands before the `=`, where `def` goes without saying."""
        words = [flag for flag in REGISTER_FLAGS if flag in self.flags]
        if self.is_implicit:
            words.insert(0, "implicit-def" if self.is_def else "implicit")
        elif self.is_def and not is_result:
            words.insert(0, "def")
        name = self.text + (f".{self.subregister.name}" if self.subregister else "")
        name += f":{self.annotation.name}" if self.annotation else ""
        if self.tied_def is not None:
            name += f"(tied-def {self.tied_def})"
        elif self.type is not None:
            name += f"({self.type})"
        return " ".join([*words, name])


class NoBank:
    """The annotation `_`: a generic register that has no bank yet."""

    name = "_"


NO_BANK = NoBank()


class UnknownClass(NoBank):
    """A class or bank that the tables lack, and that has been reported."""

    def __init__(self, name: str) -> None:
        self.name = name


class Immediate(Operand):
    __slots__ = ("value",)
    noun = "an immediate"

    def __init__(self, value: int, text: str = "") -> None:
        super().__init__(text or str(value))
        self.value = value
        """Signed 64-bit, as llc keeps it."""


class SubregisterIndexOperand(Immediate):
    """`%subreg.name`, which to llc is only a way to spell a number."""

    __slots__ = ("index",)
    noun = "a subregister index"

    def __init__(self, index: SubregisterIndex) -> None:
        super().__init__(index.number, f"%subreg.{index.name}")
        self.index = index


class Mnemonic(Immediate):
    """A target's own spelling of an immediate, such as `.id0_VALU_DEP_1`. Its value is not worked out."""

    __slots__ = ()


class TypedImmediate(Operand):
    __slots__ = ("bits", "value")
    noun = "a typed integer"

    def __init__(self, bits: int, value: int, text: str = "") -> None:
        super().__init__(text or f"i{bits} {value}")
        self.bits = bits
        self.value = value
        """As written; llc cuts it to `bits`."""


FLOAT_BITS = {
    "half": 16,
    "bfloat": 16,
    "float": 32,
    "double": 64,
    "x86_fp80": 80,
    "fp128": 128,
    "ppc_fp128": 128,
}


class FloatImmediate(Operand):
    __slots__ = ("bits", "format", "literal")
    noun = "a floating-point constant"

    def __init__(self, format: str, literal: str) -> None:
        super().__init__(f"{format} {literal}")
        self.format = format
        self.literal = literal
        self.bits = FLOAT_BITS[format]


class BlockOperand(Operand):
    __slots__ = ("number",)
    noun = "a block"

    def __init__(self, number: int, text: str = "") -> None:
        super().__init__(text or f"%bb.{number}")
        self.number = number
        """The key in `Function.blocks_by_number`."""

    def renamed(self, old: str, new: str) -> "BlockOperand | None":
        if self.text != old or self.target_flags:
            return None
        block = BlockOperand(int(new.removeprefix("%bb.")), new)
        block.references = (Reference("BLOCK", new),)
        return block


class FrameIndex(Operand):
    __slots__ = ("slot",)
    noun = "a stack slot"

    def __init__(self, slot: str, text: str = "") -> None:
        super().__init__(text or slot)
        self.slot = slot
        """The key in `Frame.objects`, such as `%stack.0` or `%fixed-stack.1`."""


class Symbolic(Operand):
    """An address that is known only once the program is laid out."""

    __slots__ = ("name", "offset")

    def __init__(self, name: str, offset: int = 0) -> None:
        super().__init__(name + (f" {'-' if offset < 0 else '+'} {abs(offset)}" if offset else ""))
        self.name = name
        """With its sigil: `@g`, `&memcpy`, `%const.0`."""
        self.offset = offset


class GlobalAddress(Symbolic):
    __slots__ = ()
    noun = "a global"


class ExternalSymbol(Symbolic):
    __slots__ = ()
    noun = "an external symbol"


class McSymbol(Symbolic):
    __slots__ = ()
    noun = "a symbol"


class ConstantIndex(Symbolic):
    __slots__ = ()
    noun = "a constant-pool entry"


class JumpTableIndex(Symbolic):
    __slots__ = ()
    noun = "a jump table"


class BlockAddress(Symbolic):
    __slots__ = ()
    noun = "a block address"


class TargetIndex(Symbolic):
    __slots__ = ()
    noun = "a target index"


class RegisterMaskOperand(Operand):
    __slots__ = ("preserved",)
    noun = "a register mask"

    def __init__(self, text: str, preserved: int) -> None:
        super().__init__(text)
        self.preserved = preserved
        """A bit set over register numbers; a call clobbers the rest."""


class LiveOut(Operand):
    __slots__ = ()
    noun = "a live-out list"


class LaneMask(Operand):
    __slots__ = ("mask",)
    noun = "a lane mask"

    def __init__(self, mask: int) -> None:
        super().__init__(f"lanemask(0x{mask:016X})")
        self.mask = mask


class Metadata(Operand):
    """`!12` or `!DIExpression(...)`."""

    __slots__ = ()
    noun = "metadata"


class Cfi(Operand):
    __slots__ = ()
    noun = "a CFI directive"


class IntrinsicOperand(Operand):
    __slots__ = ("name",)
    noun = "an intrinsic"

    def __init__(self, name: str) -> None:
        super().__init__(f"intrinsic(@{name})")
        self.name = name


class Predicate(Operand):
    __slots__ = ("is_float", "name")
    noun = "a predicate"

    def __init__(self, name: str, *, is_float: bool) -> None:
        super().__init__(f"{'floatpred' if is_float else 'intpred'}({name})")
        self.name = name
        self.is_float = is_float


class ShuffleMask(Operand):
    __slots__ = ("lanes",)
    noun = "a shuffle mask"

    def __init__(self, lanes: tuple[int, ...]) -> None:
        super().__init__(f"shufflemask({', '.join('undef' if lane == -1 else str(lane) for lane in lanes)})")
        self.lanes = lanes
        """-1 stands for `undef`."""


class InstructionReference(Operand):
    __slots__ = ("instruction_number", "operand_index")
    noun = "a debug instruction reference"

    def __init__(self, instruction_number: int, operand_index: int) -> None:
        super().__init__(f"dbg-instr-ref({instruction_number}, {operand_index})")
        self.instruction_number = instruction_number
        self.operand_index = operand_index


class Unresolved(Operand):
    """Stands for an operand that has been reported; its instruction is broken."""

    __slots__ = ()


class Trailer(Operand):
    """What may follow the operands, such as `debug-location !7`. Never among an instruction's operands."""

    __slots__ = ("keyword", "value")

    def __init__(self, keyword: str, value: str) -> None:
        super().__init__(f"{keyword} {value}")
        self.keyword = keyword
        self.value = value
