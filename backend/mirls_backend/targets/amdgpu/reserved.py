"""AMDGPU reserves what `machineFunctionInfo` names, and what lies beyond a function's register budget."""

from functools import cached_property, lru_cache

from mirls_backend.model import Function
from mirls_backend.targets.common.reserved import (
    Bounds,
    Reserved,
    attributes_of,
    convention_of,
    has_llc_flag,
    has_unusual_frame,
)
from mirls_grammar.yaml import Mapping, Scalar, Sequence

_DEFAULTS = {"scratchRSrcReg": "private_rsrc_reg", "frameOffsetReg": "fp_reg", "stackPtrOffsetReg": "sp_reg"}
_OPTIONAL = ("longBranchReservedReg", "sgprForEXECCopy", "wwmReservedRegs")
_PROBED_WITH = ("sgpr0_sgpr1_sgpr2_sgpr3", "sgpr32", "sgpr33")
"""The tables were made from a function that was compiled, where these stand for the three defaults."""
_BUDGET_ATTRIBUTES = (
    "amdgpu-waves-per-eu", "amdgpu-flat-work-group-size", "amdgpu-lds-size", "amdgpu-agpr-alloc",
    "amdgpu-dynamic-vgpr-block-size",
)  # fmt: skip
_SMALLEST_BUDGET = {"s": 64, "v": 16, "a": 0}
"""At the highest occupancy of any processor."""


class AmdgpuReserved(Reserved):
    def reserved(self, function: Function) -> Bounds:
        info = function.header.get("machineFunctionInfo") if function.header else None
        named = self._named_in(info) if isinstance(info, Mapping) else self._named_by_default
        copy_register = self.aliases(_registers_under(info, "vgprForAGPRCopy")) if info else 0
        base_pointer = self.aliases(["sgpr34"]) if _may_have_base_pointer(function) else 0
        doubt = self._budget_doubt(function)
        if function.has_broken_header:
            return Bounds(0, -1)
        return Bounds(
            self._fixed & ~doubt | named, self._fixed | doubt | named | copy_register | base_pointer
        )

    def _named_in(self, info: Mapping) -> int:
        names = dict(_DEFAULTS)
        named = 0
        for key, _ in info.entries:
            if (key.value in _DEFAULTS or key.value in _OPTIONAL) and (
                registers := _registers_under(info, key.value)
            ):
                names.pop(key.value, None)
                named |= self.aliases(registers)
        return named | self.aliases(names.values())

    @cached_property
    def _named_by_default(self) -> int:
        return self.aliases(_DEFAULTS.values())

    @cached_property
    def _fixed(self) -> int:
        return self.tables.reserved & ~self.aliases([*_PROBED_WITH])

    def _budget_doubt(self, function: Function) -> int:
        attributes = attributes_of(function)
        if "amdgpu-num-vgpr" in attributes or "amdgpu-num-sgpr" in attributes:
            return -1
        if (
            convention_of(function) != "ccc"
            or attributes.keys() & _BUDGET_ATTRIBUTES
            or not self.target.is_cpu_known
            or has_llc_flag(function, "amdgpu-max")
        ):
            return self._budget_dependent
        return 0

    @cached_property
    def _budget_dependent(self) -> int:
        return _beyond_smallest_budget(self.tables.register_names)


@lru_cache(maxsize=4)
def _beyond_smallest_budget(names: tuple[str, ...]) -> int:
    """From the names, since the aliases of so many registers are slow to gather."""
    digits = []
    for name in reversed(names):
        kind, found, last = name.rpartition("gpr")
        number = last.partition("_")[0]
        is_numbered = found and number.isdecimal()
        digits.append("1" if is_numbered and int(number) >= _SMALLEST_BUDGET[kind[-1]] else "0")
    return int("".join(digits), 2) << 1


def _registers_under(info: object, key: str) -> list[str]:
    value = info.get(key) if isinstance(info, Mapping) else None
    items = value.items if isinstance(value, Sequence) else [value]
    return [item.value.removeprefix("$") for item in items if isinstance(item, Scalar) and item.value]


def _may_have_base_pointer(function: Function) -> bool:
    return has_unusual_frame(function) or any(slot.alignment > 4 for slot in function.frame.objects.values())
