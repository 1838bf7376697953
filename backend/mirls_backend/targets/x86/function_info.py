"""What X86 adds to a function's header."""

from mirls_backend.header.schema import Choice, Key, Record
from mirls_backend.targets.common.function_info import FunctionInfo


class X86FunctionInfo(FunctionInfo):
    keys = Record(Key("amxProgModel", Choice("None", "DirectReg", "ManagedRA")))
