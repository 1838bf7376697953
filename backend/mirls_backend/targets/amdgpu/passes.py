"""Where AMDGPU's own passes run."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets.passes import Passes


class AmdgpuPasses(Passes):
    follow_lanes = True
    added: ClassVar[Mapping[str, str]] = {
        "instruction-select": "amdgpu-isel si-fix-sgpr-copies si-i1-copies",
        "peephole-opt": """si-fold-operands gcn-dpp-combine si-load-store-opt si-peephole-sdwa
            si-shrink-instructions""",
        "livevars": "si-opt-vgpr-liverange",
        "phi-node-elimination": "si-lower-control-flow",
        "rename-independent-subregs": "rewrite-partial-reg-uses",
        "machine-scheduler": """amdgpu-pre-ra-optimizations si-wqm si-optimize-exec-masking-pre-ra
            si-form-memory-clauses amdgpu-pre-ra-long-branch-reg""",
        "livestacks": """greedy virtregrewriter stack-slot-coloring si-lower-sgpr-spills
            si-pre-allocate-wwm-regs greedy si-lower-wwm-copies virtregrewriter amdgpu-reserve-wwm-regs""",
        "greedy": "amdgpu-nsa-reassign amdgpu-rewrite-agpr-copy-mfma",
        "virtregrewriter": "amdgpu-mark-last-scratch-load",
        "machinelicm": "si-fix-vgpr-copies si-optimize-exec-masking",
        "postrapseudos": "si-shrink-instructions si-post-ra-bundler",
        "patchable-function": """gcn-create-vopd si-memory-legalizer si-insert-waitcnts si-mode-register
            si-insert-hard-clauses si-late-branch-lowering si-pre-emit-peephole post-RA-hazard-rec
            amdgpu-wait-sgpr-hazards amdgpu-lower-vgpr-encoding amdgpu-insert-delay-alu""",
        "branch-relaxation": "RegUsageInfoCollector",
        "machine-sanmd": "amdgpu-preload-kern-arg-prolog",
    }
