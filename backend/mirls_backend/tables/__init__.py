"""What LLVM knows of each target, read from tables that were dumped from an installed LLVM."""

from .model import (
    ImmediateRange,
    Intrinsic,
    Register,
    RegisterBank,
    RegisterClass,
    RegisterMask,
    SubregisterIndex,
    TablesError,
    set_bits,
)
from .opcode import Opcode, OperandInfo
from .subtarget import Subtarget
from .table_set import DEFAULT_VERSION, SHIPPED_VERSIONS, TableSet, shipped_tables

__all__ = [
    "DEFAULT_VERSION",
    "SHIPPED_VERSIONS",
    "ImmediateRange",
    "Intrinsic",
    "Opcode",
    "OperandInfo",
    "Register",
    "RegisterBank",
    "RegisterClass",
    "RegisterMask",
    "SubregisterIndex",
    "Subtarget",
    "TableSet",
    "TablesError",
    "set_bits",
    "shipped_tables",
]
