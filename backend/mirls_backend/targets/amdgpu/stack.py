"""AMDGPU's stack."""

from mirls_backend.targets.common.stack import Stack


class AmdgpuStack(Stack):
    grows_up = True
