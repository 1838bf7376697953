"""A language server and linter for LLVM Machine IR."""

__version__ = "0.1.0"
