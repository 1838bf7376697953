"""What Hexagon adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import OPTIONAL_REGISTER, Key, Record


class HexagonFunctionInfo(FunctionInfo):
    keys = Record(Key("stackAlignBaseReg", OPTIONAL_REGISTER, since=22))
