"""AArch64's registers in its procedure call standard."""

from collections.abc import Mapping

from mirls_backend.facets.arm_family import is_darwin
from mirls_backend.facets.register_words import SAVED, TEMPORARY, RegisterWords, alike, arguments, numbered


class AArch64RegisterWords(RegisterWords):
    ordinary_classes = ("gpr(32|64)", "gpr(32|64)sp", "ppr", "pnr", "zpr[24]")

    def abi_roles(self) -> Mapping[str, str]:
        tables = self.tables
        keeps_x18 = (
            is_darwin(tables) or tables.os in ("windows", "fuchsia") or "android" in tables.environment
        )
        return {
            **arguments(numbered("x{}", range(8)), results=2),
            "x8": "the address of a result that is returned in memory",
            **alike(numbered("x{}", range(9, 16)), TEMPORARY),
            "x16": "`ip0`, a temporary that the linker's veneers and PLT code may change",
            "x17": "`ip1`, a temporary that the linker's veneers and PLT code may change",
            "x18": "the platform register, which this system reserves" if keeps_x18 else TEMPORARY,
            **alike(numbered("x{}", range(19, 29)), SAVED),
            "fp": "the frame pointer",
            "lr": "the link register, which holds the return address",
            "sp": "the stack pointer",
            "xzr": "the zero register: it reads as 0, and what is written to it is dropped",
            **arguments(numbered("q{}", range(8)), results=4, kind="floating-point or vector"),
            **alike(numbered("q{}", range(8, 16)), f"its low 64 bits are {SAVED}"),
            **alike(numbered("q{}", range(16, 32)), TEMPORARY),
            **arguments(numbered("p{}", range(4)), results=4, kind="predicate"),
            "nzcv": "the condition flags: negative, zero, carry and overflow",
            "fpcr": "the floating-point controls, such as the rounding mode",
            "fpsr": "the floating-point exception flags",
            "ffr": "the first-fault register, which tells which elements of a load were read",
            "vg": "the vector length, in units of 64 bits",
        }
