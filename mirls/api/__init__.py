"""The public Python API. It shows nothing of the model behind it, so that the model can change."""

from mirls.api.checking import Diagnostic
from mirls.api.code import (
    Block,
    BlockOperand,
    FloatOperand,
    Function,
    ImmediateOperand,
    Instruction,
    Operand,
    RegisterOperand,
    SlotOperand,
    SymbolOperand,
)
from mirls.api.editing import Edit, Editor
from mirls.api.errors import ActionError, EditError, InputError, StaleChecksWarning
from mirls.api.logs import Dump, Log, open_log
from mirls.api.modules import Module
from mirls.api.texts import Simplified, apply_action, check, check_file, parse, select, simplify
from mirls_backend.builder import BlockBuilder, BuildError, FunctionBuilder, ModuleBuilder, Register

__all__ = [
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
