"""NVPTX's stack."""

from mirls_backend.targets.common.stack import Stack


class NvptxStack(Stack):
    grows_up = True
