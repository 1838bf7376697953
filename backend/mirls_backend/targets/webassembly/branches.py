"""WebAssembly's branches, which name blocks only until the control flow has been made structured."""

from mirls_backend.facets.branches import Exit, PairedBranches
from mirls_backend.model import Block
from mirls_grammar.yaml import Mapping, Scalar


class WebAssemblyBranches(PairedBranches):
    jumps = "BR"
    conditionals = "BR_IF|BR_UNLESS"
    is_destination_first = True

    def analyze(self, block: Block) -> Exit | None:
        header = block.function.header
        info = header.get("machineFunctionInfo") if header else None
        is_structured = info.get("isCFGStackified") if isinstance(info, Mapping) else None
        if isinstance(is_structured, Scalar) and is_structured.value.lower() != "false":
            return None
        return super().analyze(block)
