"""What ARM adds to a function's header."""

from mirls_backend.header.schema import BOOLEAN, Key, Record
from mirls_backend.targets.common.function_info import FunctionInfo


class ArmFunctionInfo(FunctionInfo):
    keys = Record(Key("isLRSpilled", BOOLEAN))
