"""A language server and linter for LLVM Machine IR.

The names in `__all__` are the public API; see docs/python.md. Every submodule is internal.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mirls.api import *  # noqa: F403

__version__ = "0.1.0"
__all__ = [  # noqa: F405
    "ActionError",
    "Block",
    "BlockBuilder",
    "BlockOperand",
    "BuildError",
    "Diagnostic",
    "Dump",
    "Edit",
    "EditError",
    "Editor",
    "FloatOperand",
    "Function",
    "FunctionBuilder",
    "ImmediateOperand",
    "InputError",
    "Instruction",
    "Log",
    "Module",
    "ModuleBuilder",
    "Operand",
    "Register",
    "RegisterOperand",
    "Simplified",
    "SlotOperand",
    "StaleChecksWarning",
    "SymbolOperand",
    "apply_action",
    "check",
    "check_file",
    "open_log",
    "parse",
    "select",
    "simplify",
]


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that the command starts without it."""
    if name not in __all__:
        raise AttributeError(f"module 'mirls' has no attribute {name!r}")
    from mirls import api

    return getattr(api, name)
