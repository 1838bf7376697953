"""What AArch64 adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import BOOLEAN, UINT64, Key, OrNone, Record

_MEANINGS = {
    "hasRedZone": "Whether it keeps data below the stack pointer without moving that.",
    "stackSizeSVE": "The bytes of the frame's scalable area, for a vector length of 128 bits.",
    "stackSizeZPR": "The bytes of the frame's area for scalable vectors, for a vector length of 128 bits.",
    "stackSizePPR": "The bytes of the frame's area for predicates, for a vector length of 128 bits.",
    "hasStackFrame": "Whether it has a stack frame.",
    "hasStreamingModeChanges": "Whether it enters or leaves SME's streaming mode.",
}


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
    meanings = _MEANINGS
