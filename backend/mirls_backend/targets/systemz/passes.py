"""Where SystemZ's own passes run."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets.passes import Passes


class SystemZPasses(Passes):
    relaxation = "systemz-long-branch"
    added: ClassVar[Mapping[str, str]] = {
        "instruction-select": "systemz-isel systemz-ld-cleanup",
        "peephole-opt": "systemz-copy-physregs",
        "stack-slot-coloring": "systemz-post-rewrite",
        "patchable-function": "systemz-shorten-inst systemz-elim-compare systemz-long-branch postmisched",
    }
