"""Where RISC-V's own passes run."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets.passes import Passes


class RiscvPasses(Passes):
    follow_lanes = True
    added: ClassVar[Mapping[str, str]] = {
        "instruction-select": "riscv-isel",
        "finalize-isel": "riscv-vector-peephole riscv-fold-mem-offset",
        "peephole-opt": """riscv-opt-w-instrs riscv-prera-expand-pseudo riscv-merge-base-offset
            riscv-vl-optimizer riscv-insert-read-write-csr riscv-insert-write-vxrm
            riscv-vmv0-elimination""",
        "livestacks": "greedy virtregrewriter riscv-insert-vsetvli riscv-dead-defs",
        "machinelicm": "riscv-copyelim",
        "postrapseudos": "riscv-post-ra-expand-pseudo",
        "kcfi": "riscv-load-store-opt",
        "patchable-function": "machine-cp riscv-late-branch-opt riscv-indirect-branch-tracking",
        "branch-relaxation": "riscv-make-compressible",
        "stack-frame-layout": """riscv-move-merge riscv-push-pop-opt riscv-expand-pseudo
            riscv-expand-atomic-pseudo""",
    }
