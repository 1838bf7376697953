"""ARM and Thumb as llc prints them: integer code, and whatever else has only registers or a plain address."""

import re
from collections.abc import Sequence
from functools import cached_property

from mirls_backend.facets.arm_family import CONDITIONS, conditional_alias, small_float
from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.layouts import Layouts
from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import FrameIndex, Immediate, Instruction, Operand, RegisterOperand, Symbolic
from mirls_backend.tables import Opcode, Register
from mirls_backend.targets.arm.addresses import address_parts, mode_of
from mirls_backend.targets.arm.operations import ALU, SHIFTS, is_shift

# Pseudos that only change their name.
_RENAMED = {
    "LDMIA_RET": "LDMIA_UPD",
    "t2LDMIA_RET": "t2LDMIA_UPD",
    "tPOP_RET": "tPOP",
    **{f"{name}v5": name for name in ("MUL", "MLA", "SMULL", "UMULL", "SMLAL", "UMLAL")},
}
# Where the tables have no template, or one whose holes do not fit.
_SYNTAX = {
    "B": "b {0}",
    "MOVsi": "mov{5}{3} {0}, {1}{2}",
    "MOVsr": "mov{6}{4} {0}, {1}, {3} {2}",
    "TAILJMPd": "b {0}",
    "TAILJMPr": "bx {0}",
    "tBX_RET": "bx{0} lr",
    "tTAILJMPd": "b{1}.w {0}",
    "tTAILJMPdND": "b{1} {0}",
    "tTAILJMPr": "bx {0}",
}
_UNSURE = r".*pci|tLDMIA"
_CONDITION = f"(?:{'|'.join(CONDITIONS)})?"
# The opcodes, the text, and what llc prints instead.
_ALIASES = (
    (r".*", r"(.*), (?:#0|lsl #0)\]", r"\1]"),
    (r".*[SU]XT.*|(t2)?PKHBT", r"(.*), (?:ror|lsl) #0", r"\1"),
    (r"MOVs[ir]", rf"mov(s?{_CONDITION}) (.*), (\w+) (\S+)", r"\3\1 \2, \4"),
    (r"MOVsi", r"mov(\w* .*), rrx", r"rrx\1"),
    (r"(t2)?STMDB_UPD", r"stmdb(\w*) sp!, (.*,.*)", r"push\1 \2"),
    (r"t2STMDB_UPD", r"(push\w*)( .*)", r"\1.w\2"),
    (r"(t2)?LDMIA_UPD", r"ldm(\S*) sp!, (.*,.*)", r"pop\1 \2"),
    (r"VSTM[SD]DB_UPD", r"vstmdb(\w*) sp!, (.*)", r"vpush\1 \2"),
    (r"VLDM[SD]IA_UPD", r"vldmia(\w*) sp!, (.*)", r"vpop\1 \2"),
    (r"STR_PRE_IMM", r"str(\w*) (\S+), \[sp, #-4\]!", r"push\1 {\2}"),
    (r"LDR_POST_IMM", r"ldr(\w*) (\S+), \[sp\], #4", r"pop\1 {\2}"),
    (r"MVE_VR?MLAL?DAVH?a?[su]\d+", r"(\w+)dav(.*)", r"\1v\2"),
    (r"MVE_VORR", r"vorr(\w?) (\S+), (\S+), \3", r"vmov\1 \2, \3"),
)
_PLAIN_NUMBERS = (
    r"(t2)?(MOVT?i16|[SU]BFX|SVC)|t2(ADD|SUB)(ri|spImm)12|t((ADD|SUB)i[38]|(MOV|CMP)i8|SVC)|(t2)?PKHBT"
)


