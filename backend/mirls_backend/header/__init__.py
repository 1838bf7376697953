"""A function's YAML keys: their schema, and what they declare."""

from mirls_backend.header.reader import check_header_against_body, read_header

__all__ = ["check_header_against_body", "read_header"]
