"""Values that name a block or a stack slot."""

import re

from mirls_backend.model import Reference
from mirls_backend.readers.body.literals import numbered_name
from mirls_backend.readers.body.references import References
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.readers.header.schema import Reading
from mirls_backend.readers.header.schema.registers import mir_in
from mirls_grammar.yaml import Scalar


def read_block(scalar: Scalar, reading: Reading) -> int | None:
    """The block's number. For use once the body has been read."""
    return _read(scalar, "BLOCK", "%bb", "a block", reading)


def read_stack_slot(scalar: Scalar, reading: Reading) -> int | None:
    return _read(scalar, "STACK_SLOT", "%stack", "a stack object", reading)


def _read(scalar: Scalar, token: str, prefix: str, noun: str, reading: Reading) -> int | None:
    written = mir_in(scalar)
    if not re.fullmatch(prefix + r"\.[0-9]+(?:\.[\w.$-]*)?", written):
        reading.report.add(INVALID_VALUE, scalar.span, f"expected {noun}, such as `'{prefix}.0'`")
        return None
    references = References(reading.function, reading.report)
    is_defined = references.check_at(Reference(token, written), scalar.value_span)
    return numbered_name(written)[0] if is_defined else None
