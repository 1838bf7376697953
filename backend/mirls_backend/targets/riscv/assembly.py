"""RISC-V's assembly."""

import re

from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import Immediate, Instruction, Operand
from mirls_backend.model.compilation import llc_flag
from mirls_backend.tables import Opcode, Register, RegisterClass
from mirls_backend.targets.riscv import encodings
from mirls_backend.targets.riscv.aliases import LOCALITY_HINTS, alias_of
from mirls_backend.targets.riscv.compression import (
    compressed,
    has_compression,
    may_read_otherwise,
    shortened,
    uncompressed,
)
from mirls_backend.targets.riscv.pseudos import lowered
from mirls_backend.targets.riscv.shapes import Machine, Value, built
from mirls_backend.targets.riscv.summaries import kinds_of
from mirls_backend.targets.riscv.vector_pseudos import carried_operands, is_mask, stem_of


def _numbered(letters: str, *numbers: int) -> list[str]:
    return [f"{letters}{number}" for number in range(*numbers)]


_NAMES = {
    "x": [
        *("zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1"),
        *(_numbered("a", 8) + _numbered("s", 2, 12) + _numbered("t", 3, 7)),
    ],
    "f": [
        *_numbered("ft", 8),
        "fs0",
        "fs1",
        *_numbered("fa", 8),
        *_numbered("fs", 2, 12),
        *_numbered("ft", 8, 12),
    ],
    "v": _numbered("v", 32),
    "t": _numbered("mt", 16),
}
_SPECIFIERS = {
    "got-hi": "got_pcrel_hi",
    "tls-got-hi": "tls_ie_pcrel_hi",
    "tls-gd-hi": "tls_gd_pcrel_hi",
}
# The assembler takes these pseudos as they are.
_PRINTED_PSEUDOS = {
    "PseudoCALL": "call {0}",
    "PseudoCALLReg": "call {0}, {1}",
    "PseudoTAIL": "tail {0}",
    "PseudoJump": "jump {1}, {0}",
    "PseudoAddTPRel": "add {0}, {1}, {2}, {3}",
    "PseudoTLSDESCCall": "jalr {0}, {2}({1}), {3}",
}
# These never round. They leave out `rne`, where the others leave out `dyn`.
_EXACT = r"FCVT_(D_(WU?|S|H)|S_(H|BF16)|Q_\w+)(_IN(32)?X)?"
_COPIES = {"x": "ADDI A B 0", "f_f": "FSGNJ_S A B B", "f_d": "FSGNJ_D A B B"}
_ONLY_ON_RV32 = r"C_JAL|C_F[LS]W(SP)?|\w+_(RV32|IN32X)"
# The tables do not know what these need.
_UNLISTED_NEEDS = {"QC_": "xqc", "CV_": "xcv", "_IN32X": "zdinx"}
_OTHER_FORMATS = ("zvfbfa", "zvfofp8min", "xsfvfbfexp16e")
_OTHER_STYLES = ("riscv-no-aliases", "riscv-arch-reg-names", "riscv-emit-x8-as-fp", "M")


