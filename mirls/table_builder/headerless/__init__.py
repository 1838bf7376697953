"""Builds tables from a libLLVM that has no headers. Delete this folder once LLVM 23's are packaged."""
