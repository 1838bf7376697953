"""What LLVM's parser refuses in the outline of a module: its top level, blocks, numbers and names.

Types and operands are not checked, so IR of a newer LLVM passes.
"""

from mirls_grammar.ir.problems.module import problems_in

__all__ = ["problems_in"]
