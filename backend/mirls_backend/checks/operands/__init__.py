"""Operands against what their opcode describes."""
