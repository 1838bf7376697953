"""AMDGPU's own syntax."""

from mirls_backend.targets.common.spelling import Spelling


class AmdgpuSpelling(Spelling):
    has_mnemonics = True
    custom_pointees = ("GWSResource",)
