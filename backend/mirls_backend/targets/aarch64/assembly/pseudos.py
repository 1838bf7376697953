"""The real instructions that a pseudo is sure to become."""

import re
from copy import copy

from mirls_backend.facets.arm_family import CONDITIONS
from mirls_backend.facets.symbols import Unprintable
from mirls_backend.model import Operand, Symbolic
from mirls_backend.model.compilation import attributes_of, llc_flag, module_flag
from mirls_backend.tables import Opcode
from mirls_backend.targets.aarch64 import logical
from mirls_backend.targets.aarch64.assembly.constants import halfwords
from mirls_backend.targets.aarch64.assembly.line import Line
from mirls_backend.targets.aarch64.assembly.relocations import object_format

_RENAMED = {
    "AESIMCrrTied": "AESIMCrr",
    "AESMCrrTied": "AESMCrr",
    "BLRNoIP": "BLR",
    "PTEST_PP_ANY": "PTEST_PP",
    "PTEST_PP_FIRST": "PTEST_PP",
}
_FIXED: dict[str, list[tuple[str, *tuple[int | str, ...]]]] = {
    "BLR_X16": [("BLR", "x16")],
    "CATCHRET": [("RET", "lr")],
    "CLEANUPRET": [("RET", "lr")],
    "RET_ReallyLR": [("RET", "lr")],
    "SpeculationBarrierISBDSBEndBB": [("DSB", 15), ("ISB", 15)],
    "SpeculationBarrierSBEndBB": [("SB",)],
}
_SYSTEM_REGISTERS = {"FPCR": 0xDA20, "FPSR": 0xDA21, "FPMR": 0xDA22}
_TPIDR_EL0 = 0xDE82
_MEMORY_OPERATIONS = {"Copy": "CPYF", "Move": "CPY", "Set": "SET", "SetTagging": "SETG"}


def expanded(line: Line) -> list[Line]:
    name, operands = line.name, line.operands
    if len(operands) < len(line.opcode.operands):
        raise Unprintable
    if name in _RENAMED:
        return [line.another(_RENAMED[name], *operands)]
    if name in _FIXED:
        return [line.another(*each) for each in _FIXED[name]]
    if re.fullmatch(r"(ADDS?|SUBS?|ANDS?|BICS?|EO[NR]|OR[NR])[WX]rr", name):
        return [line.another(name[:-1] + "s", *operands[:3], 0)]
    if name[:4] in ("MRS_", "MSR_") and (number := _SYSTEM_REGISTERS.get(name[4:])):
        return [line.another(name[:3], *((operands[0], number) if name[1] == "R" else (number, operands[0])))]
    if found := re.fullmatch(r"MOPSMemory(Copy|Move|Set|SetTagging)Pseudo", name):
        steps = [_MEMORY_OPERATIONS[found[1]] + step for step in "PME"]
        return [line.another(step.replace("SETGE", "MOPSSETGE"), *operands) for step in steps]
    if name.startswith("TCRETURN"):
        return [_tail_call(line)]
    if re.fullmatch(r"CB[WX]Pr[ri]", name):
        return [_compare_and_branch(line)]
    if name.endswith("_UNDEF") and (real := line.tables.related(line.opcode, "sve-instruction")):
        return _destructive(line, real)
    return _lowered(line)


def _lowered(line: Line) -> list[Line]:
    match line.name:
        case "MOVi32imm" | "MOVi64imm":
            return _constant(line, int(line.name[4:6]))
        case "FMOVH0" | "FMOVS0" | "FMOVD0":
            return [_float_zero(line)]
        case "MOVIv2d_ns" if line.number(1) == 0 and "zcz-fp-workaround" in _tuning(line):
            return [line.another("MOVIv16b_ns", *line.operands)]
        case "MOVaddr" | "MOVaddrCP" | "MOVaddrEXT" | "MOVaddrJT" | "MOVaddrTLS":
            result, page, rest = line.operands[:3]
            if "aarch64-tagged" in page.target_flags:
                raise Unprintable
            return [line.another("ADRP", result, page), line.another("ADDXri", result, result, rest, 0)]
        case "LOADgot":
            return _load_from_got(line)
        case "TLSDESC_CALLSEQ":
            return _call_for_descriptor(line)
        case "PAC" | "BRA" | "BLRA":
            return [_authenticated(line)]
        case "MOVbaseTLS" if not any(name.startswith("tpidr") for name in line.tables.features):
            return [line.another("MRS", line.operands[0], _TPIDR_EL0)]
    return [line]


def _tail_call(line: Line) -> Line:
    """A function that signs its return address may check it first."""
    function = line.symbols.function
    if "ptrauth-returns" in attributes_of(function) or llc_flag(
        function, "aarch64-authenticated-lr-check-method"
    ):
        raise Unprintable
    return line.another("B" if line.name == "TCRETURNdi" else "BR", line.operands[0])


def _compare_and_branch(line: Line) -> Line:
    """Only half of the orders can be encoded. Swapped registers, or a step of one, give the others."""
    condition, form = CONDITIONS[line.number(0, 0, 15)].upper(), line.name[2] + line.name[4:]
    first, second, target = line.operands[1:4]
    if form.endswith("rr"):
        swapped = {"LO": "HI", "LS": "HS", "LT": "GT", "LE": "GE"}.get(condition)
        return line.another(
            f"CB{swapped or condition}{form}", *((second, first) if swapped else (first, second)), target
        )
    strict = {"HS": ("HI", -1), "GE": ("GT", -1), "LS": ("LO", 1), "LE": ("LT", 1)}
    condition, step = strict.get(condition, (condition, 0))
    return line.another(f"CB{condition}{form}", first, line.number(2) + step, target)


