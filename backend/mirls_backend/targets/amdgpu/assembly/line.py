"""A real opcode with its operands, which are asked for by name."""

from collections.abc import Iterable, Sequence

from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import (
    BlockOperand,
    ExternalSymbol,
    FrameIndex,
    GlobalAddress,
    Immediate,
    Mnemonic,
    Operand,
    RegisterOperand,
)
from mirls_backend.tables import Opcode, OperandInfo
from mirls_backend.tables.versions import AMDGPU_PRINTS_GFX1250_SINCE
from mirls_backend.targets.amdgpu.assembly.registers import register_text
from mirls_backend.targets.amdgpu.constants import INVERSE_TWO_PI, Constants, inline_floats, signed
from mirls_backend.targets.amdgpu.isa import Isa
from mirls_backend.targets.amdgpu.stems import stem

_RELOCATIONS = {
    "amdgpu-gotprel": "@gotpcrel",
    "amdgpu-gotprel32-lo": "@gotpcrel32@lo",
    "amdgpu-gotprel32-hi": "@gotpcrel32@hi",
    "amdgpu-gotprel64": "@gotpcrel",
    "amdgpu-rel32-lo": "@rel32@lo",
    "amdgpu-rel32-hi": "@rel32@hi",
    "amdgpu-rel64": "@rel64",
    "amdgpu-abs32-lo": "@abs32@lo",
    "amdgpu-abs32-hi": "@abs32@hi",
    "amdgpu-abs64": "@abs64",
}
_INVERSE_TWO_PI = {32: "0.15915494", 64: "0.15915494309189532"}


def certain(text: str) -> str:
    if not text:
        raise Unprintable
    return text


def vcc(isa: Isa) -> str:
    return "vcc_lo" if "wavefrontsize32" in isa.features else "vcc"


class Line:
    def __init__(self, isa: Isa, opcode: Opcode, operands: Sequence[Operand], symbols: Symbols) -> None:
        self.isa, self.opcode, self.stem = isa, opcode, stem(opcode)
        self.names = isa.names(opcode)
        self._operands = dict(zip(self.names, operands, strict=False))
        self._symbols = symbols

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def joined(self, operands: Iterable[str], modifiers: Iterable[str] = (), suffix: str = "") -> str:
        return " ".join(filter(None, (self.opcode.mnemonic + suffix, ", ".join(operands), *modifiers)))

    def is_number(self, name: str) -> bool:
        return isinstance(self._operands.get(name), Immediate)

    def value(self, name: str) -> int:
        """0 if there is no such operand."""
        operand = self._operands.get(name)
        if operand is None:
            return 0
        if not isinstance(operand, Immediate) or isinstance(operand, Mnemonic):
            raise Unprintable
        return operand.value

    def among(self, name: str, choices: Sequence[str]) -> str:
        if not 0 <= self.value(name) < len(choices):
            raise Unprintable
        return choices[self.value(name)]

    def flags(self, *names: str) -> list[str]:
        """Those that are set."""
        return [name for name in names if self.value(name)]

    def numbers(self, *names: str) -> list[str]:
        """Those that are not 0, as in `offset0:4`."""
        return [f"{name}:{self.value(name)}" for name in self.flags(*names)]

    def texts(self, *names: str) -> list[str]:
        """Of those that the opcode has."""
        return [self.text(name) for name in names if name in self.names]

    def text(self, name: str) -> str:
        operand = self._operands.get(name)
        if isinstance(operand, RegisterOperand):
            return self._register(operand, self._info(name))
        if isinstance(operand, Immediate):
            return self._constant(self.value(name), self._info(name))
        if isinstance(operand, FrameIndex):
            return operand.text
        if isinstance(operand, GlobalAddress) and len(operand.target_flags) <= 1:
            relocation = "".join(certain(_RELOCATIONS.get(flag, "")) for flag in operand.target_flags)
            return (
                self._symbols.name(operand) + relocation + (f"{operand.offset:+}" if operand.offset else "")
            )
        if isinstance(operand, BlockOperand | ExternalSymbol):
            return self._symbols.name(operand)
        raise Unprintable

    def _info(self, name: str) -> OperandInfo:
        return self.opcode.operands[self.names.index(name)]

    def _register(self, operand: RegisterOperand, info: OperandInfo) -> str:
        register = operand.physical
        if operand.virtual:
            return operand.text + (f".{operand.subregister.name}" if operand.subregister else "")
        if register is None or operand.subregister:
            raise Unprintable
        return certain(register_text(register))

    def _constant(self, value: int, info: OperandInfo) -> str:
        source = Constants.of(self.isa.target).source(info)
        # Older releases have types of their own for the sources beside a literal.
        is_unknown = source is None and info.register_class and "imm" not in self.names
        is_unusual = is_unknown or "PK_FMAC" in self.stem
        if info.kind == "register" or (is_unusual and not -16 <= value <= 64):
            raise Unprintable
        format = source.format if source else "f16" if self.stem.endswith("K_F16") else "b32"
        if source and source.takes == "only-literal":
            return self._wide_literal(value, format) if format == "f64" else hex(self._short(value, format))
        if format.endswith("64"):
            return self._inline(value, format, 64) or self._wide_literal(value, format)
        if format in ("f16", "bf16"):
            return self._inline(value, format, 16) or hex(value % (2**16 if format == "f16" else 2**32))
        inline = self._inline(value, "b32" if format == "i16" else format, 32)
        return inline or hex(value % (2**16 if format == "i16" else 2**32))

    @staticmethod
    def _short(value: int, format: str) -> int:
        return value % (2**16 if format == "f16" and -(2**15) <= value < 2**16 else 2**32)

    def _inline(self, value: int, format: str, bits: int) -> str:
        if -16 <= signed(value, bits) <= 64:
            return str(signed(value, bits))
        name = inline_floats(format).get(value % 2**bits, "")
        if name == INVERSE_TWO_PI:
            return _INVERSE_TWO_PI[max(bits, 32)] * ("inv-2pi-inline-imm" in self.isa.features)
        return name

    def _wide_literal(self, value: int, format: str) -> str:
        """A double whose low word is 0 is spelt by its high word."""
        word, is_float = value % 2**64, format.endswith("f64")
        if is_float and word % 2**32 == 0:
            return hex(word >> 32)
        if self.isa.tables.llvm_version >= AMDGPU_PRINTS_GFX1250_SINCE:
            return hex(word)
        if "64-bit-literals" in self.isa.features:
            return f"lit64({word:#x})" if is_float or word >= 2**31 else hex(word)
        return hex(word >> 32 if is_float else word)
