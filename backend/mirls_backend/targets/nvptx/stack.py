"""NVPTX's stack."""

from mirls_backend.facets.stack import Stack


class NvptxStack(Stack):
    grows_up = True