def _authenticated(line: Line) -> Line:
    """With no constant to blend into the discriminator."""
    *registers, key, _, address = range(len(line.opcode.operands))
    line.number(key + 1, 0, 0)
    name = ("IA", "IB", "DA", "DB")[line.number(key, 0, 3 if line.name == "PAC" else 1)]
    operands = [line.operands[index] for index in registers]
    if line.name != "PAC" and line.operands[address].text == operands[0].text:
        raise Unprintable  # llc refuses a target that is signed with itself.
    if line.operands[address].text not in ("$xzr", "$noreg"):
        name = f"PAC{name}" if line.name == "PAC" else line.name + name[1]
        return line.another(name, *operands, line.operands[address])
    return line.another(
        f"PAC{name[0]}Z{name[1]}" if line.name == "PAC" else f"{line.name}{name[1]}Z", *operands
    )


def _destructive(line: Line, real: Opcode) -> list[Line]:
    """An SVE instruction that overwrites a source, after a `movprfx` if the result is another register.

    Where the result is a different source, LLVM swaps the operands, which is not followed here.
    """
    operands, result = [*line.operands[: len(line.opcode.operands)]], line.physical(0)
    tied = next((index for index, operand in enumerate(real.operands) if operand.tied_to == 0), 0)
    is_unary = tied == 1 and len(operands) == 4 and line.physical(2).startswith("p")
    source = 3 if is_unary else tied
    others = [line.physical(index) for index in range(1, len(operands)) if index not in (source, tied)]
    if (
        not (tied and result and line.physical(source))
        or len(operands) != len(real.operands)
        or result in others
    ):
        raise Unprintable
    prefix = [] if line.physical(source) == result else [line.another("MOVPRFX_ZZ", result, operands[source])]
    operands[tied] = operands[0]
    return [*prefix, line.another(real.name, *operands)]


def _constant(line: Line, bits: int) -> list[Line]:
    """Those that take one instruction, or two moves. LLVM searches further for the rest."""
    value, result, size = line.number(1) % (1 << bits), line.operands[0], "W" if bits == 32 else "X"
    from_zeros, from_ones = halfwords(value, bits), halfwords(~value, bits)
    fewest = min(from_zeros, from_ones)
    if line.physical(0).endswith("zr"):
        raise Unprintable
    if fewest > 1 and (encoded := logical.encode(value, bits)) is not None:
        return [line.another(f"ORR{size}ri", result, f"{size.lower()}zr", encoded)]
    if fewest > 2:
        raise Unprintable
    kind, start = ("N", ~value) if from_ones < from_zeros else ("Z", value)
    first, *later = [shift for shift in range(0, bits, 16) if start >> shift & 0xFFFF] or [0]
    return [
        line.another(f"MOV{kind}{size}i", result, start >> first & 0xFFFF, first),
        *(line.another(f"MOVK{size}i", result, result, value >> shift & 0xFFFF, shift) for shift in later),
    ]


def _tuning(line: Line) -> frozenset[str]:
    """The tables know how a CPU is tuned only where the code is for that CPU too."""
    if attributes_of(line.symbols.function).get("tune-cpu", line.tables.cpu) != line.tables.cpu:
        raise Unprintable
    return line.tables.features


def _float_zero(line: Line) -> Line:
    features, function, number = _tuning(line), line.symbols.function, line.physical(0)[1:]
    words = [*attributes_of(function), *function.llc_arguments]
    if not number or any("pstate_sm" in word or "force-streaming" in word for word in words):
        raise Unprintable
    if "neon" in features and "zcz-fp-workaround" not in features:
        if features.isdisjoint(("no-zcz-fp", "no-zcz-fpr64")):
            return line.another("MOVID", f"d{number}", 0)
        if "zcz-fpr128" in features:
            return line.another("MOVIv2d_ns", f"q{number}", 0)
    if line.name == "FMOVD0":
        return line.another("FMOVXDr", f"d{number}", "xzr")
    size = "H" if line.name == "FMOVH0" and "fullfp16" in features else "S"
    return line.another(f"FMOVW{size}r", size.lower() + number, "wzr")


def _flagged(operand: Operand, *flags: str) -> Operand:
    other = copy(operand)
    other.target_flags = (*operand.target_flags, *(f"aarch64-{flag}" for flag in flags))
    return other


def _needs_wide_pointers(line: Line) -> None:
    if line.tables.pointer_bits() != 64 or "ilp32" in line.tables.triple:
        raise Unprintable


def _load_from_got(line: Line) -> list[Line]:
    (result, symbol), function = line.operands[:2], line.symbols.function
    _needs_wide_pointers(line)
    if llc_flag(function, "code-model") == "tiny" or module_flag(function, "Code Model"):
        raise Unprintable
    if isinstance(symbol, Symbolic) and symbol.offset:
        raise Unprintable
    return [
        line.another("ADRP", result, _flagged(symbol, "page")),
        line.another("LDRXui", result, result, _flagged(symbol, "pageoff", "nc")),
    ]


def _call_for_descriptor(line: Line) -> list[Line]:
    _needs_wide_pointers(line)
    if object_format(line.tables) != "elf":
        raise Unprintable
    page, rest = (_flagged(line.operands[0], "tls", part) for part in ("page", "pageoff"))
    return [
        line.another("ADRP", "x0", page),
        line.another("LDRXui", "x1", "x0", rest),
        line.another("ADDXri", "x0", "x0", rest, 0),
        line.another("BLR", "x1"),
    ]
