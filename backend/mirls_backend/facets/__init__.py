"""The questions that a target is asked, each with the answer that tables alone allow."""

from mirls_backend.facets.facet import Facet

__all__ = ["Facet"]
