"""SystemZ's assembly, in the GNU syntax."""

import re

from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import Immediate, Instruction, Operand, Symbolic
from mirls_backend.tables import Opcode, Register
from mirls_backend.targets.systemz.addresses import addresses_of, opcode_for_offset
from mirls_backend.targets.systemz.condition_codes import SUFFIXES
from mirls_backend.targets.systemz.move_opcodes import WORD_CHOICES, copy_opcodes, is_high_word
from mirls_backend.targets.systemz.pseudos import real_opcode
from mirls_grammar.lazy_pattern import lazy_pattern

_ADDRESS = lazy_pattern(r"\{(\d)\}\((?:\{(\d)\},)?\{(\d)\}\)")
_COMPARE_AND_LEAVE = lazy_pattern(r"(CL?G?[RI]B)(Call|Return)")
_SAME_OPERANDS = lazy_pattern(r"([INOX]I[LH][LHF]|TM[LH][LH])64|RISB[LH][LH]|VLVGP32|TBEGIN_nofloat")
_LOAD, _STORE = "{v0}, {2}({3},{1})", "{v0}, {2}({3},{1}), 0"
# `{vN}` is the vector register that operand N is part of.
_SYNTAX = {
    "Return": "br %r14",
    "CondReturn": "b{1}r %r14",
    "BCR": "b{1}r {2}",
    "CallBCR": "b{1}r {2}",
    "CallBR": "br {0}",
    "CallBASR": "basr %r14, {0}",
    "CallBRASL": "brasl %r14, {0}@PLT",
    "CallJG": "jg {0}@PLT",
    "CallBRCL": "jg{1} {2}@PLT",
    "TLS_GDCALL": "brasl %r14, __tls_get_offset@PLT:tls_gdcall:{0}",
    "TLS_LDCALL": "brasl %r14, __tls_get_offset@PLT:tls_ldcall:{0}",
    "GOT": "larl {0}, _GLOBAL_OFFSET_TABLE_",
    "VLR32": "vlr {v0}, {v1}",
    "VLR64": "vlr {v0}, {v1}",
    "VL16": f"vlreph {_LOAD}",
    "VL32": f"vlrepf {_LOAD}",
    "VL64": f"vlrepg {_LOAD}",
    "VST16": f"vsteh {_STORE}",
    "VST32": f"vstef {_STORE}",
    "VST64": f"vsteg {_STORE}",
    "LFER": "vlgvf {0}, {v1}, 0",
    "LFER_16": "vlgvh {0}, {v1}, 0",
    "LEFR": "vlvgf {v0}, {1}, 0",
    "LEFR_16": "vlvgh {v0}, {1}, 0",
}
_TAKE_A_HINT = ("VL", "VST", "VLM", "VSTM")


class SystemZAssembly(Assembly):
    def register(self, register: Register) -> str:
        """Only the first 16 vector registers have names as floating-point ones."""
        found = re.match(r"([rfvac])(\d+)", register.name)
        return f"%{'v' if int(found[2]) > 15 else found[1]}{found[2]}" if found else ""

    def spell(self, instruction: Instruction, symbols: Symbols) -> list[str]:
        if self.tables.os == "zos":
            raise Unprintable
        opcode, syntax = self._syntax(instruction)
        values = [
            self._value(each, symbols) for each in instruction.operands[: len(instruction.opcode.operands)]
        ]
        if "@" in syntax and any(isinstance(each, Symbolic) and each.offset for each in instruction.operands):
            raise Unprintable
        mnemonic, _, rest = syntax.replace("%{", "{").partition(" ")
        mnemonic = re.sub(r"\{(\d)\}", lambda place: _suffix(instruction, int(place[1])), mnemonic)
        lengths = {str(each.length) for each in addresses_of(opcode)}
        rest = _ADDRESS.sub(lambda found: _address(found, values, has_length=found[2] in lengths), rest)
        rest = re.sub(r"\{(v?)(\d)\}", lambda place: _operand(values[int(place[2])], place[1]), rest)
        return [f"{mnemonic} {rest}".rstrip() + _alignment_hint(instruction)]

    def _syntax(self, instruction: Instruction) -> tuple[Opcode, str]:
        opcode, tables = instruction.opcode, self.tables
        if opcode.name == "Serialize":
            return opcode, f"bcr {14 if 'fast-serialization' in tables.features else 15}, %r0"
        if found := _COMPARE_AND_LEAVE.fullmatch(opcode.name):
            return (
                opcode,
                f"{found[1].lower()}{{2}} {{0}}, {{1}}, 0({'%r14' if found[2] == 'Return' else '{3}'})",
            )
        if opcode.name in _SYNTAX:
            return opcode, _SYNTAX[opcode.name]
        real = self._real(instruction)
        syntax = real and tables.assembly_syntax(real)
        if not (real and syntax):
            raise Unprintable
        # These two also have the old value, which the machine's own forms lack.
        return real, syntax.replace("{1}", "{2}") if opcode.name in ("IILF64", "IIHF64") else syntax

    def _real(self, instruction: Instruction) -> Opcode | None:
        """The opcode that is printed, if it takes the same operands."""
        opcode, tables = instruction.opcode, self.tables
        first, second = (each and each.physical for each in map(instruction.register, (0, 1)))
        if opcode.name == "COPY":
            names = copy_opcodes(tables, first, second) if first and second and first is not second else None
            return tables.opcode(names[0]) if names in (("LGR",), ("LR",), ("LDR",), ("VLR",)) else None
        if (choice := WORD_CHOICES.get(opcode.name)) and first:
            real = tables.opcode(choice.high if is_high_word(first) else choice.low)
            if real is None or (opcode.name == "LHIMux" and is_high_word(first)):
                return None
            offsets = [instruction.immediate(each.displacement) for each in addresses_of(real)]
            return opcode_for_offset(tables, real, offsets[0] or 0) if offsets else real
        return real_opcode(tables, opcode) if _SAME_OPERANDS.fullmatch(opcode.name) else opcode

    def _value(self, operand: Operand, symbols: Symbols) -> str:
        """Empty for `$noreg`."""
        if isinstance(operand, Immediate):
            return str(operand.value)
        if (name := self.local_name(operand)) is not None:
            return name
        # llc writes the flag of a reference to the global offset table as `<unknown>`.
        if operand.target_flags:
            raise Unprintable
        return symbols.address(operand)


def _suffix(instruction: Instruction, index: int) -> str:
    mask = instruction.immediate(index)
    if mask is None or mask not in SUFFIXES:
        raise Unprintable
    return SUFFIXES[mask]


def _address(found: re.Match[str], values: list[str], *, has_length: bool) -> str:
    displacement, middle, base = (values[int(place)] if place else "" for place in found.groups())
    inside = f"{middle},{base or 0}" if middle and (base or not has_length) else middle or base
    return f"{displacement}({inside})" if inside else displacement


def _operand(value: str, as_vector: str) -> str:
    return re.sub(r"^%f(?=\d+$)", "%v", value) if as_vector else value or "0"


def _alignment_hint(instruction: Instruction) -> str:
    if instruction.opcode.name not in _TAKE_A_HINT:
        return ""
    least = min((each.known_alignment for each in instruction.operation.memory_operands), default=1)
    return ", 4" if least >= 16 else ", 3" if least >= 8 else ""
