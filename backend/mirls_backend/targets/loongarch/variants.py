"""A LoongArch module may name its ABI."""

from mirls_backend.facets.variants import Variants


class LoongArchVariants(Variants):
    abi_flag = "target-abi"
