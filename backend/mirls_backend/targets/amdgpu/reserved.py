"""AMDGPU reserves what `machineFunctionInfo` names, and what lies beyond a function's register budget."""

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import or_

from mirls_backend.facets.frames import (
    needs_realignment,
)
from mirls_backend.facets.reserved import Reservations, Reserved
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    attributes_of,
    convention_of,
)
from mirls_backend.readers.header.schema import REGISTER, ListOf
from mirls_backend.targets.amdgpu.budgets import Budgets
from mirls_backend.targets.amdgpu.isa import Isa

_PLACEHOLDERS = {
    "scratchRSrcReg": "private_rsrc_reg",
    "frameOffsetReg": "fp_reg",
    "stackPtrOffsetReg": "sp_reg",
}
_PROBED_WITH = ("sgpr0_sgpr1_sgpr2_sgpr3", "sgpr32", "sgpr33")
_REGISTERS = ListOf(REGISTER)


class AmdgpuReserved(Reserved):
    def always_reserved(self, function: Function) -> int:
        return self._special

    def reservations(self, function: Function) -> Reservations:
        yield self._named(function), True
        yield self.aliases("sgpr34"), self._has_base_pointer(function)
        if function.is_header_partial or not self.target.is_cpu_known:
            yield self._beyond(0, 0, 0) if function.is_header_partial else self._beyond(64, 16, 0), None
            return
        least, most = Budgets.of(self.target).of_function(function)
        yield self._beyond(*most), True
        yield self._beyond(*least), None
        isa = Isa.of(self.target)
        # These GPUs copy from one accumulator to another through a vector register.
        if isa.has("mai-insts") and isa.lacks("gfx90a-insts"):
            named = function.header.target_info.get("vgprForAGPRCopy")
            if named:
                yield named.aliases, True
            else:
                last = (f"vgpr{count - 1}" for count in range(least.vector, most.vector + 1))
                yield self.aliases(*last), least.vector == most.vector or None

    def _named(self, function: Function) -> int:
        named = 0
        for key in (*_PLACEHOLDERS, "longBranchReservedReg", "sgprForEXECCopy"):
            register = function.header.target_info.get(key)
            named |= register.aliases if register else self.aliases(_PLACEHOLDERS.get(key, ""))
        for register in filter(None, function.header.target_info.get("wwmReservedRegs") or ()):
            named |= register.aliases
        return named

    def _has_base_pointer(self, function: Function) -> bool | None:
        starts_stack = "_cs_chain" in convention_of(function) and self.tables.llvm_version < 23
        if starts_stack or function.header.target_info.get("isEntryFunction"):
            return False
        slots = function.frame.objects.values()
        if self.tables.llvm_version < 20 and not any(slot.is_fixed for slot in slots):
            return False
        if not needs_realignment(function, self.tables.stack_alignment):
            return False
        # The attribute lowers the alignment of some slots, but not what the header says of the frame.
        return None if "no-realign-stack" in attributes_of(function) else True

    @cached_property
    def _special(self) -> int:
        """The tables also hold the budget and stack registers of the function that they were made from."""
        return self.tables.reserved & ~self._beyond(0, 0, 0) & ~self.aliases(*_PROBED_WITH)

    def _beyond(self, scalar: int, vector: int, accumulator: int) -> int:
        files = self._files
        limits = {"s": scalar, "v": vector, "a": accumulator}
        return sum(files[kind][limit] for kind, limit in limits.items() if limit < len(files[kind]))

    @cached_property
    def _files(self) -> dict[str, list[int]]:
        return _files(self.tables.register_names)


@lru_cache(maxsize=4)
def _files(names: tuple[str, ...]) -> dict[str, list[int]]:
    """For each file and each index in it, the registers that reach that far or further.

    From the names, since the aliases of so many registers are slow to gather.
    """
    ending: dict[str, defaultdict[int, int]] = {kind: defaultdict(int) for kind in "sva"}
    for number, name in enumerate(names, 1):
        kind, found, last = name.rpartition("gpr")
        index, _, suffix = last.partition("_")
        # Only a vector register's upper half can be named on its own.
        if found and index.isdecimal() and (suffix != "hi16" or kind == "v"):
            # A tuple that runs past the end of its file is named by its start and its bits.
            further = int(suffix) // 32 - 1 if suffix.isdecimal() else 0
            ending[kind[-1]][int(index) + further] |= 1 << number
    return {
        kind: [*accumulate((file[index] for index in range(max(file, default=-1), -1, -1)), or_)][::-1]
        for kind, file in ending.items()
    }
