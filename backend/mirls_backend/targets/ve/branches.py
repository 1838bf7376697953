"""VE's branches."""

from mirls_backend.facets.branches import PairedBranches


class VeBranches(PairedBranches):
    jumps = "BRCFLa(_n?t)?"
    conditionals = "BRCF[LWDS][ri]r(_n?t)?"
