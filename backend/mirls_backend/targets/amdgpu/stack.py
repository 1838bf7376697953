"""AMDGPU's stack."""

from mirls_backend.facets.stack import Stack


class AmdgpuStack(Stack):
    grows_up = True
