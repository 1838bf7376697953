"""NVPTX's branches."""

from mirls_backend.targets.common.branches import PairedBranches


class NvptxBranches(PairedBranches):
    jumps = "GOTO"
    conditionals = "CBranch"
