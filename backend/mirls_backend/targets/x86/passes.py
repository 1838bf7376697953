"""Where X86's own passes run."""

from collections.abc import Mapping
from typing import ClassVar

from mirls_backend.facets.passes import Passes


class X86Passes(Passes):
    added: ClassVar[Mapping[str, str]] = {
        "instruction-select": "x86-isel x86argumentstackrebase",
        "finalize-isel": "x86-domain-reassignment",
        "machine-combiner": "x86-cmov-conversion",
        "peephole-opt": """lrshrink x86-fixup-setcc x86-optimize-leas x86-cf-opt x86-avoid-sfb x86-slh
            x86-flags-copy-lowering x86-dyn-alloca-expander""",
        "machinelicm": "x86-lower-tile-copy x86-fp-stackifier x86-codegen x86-lvi-load",
        "postrapseudos": "x86-expand-pseudo x86-pseudo",
        "patchable-function": """x86-execution-domain-fix break-false-deps x86-fixup-bw-insts x86-fixup-leas
            x86-fixup-inst-tuning x86-fixup-vector-constants x86-compress-evex""",
        "stack-frame-layout": """x86-seses x86-return-thunks x86-avoid-trailing-call cfi-instr-inserter
            x86-lvi-ret""",
        "unpack-mi-bundles": "x86-wineh-unwindv2",
    }
