"""Values that name a block or a stack slot."""

import re

from mirls_backend.model import Reference
from mirls_backend.model.findings import Report
from mirls_backend.readers.body.literals import numbered_name
from mirls_backend.readers.body.references import References
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.readers.header.schema.registers import mir_in
from mirls_grammar.yaml import Scalar

_NUMBER_AND_NAME = r"\.[0-9]+(?:\.[\w.$-]*)?"


def block_number(scalar: Scalar) -> int | None:
    written = mir_in(scalar)
    return numbered_name(written)[0] if re.fullmatch("%bb" + _NUMBER_AND_NAME, written) else None


def check_block(scalar: Scalar, references: References, report: Report) -> None:
    _check(scalar, Reference("BLOCK", "%bb"), "a block", references, report)


def check_stack_slot(scalar: Scalar, references: References, report: Report) -> None:
    _check(scalar, Reference("STACK_SLOT", "%stack"), "a stack object", references, report)


def _check(scalar: Scalar, prefix: Reference, noun: str, references: References, report: Report) -> None:
    written = mir_in(scalar)
    if Reference(prefix.kind, written) in references.found or re.fullmatch(
        prefix.text + _NUMBER_AND_NAME, written
    ):
        references.check_at(Reference(prefix.kind, written), scalar.value_span)
    else:
        report.add(INVALID_VALUE, scalar.span, f"expected {noun}, such as `'{prefix.text}.0'`")
