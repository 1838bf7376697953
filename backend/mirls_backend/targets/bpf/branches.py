"""BPF's branches. llc gives up on every conditional one."""

from mirls_backend.facets.branches import ChainedBranches


class BpfBranches(ChainedBranches):
    jumps = "JMP"
