"""What each of RISC-V's calling conventions and interrupt handlers saves."""

from mirls_backend.facets.conventions import USUAL, Conventions
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    attributes_of,
    convention_of,
)


class RiscvConventions(Conventions):
    listed = r"x\d+|f\d+_[fd]|v\d+"
    results = ("x10", "f10_d", "v8")
    exception = ("x10", "x11")

    def mask_name(self, function: Function) -> str | None:
        convention, embedded = convention_of(function), "_rve" * self.has("e")
        if convention == "ghccc":
            return "csr_noregs"
        if convention == "preserve_mostcc" and self.tables.llvm_version >= 21:
            return f"csr_rt_mostregs{embedded}"
        if "interrupt" in attributes_of(function):
            floats = "_f64" if self.has("d") else "_f32" * self.has("f")
            vectors = "_v" * (self.has("zve32x") and self.tables.llvm_version >= 21)
            return f"csr{'_xlen' * bool(floats or vectors)}{floats}{vectors}_interrupt{embedded}"
        if convention != "riscv_vector_cc" or not self.has("zve32x"):
            return USUAL
        # The usual list tells which ABI llc has settled on.
        usual = {register.name for register in self.tables.callee_saved}
        if "x18" not in usual:
            return USUAL
        floats = "d" if "f8_d" in usual else "f" * ("f8_f" in usual)
        return f"csr_ilp32{floats}_lp64{floats}_v"
