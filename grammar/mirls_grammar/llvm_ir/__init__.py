"""Reads the subset of LLVM IR that can be selected. `ir.py` only scans IR for names."""
