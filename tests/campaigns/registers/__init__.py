"""Reserved and callee-saved registers, against llc."""
