"""Accesses against the stack frame, and against their own memory operands."""
