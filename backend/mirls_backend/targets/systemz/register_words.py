"""SystemZ's registers in the ELF ABI."""

from collections.abc import Mapping

from mirls_backend.facets.register_words import SAVED, TEMPORARY, RegisterWords, alike, arguments, numbered

_ELF = {
    **alike(f"r0d r1d {numbered('f{}d', (1, 3, 5, 7), range(16, 24))}", TEMPORARY),
    **arguments(numbered("r{}d", range(2, 6)), results=1),
    "r6d": f"argument 5, and {SAVED}",
    **alike(numbered("r{}d", (7, 8, 9, 10, 12, 13)), SAVED),
    "r11d": f"the frame pointer if there is one, and {SAVED}",
    "r14d": "the return address",
    "r15d": "the stack pointer",
    **arguments("f0d f2d f4d f6d", results=1, kind="floating-point"),
    **alike(numbered("f{}d", range(8, 16)), f"its leftmost 64 bits are {SAVED}"),
    **arguments(numbered("v{}", (24, 26, 28, 30, 25, 27, 29, 31)), results=1, kind="vector"),
    "a0": "the high half of the thread pointer",
    "a1": "the low half of the thread pointer",
}


class SystemZRegisterWords(RegisterWords):
    ordinary_classes = (r"grh?32bit", r"fp(16|32|64)bit")

    def abi_roles(self) -> Mapping[str, str]:
        return {"cc": "the condition code, from 0 to 3", **({} if self.tables.os == "zos" else _ELF)}
