"""R600's stack."""

from mirls_backend.facets.stack import Stack


class R600Stack(Stack):
    grows_up = True
