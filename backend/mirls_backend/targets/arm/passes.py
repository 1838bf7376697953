"""Where ARM's own passes run."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets.passes import Passes


class ArmPasses(Passes):
    added: ClassVar[Mapping[str, str]] = {
        "instruction-select": "arm-isel",
        "peephole-opt": "arm-mve-vpt-opts arm-prera-ldst-opt",
        "postrapseudos": "arm-ldst-opt arm-execution-domain-fix break-false-deps arm-pseudo",
        "kcfi": "thumb2-reduce-size",
        "post-RA-sched": "arm-mve-vpt arm-sls-hardening",
        "patchable-function": "thumb2-reduce-size unpack-mi-bundles arm-block-placement",
        "stack-frame-layout": "arm-branch-targets arm-cp-islands arm-low-overhead-loops",
    }
