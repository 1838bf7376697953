"""AMDGPU's special registers. What the others hold depends on the kind of function."""

from collections.abc import Mapping

from mirls_backend.facets.register_words import RegisterWords

_ROLES = {
    "exec": "the execution mask, with a bit for each active lane",
    "vcc": "the vector condition code, with a bit for each lane: short compares and carries write it",
    "scc": "the scalar condition code, of one bit",
    "m0": "an extra scalar operand of data-share, message, interpolation and indexed instructions",
    "mode": "the floating-point settings: rounding, denormals and clamping",
    "flat_scr": "where the wave's scratch memory is, for flat and scratch instructions",
    "sgpr_null": "it reads as 0, and what is written to it is dropped",
    "sgpr30": "the low half of the return address, in a function that is called",
    "sgpr31": "the high half of the return address, in a function that is called",
    "sgpr32": "the stack pointer, where there are calls",
    "sgpr33": "the frame pointer, if there is one",
    "vgpr0": "argument 1 and the result of a function that is called; in a kernel, the work-item's id",
    "vgpr31": "the work-item's packed ids, in a function that is called",
}


class AmdgpuRegisterWords(RegisterWords):
    ordinary_classes = (r"[vas]gpr_\d+", r"[va]reg_\d+", r"ttmp_\d+", r"sreg_(32|64)")

    def abi_roles(self) -> Mapping[str, str]:
        return _ROLES
