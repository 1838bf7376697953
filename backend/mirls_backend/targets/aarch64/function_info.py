"""What AArch64 adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import BOOLEAN, UINT64, Key, OrNone, Record


class AArch64FunctionInfo(FunctionInfo):
    keys = Record(
        Key("hasRedZone", OrNone(BOOLEAN)),
        Key("stackSizeSVE", OrNone(UINT64), since=21, until=21),
        Key("stackSizeZPR", OrNone(UINT64), since=22, renamed_from="stackSizeSVE"),
        Key("stackSizePPR", OrNone(UINT64), since=22),
        Key("hasStackFrame", OrNone(BOOLEAN), since=22),
        Key("hasStreamingModeChanges", OrNone(BOOLEAN), since=22),
    )
    stack_ids = ("default", "noalloc", "scalable-vector", "scalable-predicate-vector")
