"""WebAssembly's branches, which name blocks only until the control flow has been made structured."""

from mirls_backend.facets.branches import Exit, PairedBranches
from mirls_backend.model import Block, Function


class WebAssemblyBranches(PairedBranches):
    jumps = "BR"
    conditionals = "BR_IF|BR_UNLESS"
    is_destination_first = True

    def analyze(self, function: Function, block: Block) -> Exit | None:
        if function.header.target_info.get("isCFGStackified"):
            return None
        return super().analyze(function, block)
