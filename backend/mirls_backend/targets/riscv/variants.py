"""A RISC-V module may name its ABI."""

from mirls_backend.facets.variants import Variants


class RiscvVariants(Variants):
    abi_flag = "target-abi"
