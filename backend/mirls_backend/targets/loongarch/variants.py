"""A LoongArch module may name its ABI."""

from mirls_backend.targets.common.variants import Variants


class LoongArchVariants(Variants):
    abi_flag = "target-abi"
