"""What RISC-V adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import INT32, Key, Record


class RiscvFunctionInfo(FunctionInfo):
    keys = Record(Key("varArgsFrameIndex", INT32), Key("varArgsSaveSize", INT32))
    stack_ids = ("default", "scalable-vector")
