"""What LLVM knows of each target, read from tables that were dumped from an installed LLVM."""

from mirls_backend.tables.model import ImmediateRange, Intrinsic, SubregisterIndex, TablesError, set_bits
from mirls_backend.tables.opcode import Opcode, OperandInfo
from mirls_backend.tables.registers import Register, RegisterBank, RegisterClass, RegisterMask
from mirls_backend.tables.subtarget import Subtarget
from mirls_backend.tables.table_set import DEFAULT_VERSION, SHIPPED_VERSIONS, TableSet, shipped_tables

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
