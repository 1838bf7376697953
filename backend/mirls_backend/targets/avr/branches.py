"""AVR's branches. llc does not know `JMPk`, or the branches on a single status bit."""

from mirls_backend.facets.branches import PairedBranches


class AvrBranches(PairedBranches):
    jumps = "RJMPk"
    conditionals = "BR(EQ|NE|SH|LO|MI|PL|GE|LT)k"
