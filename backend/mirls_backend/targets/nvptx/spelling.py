"""NVPTX's own names."""

from mirls_backend.targets.common.spelling import Spelling


class NvptxSpelling(Spelling):
    abis = "shortptr"
