"""What Mips saves. It takes no notice of conventions."""

from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    attributes_of,
)


class MipsConventions(Conventions):
    listed = r"(?!ac\d).*"
    results = ("v0_64", "f0")
    exception = ("a0_64", "a1_64")

    def mask_name(self, function: Function) -> str | None:
        if "interrupt" in attributes_of(function):
            bits = 64 if self.has("mips64") else 32
            return f"csr_interrupt_{bits}{'r6' * self.has(f'mips{bits}r6')}"
        # From LLVM 22, each ABI has such a list instead, and this name gives no answer.
        return "csr_singlefloatonly" if self.has("single-float") else USUAL
