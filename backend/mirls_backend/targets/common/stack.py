"""The shape of a target's stack."""

from mirls_backend.targets import Facet


class Stack(Facet):
    module = "stack"

    grows_up = False
