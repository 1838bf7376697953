"""LoongArch's branches."""

from mirls_backend.facets.branches import PairedBranches


class LoongArchBranches(PairedBranches):
    jumps = "PseudoBR|B"
    conditionals = "B(EQ|NE|LTU?|GEU?)|BC?(EQ|NE)Z"
    allows_second_jump = False
