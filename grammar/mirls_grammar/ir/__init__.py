"""The outline of embedded LLVM IR, and the names in it that MIR can refer to."""

from mirls_grammar.ir.module import IrMetadata, IrModule, scan_ir
from mirls_grammar.ir.words import BLOCK_ADDRESS

__all__ = ["BLOCK_ADDRESS", "IrMetadata", "IrModule", "scan_ir"]
