"""The terms in which a header's keys are described. Each kind of value knows how to read itself."""

from mirls_backend.readers.header.schema.kind import Kind, Reading, Unread
from mirls_backend.readers.header.schema.records import (
    AnyKeys,
    Fields,
    Key,
    ListOf,
    LongListOf,
    OrNone,
    Record,
    booleans,
)
from mirls_backend.readers.header.schema.registers import OPTIONAL_REGISTER, REGISTER, PhysicalRegister
from mirls_backend.readers.header.schema.scalars import (
    ALIGNMENT,
    BOOLEAN,
    INT32,
    INT64,
    NONZERO_ALIGNMENT,
    TEXT,
    UINT16,
    UINT32,
    UINT64,
    Body,
    Choice,
    FrameIndex,
    Shaped,
)

__all__ = [
    "ALIGNMENT",
    "BOOLEAN",
    "INT32",
    "INT64",
    "NONZERO_ALIGNMENT",
    "OPTIONAL_REGISTER",
    "REGISTER",
    "TEXT",
    "UINT16",
    "UINT32",
    "UINT64",
    "AnyKeys",
    "Body",
    "Choice",
    "Fields",
    "FrameIndex",
    "Key",
    "Kind",
    "ListOf",
    "LongListOf",
    "OrNone",
    "PhysicalRegister",
    "Reading",
    "Record",
    "Shaped",
    "Unread",
    "booleans",
]
