"""ARM's registers in its procedure call standard."""

from collections.abc import Mapping

from mirls_backend.facets.register_words import SAVED, RegisterWords, alike, arguments, numbered


class ArmRegisterWords(RegisterWords):
    ordinary_classes = ("[sdq]pr", "qq(qq)?pr")

    def abi_roles(self) -> Mapping[str, str]:
        return {
            **arguments("r0 r1 r2 r3", results=2),
            **alike(numbered("r{}", range(4, 9), (10, 11)), SAVED),
            "r9": "the platform register",
            "r12": "`ip`, a temporary that the linker's veneers may change",
            "sp": "the stack pointer",
            "lr": "the link register, which holds the return address",
            "pc": "the program counter",
            **alike(numbered("d{}", range(8, 16)), SAVED),
            "cpsr": "the condition flags: negative, zero, carry and overflow",
        }