class ArmAssembly(Assembly):
    @cached_property
    def _has_full_templates(self) -> bool:
        """Tables that an earlier mirls built leave out conditions and signs."""
        branch = self.tables.opcode("Bcc")
        return branch is not None and "{1}" in (self.tables.assembly_syntax(branch) or "")

    def spell(self, instruction: Instruction, symbols: Symbols) -> list[str]:
        name = instruction.opcode.name
        opcode = self.tables.opcode(_RENAMED.get(name, name))
        syntax = opcode and (_SYNTAX.get(name) or self.tables.assembly_syntax(opcode))
        operands = instruction.operands[: instruction.operation.explicit_count]
        if not opcode or not syntax or re.fullmatch(_UNSURE, name) or len(operands) < len(opcode.operands):
            raise Unprintable
        if not self._has_full_templates:
            raise Unprintable
        if name.startswith("MVE_") and "mve" not in self.tables.features:
            raise Unprintable  # Its aliases need the feature too.
        text = _Line(opcode, operands, symbols).filled(syntax)
        for opcodes, pattern, alias in _ALIASES:
            if re.fullmatch(opcodes, opcode.name) and (found := re.fullmatch(pattern, text)):
                text = found.expand(alias)
        return [conditional_alias(text) if name.startswith(("t2CSI", "t2CSN")) else text]

    def register(self, register: Register) -> str:
        return register.name if _is_plain(register) else ""


def _is_plain(register: Register) -> bool:
    return re.fullmatch(r"[rsdq]\d+|sp|lr|pc|zr", register.name) is not None


def _shift(kind: int, distance: int) -> str:
    if not is_shift(kind, distance) or (SHIFTS[kind] in ("asr", "lsr", "ror") and not distance):
        raise Unprintable
    return ", rrx" if SHIFTS[kind] == "rrx" else f", {SHIFTS[kind]} #{distance}" if distance else ""


