"""Where PowerPC's own passes run."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets.passes import Passes


class PowerPcPasses(Passes):
    follow_lanes = True
    added: ClassVar[Mapping[str, str]] = {
        "instruction-select": "ppc-isel ppc-vsx-copy",
        "finalize-isel": "ppc-ctrloops",
        "peephole-opt": "ppc-vsx-swaps ppc-reduce-cr-ops ppc-mi-peepholes ppc-toc-reg-deps",
        "machine-scheduler": "ppc-vsx-fma-mutate",
        "patchable-function": "ppc-pre-emit-peephole ppc-early-ret",
        "stack-frame-layout": "ppc-atomic-expand ppc-branch-select",
    }
