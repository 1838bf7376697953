"""Turns LLVM IR into MIR. It knows no target: all that it needs of one is data (see docs/selector.md)."""

from mirls_backend.described.file import DescriptionError
from mirls_backend.selector.pipeline import select_function, select_module
from mirls_grammar.llvm_ir.syntax import IrError

__all__ = ["DescriptionError", "IrError", "select_function", "select_module"]
