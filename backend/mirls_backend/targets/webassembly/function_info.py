"""What WebAssembly adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import BOOLEAN, INT32, AnyKeys, Choice, Key, ListOf, Record

_VALUE_TYPES = ListOf(
    Choice(
        "i32",
        "i64",
        "f32",
        "f64",
        "v16i8",
        "v8i16",
        "v4i32",
        "v2i64",
        "funcref",
        "externref",
        "exnref",
        since=dict.fromkeys(("v8f16", "v4f32", "v2f64"), 23),
    )
)

_MEANINGS = {
    "params": "The types of its parameters.",
    "results": "The types of its results.",
    "isCFGStackified": "Whether its control flow has been given `block` and `loop` markers.",
    "wasmEHFuncInfo": "For each exception pad, the block that unwinding goes on to if it does not catch.",
}


class WebAssemblyFunctionInfo(FunctionInfo):
    keys = Record(
        Key("params", _VALUE_TYPES),
        Key("results", _VALUE_TYPES),
        Key("isCFGStackified", BOOLEAN),
        Key("wasmEHFuncInfo", AnyKeys(INT32), until=22),
    )
    stack_ids = ("default", "noalloc", "wasm-local")
    meanings = _MEANINGS
