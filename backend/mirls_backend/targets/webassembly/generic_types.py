"""Integers and floating-point numbers have types of their own."""

from mirls_backend.facets.generic_types import GenericTypes


class WebAssemblyGenericTypes(GenericTypes):
    tells_kinds_apart = True
