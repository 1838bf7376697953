"""Fills an opcode's template with operands."""

import re
from collections.abc import Sequence

from mirls_backend.facets.symbols import Symbols, Unprintable
from mirls_backend.model import FrameIndex, Immediate, JumpTableIndex, Operand, RegisterOperand, Symbolic
from mirls_backend.tables import Opcode, Register, Subtarget
from mirls_backend.tables.versions import X86_CMPCCXADD_USUAL_NAMES_SINCE, X86_DIFFERENCES_ARE_BARE_SINCE
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.layouts import CONDITION_NAMES
from mirls_backend.targets.x86.meanings import predicates
from mirls_backend.targets.x86.mnemonics import SIZE_LETTERS
from mirls_backend.targets.x86.slots import slots_of

_PART = re.compile(
    r"%\{\d+\}:\{\d+\}\(%\{(?P<address>\d+)\},%\{\d+\},\{\d+\}\)|%\{(?P<segment>\d+)\}:|%st\(\{(?P<stack>\d+)\}\)"
    r"|%\{(?P<register>\d+)\}|\$\{(?P<immediate>\d+)\}|\{\{(?P<rounding>\d+)\}-sae\}|dfv=\{(?P<flags>\d+)\}"
    r"|\{(?P<bare>\d+)\}"
)
_IN_MNEMONIC = re.compile(r"((?:\{evex\} )?[a-z]+)\{(\d+)\}(\w*) (.*)")
_REAL_REGISTER = re.compile(
    r"[re]?([abcd]x|[sd]i|[sbi]p)|[abcd][lh]|([sd]i|[sb]p)l|r\d+[bwd]?|[c-gs]s|[er]iz"
    r"|([xyzt]?mm|k|[cd]r)\d+"
)
# Other opcodes with a byte print it unsigned.
_SIGNED_BYTE = re.compile(
    r"LOCK_|(AD[CD]|S[BU]B|AND|X?OR|C?CMP|C?TEST|MOV|IMUL(ZU)?|PUSH|AA[DM])\d|XABORT|ENTER|VPERMIL2"
)
_SUFFIXES = (
    "got gotoff gotpcrel gotpcrel-norelax plt tlsgd tlsld tlsldm gottpoff indntpoff tpoff dtpoff"
    " ntpoff gotntpoff tlvp"
)
_SPELLINGS = {
    **{f"x86-{name}": f"{{name}}@{name.upper().replace('-', '_')}" for name in _SUFFIXES.split()},
    "x86-secrel": "{name}@SECREL32",
    "x86-pic-base-offset": "{name}-{base}",
    "x86-tlvp-pic-base": "{name}@TLVP-{base}",
    "x86-darwin-nonlazy": "{private}{name}$non_lazy_ptr",
    "x86-darwin-nonlazy-pic-base": "{private}{name}$non_lazy_ptr-{base}",
    "x86-coffstub": ".refptr.{name}",
    "x86-dllimport": "__imp_{name}",
}
_EXPLICIT_PREFIXES = {2: "{vex} ", 3: "{evex} "}


def _register_name(register: Register) -> str:
    """A pair goes by its first. The halves that only LLVM names, such as `$hax`, have no name."""
    name = register.name.partition("_")[0]
    if re.fullmatch(r"st\d", name):
        return f"%st({name[2]})"
    if not _REAL_REGISTER.fullmatch(name):
        raise Unprintable
    return f"%{name}"


