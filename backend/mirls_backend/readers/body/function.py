"""The order in which a function's parts are resolved."""

from collections.abc import Iterator

from mirls_backend.model import Function
from mirls_backend.readers.body.body import read_body
from mirls_backend.readers.body.properties import infer_properties
from mirls_backend.readers.body.virtuals import gather_virtuals
from mirls_backend.readers.header.reader import check_header_against_body, read_header
from mirls_backend.source.diagnostics import Report
from mirls_grammar.yaml import BlockScalar, Mapping


def resolve_function(function: Function, header: Mapping, report: Report) -> Iterator[None]:
    """Pauses between its stages."""
    function.header = header
    fields = read_header(function, header, report)
    yield
    body = header.get("body")
    if isinstance(body, BlockScalar):
        read_body(function, body, report)
    yield
    gather_virtuals(function, report)
    infer_properties(function)
    check_header_against_body(function, fields, report)
