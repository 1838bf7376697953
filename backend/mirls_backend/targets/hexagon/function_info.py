"""What Hexagon adds to a function's header."""

from mirls_backend.header.schema import OPTIONAL_REGISTER, Key, Record
from mirls_backend.targets.common.function_info import FunctionInfo


class HexagonFunctionInfo(FunctionInfo):
    keys = Record(Key("stackAlignBaseReg", OPTIONAL_REGISTER, since=22))
