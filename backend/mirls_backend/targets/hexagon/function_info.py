"""What Hexagon adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import OPTIONAL_REGISTER, Key, Record

_MEANINGS = {
    "stackAlignBaseReg": "The register that points to the aligned part of a realigned frame.",
}


class HexagonFunctionInfo(FunctionInfo):
    keys = Record(Key("stackAlignBaseReg", OPTIONAL_REGISTER, since=22))
    meanings = _MEANINGS
