"""Where AArch64's own passes run."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets.passes import Passes


class AArch64Passes(Passes):
    added: ClassVar[Mapping[str, str]] = {
        "instruction-select": "aarch64-isel aarch64-local-dynamic-tls-cleanup",
        "localstackalloc": "aarch64-condopt aarch64-ccmp",
        "early-ifcvt": "aarch64-stp-suppress aarch64-simdinstr-opt aarch64-stack-tagging-pre-ra",
        "peephole-opt": "aarch64-mi-peephole-opt aarch64-dead-defs",
        "machine-scheduler": "aarch64-post-coalescer-pass",
        "machinelicm": "aarch64-copyelim aarch64-a57-fp-load-balancing",
        "postrapseudos": "aarch64-expand-pseudo aarch64-ldst-opt",
        "kcfi": "aarch64-speculation-hardening aarch64-falkor-hwpf-fix-late",
        "patchable-function": "aarch64-ldst-opt machine-cp aarch64-redundantcondbranch",
        "machine-outliner": """aarch64-sls-hardening aarch64-ptrauth aarch64-branch-targets
            branch-relaxation aarch64-jump-tables""",
    }
