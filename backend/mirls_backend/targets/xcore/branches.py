"""XCore's branches."""

from mirls_backend.facets.branches import PairedBranches


class XCoreBranches(PairedBranches):
    jumps = "BR[FB]U_l?u6"
    conditionals = "BR[FB][TF]_l?ru6"
