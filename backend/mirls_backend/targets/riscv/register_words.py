"""RISC-V's registers in its psABI."""

from collections.abc import Mapping

from mirls_backend.facets.register_words import SAVED, TEMPORARY, RegisterWords, alike, arguments, numbered


class RiscvRegisterWords(RegisterWords):
    ordinary_classes = ("gpr",)

    def abi_roles(self) -> Mapping[str, str]:
        is_embedded = self.tables.abi.endswith("e") or "e" in self.tables.features
        saved = {each.name.partition("_")[0] for each in self.tables.callee_saved}
        roles = {
            "x0": "the zero register: it reads as 0, and what is written to it is dropped",
            "x1": "the return address",
            "x2": "the stack pointer",
            "x3": "the global pointer",
            "x4": "the thread pointer",
            **alike(numbered("x{}", range(5, 8), range(16, 32)), TEMPORARY),
            "x8": f"the frame pointer if there is one, and {SAVED}",
            "x9": SAVED,
            **arguments(numbered("x{}", range(10, 16 if is_embedded else 18)), results=2),
            **alike("" if is_embedded else numbered("x{}", range(18, 28)), SAVED),
            **alike(numbered("f{}_f", range(32)), TEMPORARY),
            "v0": "the mask of masked instructions, and the first mask argument",
            **alike(numbered("v{}", range(8, 24)), "vector arguments and results, from `$v8` up"),
            "vl": "the vector length: how many elements an instruction works on",
            "vtype": "the vector type: element width, register grouping and policies",
            "vlenb": "the bytes in a vector register",
            "vxrm": "the fixed-point rounding mode",
            "vxsat": "whether a fixed-point result has saturated",
            "frm": "the dynamic floating-point rounding mode",
            "fflags": "the floating-point exception flags",
        }
        # Where floating-point values are passed in integer registers, none of these has a part to play.
        if "f8" in saved:
            roles |= arguments(numbered("f{}_f", range(10, 18)), results=2, kind="floating-point")
            roles |= alike(numbered("f{}_f", (8, 9), range(18, 28)), SAVED)
        return roles
