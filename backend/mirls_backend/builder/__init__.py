"""Builds MIR by calls. Each instruction is read and checked by the same code as one in a file."""

from mirls_backend.builder.block import BlockBuilder
from mirls_backend.builder.function import FunctionBuilder
from mirls_backend.builder.module import ModuleBuilder
from mirls_backend.builder.values import BuildError, Register

__all__ = ["BlockBuilder", "BuildError", "FunctionBuilder", "ModuleBuilder", "Register"]
