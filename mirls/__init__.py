"""A language server and linter for LLVM Machine IR."""
