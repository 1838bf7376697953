"""What RISC-V adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import INT32, Key, Record

_MEANINGS = {
    "varArgsFrameIndex": "The frame index of the first variadic argument.",
    "varArgsSaveSize": "The bytes in which the prologue saves variadic arguments that came in registers.",
}


class RiscvFunctionInfo(FunctionInfo):
    keys = Record(Key("varArgsFrameIndex", INT32), Key("varArgsSaveSize", INT32))
    stack_ids = ("default", "scalable-vector")
    meanings = _MEANINGS
