"""Reads once for a target the headers that differ only in their names."""

from collections.abc import Sequence

from mirls_backend.model import NO_DAMAGE, Surroundings, Target
from mirls_backend.model.findings import Finding
from mirls_backend.readers.header.reader import ReadHeader, names_parts_of_body, read_header
from mirls_backend.readers.header.schema import Reading
from mirls_grammar.yaml import FramedMapping, Mapping, Scalar

_MOST_HEADERS = 1024
_HEADERS: dict[tuple[str, Target, bool], tuple[ReadHeader, int]] = {}
"""Those that are right whatever the IR and the body, each with the offset of its middle."""


def header_of(
    text: str,
    node: Mapping,
    surroundings: Surroundings,
    yaml_findings: Sequence[Finding],
    *,
    may_have_new_keys: bool,
) -> ReadHeader:
    name, module = node.get("name"), surroundings.module
    is_defined = module is None or surroundings.name in module.functions
    if not (type(node) is FramedMapping and isinstance(name, Scalar) and is_defined):
        return read_header(
            node, Reading(text, surroundings, may_have_new_keys=may_have_new_keys), yaml_findings
        )
    key = node.middle, surroundings.target, may_have_new_keys
    if known := _HEADERS.get(key):
        read, start = known
        return ReadHeader(
            read.header, NO_DAMAGE, (), read.fields, name.span, read.declarations, node.middle_start - start
        )
    reading = Reading(text, surroundings, may_have_new_keys=may_have_new_keys)
    read = read_header(node, reading, yaml_findings)
    if read.damage is NO_DAMAGE and not (
        read.findings or reading.has_used_ir or names_parts_of_body(read.fields)
    ):
        if len(_HEADERS) >= _MOST_HEADERS:
            _HEADERS.clear()
        _HEADERS[key] = read, node.middle_start
    return read
