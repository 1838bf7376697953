"""The shape of a target's stack."""

from mirls_backend.facets import Facet


class Stack(Facet):
    module = "stack"

    grows_up = False
