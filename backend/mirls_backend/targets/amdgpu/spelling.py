"""AMDGPU's own syntax."""

from typing import ClassVar

from mirls_backend.facets.spelling import Spelling


class AmdgpuSpelling(Spelling):
    has_mnemonics = True
    custom_pointees = ("GWSResource",)
    narrowed_registers: ClassVar = {"$vcc": "$vcc_lo"}
