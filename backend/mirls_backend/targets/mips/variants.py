"""A Mips function may choose its own instruction set."""

from mirls_backend.facets.variants import Variants


class MipsVariants(Variants):
    feature_attributes = {  # noqa: RUF012
        "nomips16": "-mips16",
        "mips16": "+mips16",
        "nomicromips": "-micromips",
        "micromips": "+micromips",
    }
