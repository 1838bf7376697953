"""Where SystemZ's own passes run."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets.passes import Passes


class SystemZPasses(Passes):
    relaxation = "systemz-long-branch"
    neighbours: ClassVar[Mapping[str, str]] = {
        "systemz-isel": "finalize-isel",
        "systemz-ld-cleanup": "finalize-isel",
        "systemz-copy-physregs": "detect-dead-lanes",
        "systemz-post-rewrite": "stack-slot-coloring",
        "systemz-shorten-inst": "patchable-function",
        "systemz-elim-compare": "patchable-function",
    }
