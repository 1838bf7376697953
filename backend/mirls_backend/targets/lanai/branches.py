"""Lanai's branches."""

from mirls_backend.targets.common.branches import PairedBranches


class LanaiBranches(PairedBranches):
    jumps = "BT"
    conditionals = "BRCC"
    is_destination_first = True
