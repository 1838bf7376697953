"""What X86 adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import Choice, Key, Record

_DEFAULTS = {"amxProgModel": "None"}

_MEANINGS = {
    "amxProgModel": "Whether AMX tiles are unused, named by the program, or left to the register allocator.",
}


class X86FunctionInfo(FunctionInfo):
    keys = Record(Key("amxProgModel", Choice("None", "DirectReg", "ManagedRA")))
    defaults = _DEFAULTS
    meanings = _MEANINGS
