"""What RISC-V adds to a function's header."""

from mirls_backend.header.schema import INT32, Key, Record
from mirls_backend.targets.common.function_info import FunctionInfo


class RiscvFunctionInfo(FunctionInfo):
    keys = Record(Key("varArgsFrameIndex", INT32), Key("varArgsSaveSize", INT32))
    stack_ids = ("default", "scalable-vector")