class RiscvAssembly(Assembly):
    def register(self, register: Register) -> str:
        """A pair, a group or a tuple goes by its first register."""
        found = re.match(r"([xfvt])(\d+)", register.name)
        return _NAMES[found[1]][int(found[2])] if found else ""

    def spell(self, instruction: Instruction, symbols: Symbols) -> list[str]:
        if any(llc_flag(symbols.function, flag) is not None for flag in _OTHER_STYLES):
            raise Unprintable
        opcode = instruction.opcode
        values = [self._value(each, symbols) for each in instruction.operands[: len(opcode.operands)]]
        if syntax := _PRINTED_PSEUDOS.get(opcode.name):
            return [syntax.format(*_whole(values))]
        machines = [*self._locality_hint(instruction), *self._lowered(instruction, values)]
        return [self._line(each) for each in machines]

    def _value(self, operand: Operand, symbols: Symbols) -> Value:
        """Empty for `$noreg`."""
        if isinstance(operand, Immediate):
            return operand.value
        if (name := self.local_name(operand)) is not None:
            return name
        address, flag = symbols.address(operand), "".join(operand.target_flags).removeprefix("riscv-")
        if flag in ("", "call"):
            return address
        if len(operand.target_flags) > 1 or flag == "qc-access":
            raise Unprintable
        return f"%{_SPECIFIERS.get(flag, flag.replace('-', '_'))}({address})"

    def _locality_hint(self, instruction: Instruction) -> list[Machine]:
        """It goes before a non-temporal access."""
        flags = next((each.flags for each in instruction.operation.memory_operands), frozenset())
        if "non-temporal" not in flags or "zihintntl" not in self.tables.features:
            return []
        level = sum(1 << bit for bit in (0, 1) if f'"riscv-nontemporal-domain-bit-{bit}"' in flags)
        short = "C_ADD_HINT" if self.tables.has_opcode("C_ADD_HINT") else "C_ADD"
        name = short if has_compression(self.tables.features) else "ADD"
        return [Machine(name, ("zero", "zero", [*LOCALITY_HINTS][level]))]

    def _lowered(self, instruction: Instruction, values: list[Value]) -> list[Machine]:
        opcode = instruction.opcode
        if shapes := lowered(opcode.name) or _copy(instruction) or _small_constant(instruction):
            return [built(shape, dict(zip("ABC", values, strict=False))) for shape in shapes]
        real = self.tables.opcode(stem) if (stem := stem_of(opcode.name)) else None
        if real and (carried := carried_operands(self.target, opcode, real)):
            mask = [""] * (len(real.operands) - len(carried))
            return [Machine(real.name, (*(values[index] for index in carried), *mask))]
        return [Machine(opcode.name, tuple(values))]

    def _line(self, machine: Machine) -> str:
        tables = self.tables
        if may_read_otherwise(machine):
            raise Unprintable
        if has_compression(tables.features) and self._is_available(machine.name):
            machine = shortened(machine)
            short = compressed(tables, machine, self._holds)
            machine = short if self._is_available(short.name) else machine
        if self._is_available(machine.name):
            machine = uncompressed(machine, self._is_available)
        opcode = tables.opcode(machine.name)
        if opcode is None or opcode.is_pseudo:
            raise Unprintable
        values = [self._spelt(opcode, index, machine.values) for index in range(len(machine.values))]
        alias = alias_of(Machine(opcode.name, tuple(values)), tables.features, tables.llvm_version)
        if alias and self._is_available(opcode.name):
            return alias
        if "list" in kinds_of(self.target, opcode):
            return f"{opcode.mnemonic} {values[0]}, {values[1]}"
        # A template that spells the mask outright is wrong for an instruction that has none.
        if (syntax := tables.assembly_syntax(opcode)) is None or syntax.endswith("v0.t"):
            raise Unprintable
        return re.sub(r"\{(\d+)\}", lambda place: str(values[int(place[1])]), syntax).removesuffix(", ")

    def _holds(self, register_class: RegisterClass, value: Value) -> bool:
        return any(self.register(each) == value for each in register_class.registers)

    def _is_available(self, name: str) -> bool:
        """llc prints an instruction of an extension that is off just as it stands."""
        opcode = self.tables.opcode(name)
        if opcode is None or ("64bit" in self.tables.features and re.fullmatch(_ONLY_ON_RV32, opcode.name)):
            return False
        if "64bit" not in self.tables.features and name.endswith("_RV64"):
            return False
        family = next((name for part, name in _UNLISTED_NEEDS.items() if part in opcode.name), "")
        if self.target.is_cpu_known and not any(family in each for each in self.tables.features):
            return False
        is_checked = self.target.is_cpu_known and not opcode.name.startswith("HFENCE")
        return not (is_checked and self.tables.missing_features(opcode))

    def _spelt(self, opcode: Opcode, index: int, values: tuple[Value, ...]) -> Value:
        value, kind = values[index], kinds_of(self.target, opcode)[index]
        if is_mask(opcode, index):
            return ", v0.t" if value else ""
        if isinstance(value, str):
            return _whole([value])[0]
        if kind == "rounding":
            mode = _whole([encodings.ROUNDINGS.get(value, "")])[0]
            is_exact = re.fullmatch(_EXACT, opcode.name) and (
                "BF16" not in opcode.name or self.tables.llvm_version >= 20
            )
            return "" if mode == ("rne" if is_exact else "dyn") else mode
        if (
            kind == "vtype"
            and value >> 8
            and not any(each.endswith(_OTHER_FORMATS) for each in self.tables.features)
        ):
            raise Unprintable
        if kind == "extra" and isinstance(values[0], int):
            total = encodings.pushed_bytes(values[0], is_64_bit="64bit" in self.tables.features) + value
            return -total if "PUSH" in opcode.name else total
        if kind == "csr":
            name = self.tables.printed_name(opcode, index, value)
            return value if name == "" else _whole([name or ""])[0]
        spelling = encodings.SPELLINGS.get(kind)
        return _whole([spelling(value)])[0] if spelling else value


def _whole(values: list[Value]) -> list[Value]:
    if "" in values:
        raise Unprintable
    return values


def _copy(instruction: Instruction) -> list[str]:
    """Between physical registers of one ordinary kind."""
    registers = [instruction.register(index) for index in (0, 1)] if instruction.opcode.name == "COPY" else []
    kinds = {re.sub(r"\d", "", each.physical.name) if each and each.physical else "" for each in registers}
    is_moved = len(kinds) == 1 and len({each.text for each in registers if each}) == 2
    shape = _COPIES.get(kinds.pop()) if is_moved else None
    return [shape] if shape else []


def _small_constant(instruction: Instruction) -> list[str]:
    value = instruction.immediate(1) if instruction.opcode.name == "PseudoMovImm" else None
    return ["ADDI A zero B"] if value is not None and -2048 <= value < 2048 else []
