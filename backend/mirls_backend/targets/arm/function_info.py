"""What ARM adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import BOOLEAN, Key, Record

_MEANINGS = {
    "isLRSpilled": "Whether the prologue saves `$lr`.",
}


class ArmFunctionInfo(FunctionInfo):
    keys = Record(Key("isLRSpilled", BOOLEAN))
    meanings = _MEANINGS
