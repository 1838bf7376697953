"""The outline of embedded LLVM IR, and the names in it that MIR can refer to."""
