"""A RISC-V module may name its ABI."""

from mirls_backend.targets.common.variants import Variants


class RiscvVariants(Variants):
    abi_flag = "target-abi"