class Printer:
    def __init__(self, tables: Subtarget, symbols: Symbols) -> None:
        self.tables, self.symbols = tables, symbols
        self.is_64_bit = "64bit-mode" in tables.features

    @property
    def pic_base(self) -> str:
        return f"{self.symbols.private_prefix}{self.symbols.number}$pb"

    def named(self, name: str, *operands: Operand) -> str:
        opcode = self.tables.opcode(name)
        if opcode is None:
            raise Unprintable
        return self.line(opcode, operands)

    def line(self, opcode: Opcode, operands: Sequence[Operand]) -> str:
        if len(operands) < len(opcode.operands):
            raise Unprintable
        if opcode.name.startswith("CMPCCXADD") and self.tables.llvm_version < X86_CMPCCXADD_USUAL_NAMES_SINCE:
            raise Unprintable
        template = self.tables.assembly_syntax(opcode) or _prefixed_template(opcode)
        template = _with_condition(opcode, template.partition(" #")[0], operands)
        return _PART.sub(lambda part: self._part(opcode, operands, part), template)

    def _part(self, opcode: Opcode, operands: Sequence[Operand], part: re.Match[str]) -> str:
        kind = part.lastgroup
        index = int(part[kind or 0])
        operand = operands[index]
        if kind == "address":
            return self.address(operands[index : index + encoding.ADDRESS_LENGTH])
        if kind == "segment":
            return self._segment(operand)
        if kind in ("register", "stack"):
            return self.register(operand)
        if kind == "rounding":
            return f"{{{_among(('rn', 'rd', 'ru', 'rz'), operand)}-sae}}"
        if kind == "flags":
            return "dfv=" + _among([",".join(predicates.flag_names(bits)) for bits in range(16)], operand)
        is_unsigned = encoding.immediate_format(opcode) == encoding.IMM8 and not _SIGNED_BYTE.match(
            opcode.name
        )
        if kind == "immediate" and is_unsigned and isinstance(operand, Immediate):
            return f"${operand.value % 256}"
        return "$" * (kind == "immediate") + self.value(operand)

    def register(self, operand: Operand) -> str:
        if isinstance(operand, FrameIndex):
            return operand.text
        if not isinstance(operand, RegisterOperand):
            raise Unprintable
        if operand.virtual:
            return operand.text + (f".{operand.subregister.name}" if operand.subregister else "")
        if operand.physical is None:
            raise Unprintable
        return _register_name(operand.physical)

    def _segment(self, operand: Operand) -> str:
        return "" if operand.text == "$noreg" else f"{self.register(operand)}:"

    def address(self, operands: Sequence[Operand]) -> str:
        base, scale, index, displacement, segment = operands
        inside = "" if base.text == "$noreg" else self.register(base)
        if index.text != "$noreg":
            if not isinstance(scale, Immediate) or scale.value not in (1, 2, 4, 8):
                raise Unprintable
            inside += f",{self.register(index)}" + (f",{scale.value}" if scale.value > 1 else "")
        offset = self.value(displacement)
        return self._segment(segment) + (f"{'' if offset == '0' else offset}({inside})" if inside else offset)

    def value(self, operand: Operand) -> str:
        if isinstance(operand, Immediate):
            return str(operand.value)
        if not operand.target_flags:
            return self.symbols.address(operand)
        spelling = _SPELLINGS.get(operand.target_flags[0])
        # On Darwin, llc gives such a difference a label of its own.
        if spelling is None or (isinstance(operand, JumpTableIndex) and "{base}" in spelling):
            raise Unprintable
        offset = operand.offset if isinstance(operand, Symbolic) else 0
        name, private = self.symbols.name(operand), self.symbols.private_prefix
        text = spelling.format(name=name, private=private, base=self.pic_base)
        if offset and "{base}" in spelling and self.tables.llvm_version < X86_DIFFERENCES_ARE_BARE_SINCE:
            text = f"({text})"
        return f"{text}{offset:+}" if offset else text


def _among(names: Sequence[str], operand: Operand) -> str:
    if not isinstance(operand, Immediate) or not 0 <= operand.value < len(names):
        raise Unprintable
    return names[operand.value]


def _prefixed_template(opcode: Opcode) -> str:
    """The tables have none for an opcode that is printed with `{nf}`, `{evex}` or `{vex}` in front."""
    prefix = "{nf} " * bool(opcode.ts_flags & encoding.NO_FLAGS) + _EXPLICIT_PREFIXES.get(
        opcode.ts_flags >> 50 & 3, ""
    )
    if not prefix:
        raise Unprintable
    slots, parts = slots_of(opcode), [f"%{{{index}}}" for index in range(opcode.num_defs)]
    for index in slots.inputs:
        operand = opcode.operands[index]
        if index == slots.address:
            parts.append("%{{{4}}}:{{{3}}}(%{{{0}}},%{{{2}}},{{{1}}})".format(*range(index, index + 5)))
        elif operand.tied_to is None:
            parts.append(f"{'%' if operand.register_class else '$'}{{{index}}}")
    if opcode.mnemonic == "set":
        return f"{prefix}set{{{slots.inputs[-1]}}} {parts[0]}"
    parts += ["%cl"] if "CL_" in opcode.name else []
    return f"{prefix}{opcode.mnemonic} {', '.join(reversed(parts))}"


def _with_condition(opcode: Opcode, template: str, operands: Sequence[Operand]) -> str:
    """Puts a condition or a comparison into the mnemonic."""
    found = _IN_MNEMONIC.fullmatch(template)
    if found is None:
        return template
    start, index, end, rest = found.groups()
    operand = operands[int(index)]
    if not encoding.is_vector(opcode):
        names = list(CONDITION_NAMES)
        if start in ("ccmp", "ctest"):
            names[10:12] = "t", "f"
        width = re.search(r"(CMOV|CCMP|CTEST)(\d+)", opcode.name)
        end = SIZE_LETTERS[width[2]] if width else "xadd" if start == "cmp" else ""
        return f"{start}{_among(names, operand)}{end} {rest}"
    value = operand.value if isinstance(operand, Immediate) else -1
    name = dict(enumerate(predicates.BY_MNEMONIC[start])).get(value)
    if name is None or (start == "vpcmp" and name in ("false", "true")):
        return f"{start}{end} ${{{index}}}, {rest}"
    # With a shorter encoding for it, llc prints that one's name.
    is_signed_greater = start == "vpcmp" and name == "nle" and not end.startswith("u")
    return f"{start}{'gt' if is_signed_greater else name}{end} {rest}"
