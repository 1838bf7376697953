"""NVPTX's own names."""

from mirls_backend.facets.spelling import Spelling


class NvptxSpelling(Spelling):
    abis = "shortptr"
