"""What ARM adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import BOOLEAN, Key, Record


class ArmFunctionInfo(FunctionInfo):
    keys = Record(Key("isLRSpilled", BOOLEAN))