class _Line:
    def __init__(self, opcode: Opcode, operands: Sequence[Operand], symbols: Symbols) -> None:
        self._opcode = opcode
        self._operands = operands
        self._symbols = symbols
        self._layouts = Layouts.of(symbols.function.target)

    def filled(self, syntax: str) -> str:
        for index, described in enumerate(self._opcode.operands):
            pair = (
                self._operands[index],
                self._operands[index if described.tied_to is None else described.tied_to],
            )
            if len({each.physical for each in pair if isinstance(each, RegisterOperand)} - {None}) > 1:
                raise Unprintable
        registers, number = address_parts(self._opcode)
        if (
            number is not None
            and len(registers) == 2
            and (sign := f"{{{number}}}{{{registers[1]}}}") in syntax
        ):
            syntax = syntax.replace(f"{sign}{{{number}}}", sign).replace(
                sign, self._offset(registers[1], number)
            )
        return re.sub(r"([#{]?)\{(\d+)\}", lambda hole: self._operand(hole[1], int(hole[2])), syntax)

    def _operand(self, mark: str, index: int) -> str:
        described, operand = self._opcode.operands[index], self._operands[index]
        if mark == "{":
            if not self._opcode.is_variadic:
                raise Unprintable
            return mark + ", ".join(map(self._register, range(index, len(self._operands))))
        if described.is_optional_def and operand.text in ("$cpsr", "$noreg"):
            return "s" if operand.text == "$cpsr" else ""
        if described.register_class and not described.is_optional_def:
            return self._register(index)
        if described.is_predicate:
            return CONDITIONS[self._number(index)].replace("al", "")
        if not isinstance(operand, Immediate):
            return self._symbol(operand, is_label=not mark)
        if mark and self._opcode.is_branch:
            raise Unprintable
        return mark + self._immediate(index)

    def _register(self, index: int) -> str:
        operand = self._operands[index]
        if isinstance(operand, FrameIndex):
            return operand.text
        if not isinstance(operand, RegisterOperand):
            raise Unprintable
        if operand.virtual:
            return operand.virtual + (f".{operand.subregister.name}" if operand.subregister else "")
        if not operand.physical or not _is_plain(operand.physical):
            raise Unprintable
        return operand.physical.name

    def _symbol(self, operand: Operand, *, is_label: bool) -> str:
        """The constant islands give the pool's entries labels of their own."""
        half = {"arm-lo16": ":lower16:", "arm-hi16": ":upper16:"}.get(" ".join(operand.target_flags))
        if operand.text.startswith("%const"):
            raise Unprintable
        address = self._symbols.address(operand)
        if half and self._opcode.name.endswith("i16"):
            return half + (f"({address})" if isinstance(operand, Symbolic) and operand.offset else address)
        if operand.target_flags or not is_label or not (self._opcode.is_call or self._opcode.is_branch):
            raise Unprintable
        return address

    def _number(self, index: int) -> int:
        operand, field = self._operands[index], self._layouts.field(self._opcode, index)
        if type(operand) is not Immediate:
            raise Unprintable
        if field.allowed and not field.allowed.min <= operand.value <= field.allowed.max:
            raise Unprintable
        if (field.limit and not field.limit.accepts(operand.value)) or abs(operand.value) >> 32:
            raise Unprintable
        return operand.value

    def _offset(self, register: int, number: int) -> str:
        """An index that may be subtracted or shifted, or with no register, a number."""
        value, mode = self._number(number), mode_of(self._opcode)
        if mode is None:
            raise Unprintable
        if mode.to_bytes is None:
            return "-" * (value >> 12 & 1) + self._register(register) + _shift(value >> 13 & 7, value & 4095)
        has_index = self._operands[register].text != "$noreg"
        # Other bits would keep llc from printing a `pop`.
        if self._opcode.name.endswith("_POST_IMM") and (
            has_index or (value > 4 and mode.to_bytes(value) == 4)
        ):
            raise Unprintable
        if not has_index:
            return f"#{self._bytes(number)}"
        return "-" * (value >> 8 & 1) + self._register(register)

    def _bytes(self, index: int) -> int:
        """A zero is kept where it is subtracted or written back, and that differs between opcodes."""
        value, mode = self._number(index), mode_of(self._opcode)
        if mode is None or mode.to_bytes is None or mode.field.role == "alignment":
            raise Unprintable
        if not mode.to_bytes(value) and (value or re.search("_(PRE|POST)", self._opcode.name.upper())):
            raise Unprintable
        return mode.to_bytes(value)

    def _immediate(self, index: int) -> str:
        name, value = self._opcode.name, self._number(index)
        role, word = self._layouts.field(self._opcode, index).role, value & 0xFFFFFFFF
        if role == "vector condition":
            return ("", "t", "e")[value]
        if index == address_parts(self._opcode)[1]:
            return str(value if re.fullmatch(r"t2(LDR|STR)\w*s", name) else self._bytes(index))
        if role == "condition" and (value < 14 or name == "t2IT"):
            return CONDITIONS[value].replace("hs", "cs" if name.startswith("MVE") else "hs")
        if role == "mask" and name.startswith(("t2IT", "MVE_VP")):
            return f"{value:04b}".rstrip("0")[:-1].replace("0", "t").replace("1", "e")
        if re.fullmatch(r"(t2)?BF[CI]", name):
            run = ~word & 0xFFFFFFFF
            return f"{(run & -run).bit_length() - 1}, #{run.bit_count()}"
        if re.fullmatch(rf"({ALU}r|M(OV|VN))si|t2({ALU}r|MVN)s", name):
            if name == "MOVsi" and not _shift(value & 7, value >> 3):
                raise Unprintable
            return _shift(value & 7, value >> 3)
        if re.fullmatch(rf"({ALU}r|M(OV|VN))sr", name):
            return SHIFTS[value]
        if name.startswith("FCONST"):
            return f"{small_float(value):e}"
        return str(self._plain(name, role, value))

    def _plain(self, name: str, role: str, value: int) -> int:
        word = value & 0xFFFFFFFF
        if re.fullmatch(rf"{ALU}ri|M(OV|VN)i", name) and self._operands[0].text != "$pc":
            return word - (word >> 31 << 32)
        if re.fullmatch(rf"t2({ALU}ri|M(OV|VN)i|(ADD|SUB)spImm)", name):
            return value
        if re.fullmatch(r"t((ADD|SUB)spi|ADDrSPi)", name):
            return 4 * value
        if re.fullmatch(r"t2?[AL]SRri|(t2)?PKHTB", name):
            return value or 32
        if re.fullmatch(r"(t2)?[SU]XT.*", name):
            return 8 * value
        if (role in ("lane", "distance") or re.fullmatch(_PLAIN_NUMBERS, name)) and 0 <= value <= 0xFFFF:
            return value + (role == "width less one")
        raise Unprintable
