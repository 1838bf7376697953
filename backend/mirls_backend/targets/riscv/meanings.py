"""What a number means in each kind of RISC-V operand, and which numbers completion offers."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from mirls_backend.facets.immediates import Choice, choice_of
from mirls_backend.model import Target
from mirls_backend.tables import Opcode
from mirls_backend.targets.riscv import encodings
from mirls_backend.targets.riscv.register_lists import FIRST_LIST, LAST_LIST, listed_by
from mirls_backend.targets.riscv.summaries import kinds_of
from mirls_backend.targets.riscv.vector_pseudos import stated_width
from mirls_backend.targets.riscv.vector_types import VectorType

_CONDITIONS = {
    0: "`eq`: equal",
    1: "`ne`: not equal",
    2: "`lt`: signed less",
    3: "`ge`: signed greater or equal",
    4: "`ltu`: unsigned less",
    5: "`geu`: unsigned greater or equal",
}
_POLICIES = {
    3: "`ta, ma`: tail agnostic, mask agnostic",
    2: "`tu, ma`: tail undisturbed, mask agnostic",
    1: "`ta, mu`: tail agnostic, mask undisturbed",
    0: "`tu, mu`: tail undisturbed, mask undisturbed",
}
# Each has the likeliest first.
_TABLES = {
    "rounding": {
        7: "`dyn`: dynamic, as `$frm` says",
        0: "`rne`: to nearest, ties to even",
        1: "`rtz`: towards zero",
        2: "`rdn`: down, towards minus infinity",
        3: "`rup`: up, towards plus infinity",
        4: "`rmm`: to nearest, ties away from zero",
    },
    "fixed_rounding": {
        0: "`rnu`: to nearest, ties up",
        1: "`rne`: to nearest, ties to even",
        2: "`rdn`: round down, by truncation",
        3: "`rod`: to odd",
    },
    "condition": _CONDITIONS,
    "ordering": {
        7: "`seq_cst`: sequentially consistent",
        2: "`monotonic`: relaxed",
        4: "`acquire`",
        5: "`release`",
        6: "`acq_rel`: acquire and release",
        1: "`unordered`",
        0: "not atomic",
    },
    "policy": _POLICIES,
    "sew": {
        **{width: f"`e{1 << width}`: {1 << width}-bit elements" for width in (3, 4, 5, 6)},
        0: "`e1`: one bit for each element, as in a mask",
    },
    "avl": {-1: "`VLMAX`: every element"},
}
_ACCESSES = {"i": "device input", "o": "device output", "r": "memory reads", "w": "memory writes"}
_SPECIAL_CONSTANTS = {
    "min": "the smallest positive normal number",
    "inf": "positive infinity",
    "nan": "the canonical NaN",
}
_CSRS = {
    "fflags": "the floating-point exception flags",
    "frm": "the floating-point rounding mode",
    "fcsr": "the floating-point control and status",
    "vstart": "the element at which a vector instruction starts",
    "vxsat": "the fixed-point saturation flag",
    "vxrm": "the fixed-point rounding mode",
    "vcsr": "the vector control and status",
    "vl": "the vector length",
    "vtype": "the vector type",
    "vlenb": "the bytes in a vector register",
    "cycle": "the count of cycles",
    "time": "the real-time clock",
    "instret": "the count of retired instructions",
    "mhartid": "the number of this hart",
    "satp": "the root page table and the mode of translation",
    **{
        f"{mode[0]}{name}": f"{words}, in {mode} mode"
        for mode in ("machine", "supervisor")
        for name, words in {
            "status": "the status",
            "ie": "the enabled interrupts",
            "ip": "the pending interrupts",
            "tvec": "the address of the trap handler",
            "epc": "where the trap came from",
            "cause": "the cause of the trap",
            "tval": "the address or instruction that trapped",
            "scratch": "a word for the trap handler",
        }.items()
    },
}
_BRANCHES = ("BEQ", "BNE", "BLT", "BGE", "BLTU", "BGEU")
_FENCE_SETS = (3, 2, 1, 15, *range(4, 15))
_VECTOR_TYPES = [
    policy << 6 | width << 3 | grouping
    for policy in _POLICIES
    for width in (2, 3, 0, 1)
    for grouping in (0, 1, 2, 3, 7, 6, 5)
    if VectorType.of(width << 3 | grouping).shape.ratio <= 6
]


def meaning(target: Target, opcode: Opcode, index: int, value: int, earlier: Sequence[int | None]) -> str:
    kind = _kind(target, opcode, index)
    if kind in ("avl", "wanted") and value >= 0:
        return f"{value} element{'s' * (value != 1)}"
    if kind in ("bit_imm", "index_shift", "step_shift") and 0 <= value < 64:
        return f"the bit `{1 << value:#x}`" if kind == "bit_imm" else f"times {1 << value}"
    if kind in _TABLES:
        return _TABLES[kind].get(value, "")
    if kind == "csr":
        return _spelt(name := _csr_names(target).get(value, ""), _CSRS.get(name, ""))
    if kind == "branch":
        names = target.tables.opcode_names
        return f"`{names[value]}`: skipped if that would branch" if 0 <= value < len(names) else ""
    if kind == "extra":
        return _stack_adjustment(target, earlier[0] if earlier else None, value)
    if kind == "upper":
        return _upper_bits(target, opcode, value)
    spelling = encodings.SPELLINGS[kind](value) if kind in encodings.SPELLINGS else ""
    return _spelt(spelling, _gloss(kind, spelling, value)) if spelling else ""


def choices(target: Target, opcode: Opcode, index: int, earlier: Sequence[int | None]) -> Iterable[Choice]:
    for value in _likely(target, opcode, _kind(target, opcode, index)):
        if words := meaning(target, opcode, index, value, earlier):
            yield choice_of(value, words)


def _kind(target: Target, opcode: Opcode, index: int) -> str:
    kinds = kinds_of(target, opcode)
    return kinds[index] if index < len(kinds) else ""


def _likely(target: Target, opcode: Opcode, kind: str) -> Iterable[int]:
    tables = target.tables
    if kind == "sew" and (width := stated_width(opcode.name)):
        return [width.bit_length() - 1]
    if kind == "csr":
        names = _csr_names(target)
        return sorted(names, key=lambda number: names[number] not in _CSRS)
    if kind == "branch":
        return [found.number for name in _BRANCHES if (found := tables.opcode(name))]
    if kind == "vtype" and opcode.operands[-1].register_class is None:
        return _VECTOR_TYPES
    if kind in ("predecessors", "successors"):
        return _FENCE_SETS
    others = {"constant": range(32), "list": range(FIRST_LIST, LAST_LIST + 1), "extra": range(0, 64, 16)}
    return _TABLES.get(kind) or others.get(kind, ())


@lru_cache(maxsize=8)
def _csr_names(target: Target) -> dict[int, str]:
    reader = target.tables.opcode("CSRRS")
    return target.tables.value_names(reader, 1) if reader else {}


def _spelt(spelling: str, words: str) -> str:
    return spelling and f"`{spelling}`" + (f": {words}" if words else "")


def _gloss(kind: str, spelling: str, value: int) -> str:
    if kind == "constant":
        return _SPECIAL_CONSTANTS.get(spelling, "")
    if kind == "list":
        count = len(listed_by(value))
        return f"{count} register{'s' * (count > 1)}"
    if kind == "vtype":
        (width, grouping), *_ = VectorType.of(value)
        registers = f"1/{1 << -grouping} of a register" if grouping < 0 else f"{1 << grouping} register"
        policy = _POLICIES[value >> 6 & 3].partition(": ")[2]
        return f"{1 << width}-bit elements in {registers}{'s' * (grouping > 0)}, {policy}"
    return " and ".join(_ACCESSES[each] for each in spelling) if value else "nothing"


def _upper_bits(target: Target, opcode: Opcode, value: int) -> str:
    if not 0 <= value < 1 << 20:
        return ""
    signed = ((value ^ 1 << 19) - (1 << 19)) << 12
    bits = signed % (1 << (64 if "64bit" in target.tables.features else 32))
    if opcode.name == "AUIPC":
        return f"adds `{bits:#x}` ({signed}) to the PC"
    extended = f", sign-extended from `{value << 12:#x}`" if bits >> 32 else ""
    return f"loads `{bits:#x}` ({signed}){extended}"


def _stack_adjustment(target: Target, code: int | None, extra: int) -> str:
    if code is None or not encodings.register_list(code):
        return ""
    pushed = encodings.pushed_bytes(code, is_64_bit="64bit" in target.tables.features)
    return f"`{pushed + extra}` bytes in all, of which the registers take {pushed}"
