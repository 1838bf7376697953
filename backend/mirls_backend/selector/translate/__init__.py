"""LLVM IR to generic instructions."""
